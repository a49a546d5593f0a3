// Gets VISION_MODEL: SmolVLM by converting it, and any other from Ollama's library.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { isSameModel, listModels } from "../../../lib/kit/services/ollama/models.ts";
import { SMALL_VISION_MODEL } from "../../../lib/kit/services/ollama/vision.ts";
import { downloadFromHub } from "../../../lib/kit/system/download.ts";
import { installOnce } from "../../../lib/kit/system/install-once.ts";
import { settings } from "../../../lib/kit/system/settings.ts";
import { createFromFiles } from "./import.ts";
import { pullModel } from "./pull.ts";
import { convertSmolVlm, SMOLVLM, SMOLVLM_RECIPE } from "./smolvlm.ts";

const isSmolVlm = (model: string): boolean => isSameModel(model, SMALL_VISION_MODEL);

export const visionModelBytes = (model: string): number | undefined =>
  isSmolVlm(model) ? SMOLVLM.bytes : undefined;

export function getVisionModel(baseUrl: string, model: string): Promise<void> {
  // The chat model's lock: its import ends by deleting every file that no model uses yet.
  return installOnce(
    join(settings.cacheDir, "chat-model"),
    async () => (await listModels(baseUrl)).some((name) => isSameModel(name, model)),
    () => (isSmolVlm(model) ? importSmolVlm(baseUrl) : pullModel(baseUrl, model)),
  );
}

async function importSmolVlm(baseUrl: string): Promise<void> {
  const folder = join(settings.cacheDir, "downloads", "smolvlm");
  await downloadFromHub(SMOLVLM.source, SMOLVLM.files, folder);
  console.error("  Converting it for Ollama…");
  await createFromFiles(baseUrl, SMALL_VISION_MODEL, await convertSmolVlm(folder), SMOLVLM_RECIPE);
  await rm(folder, { recursive: true, force: true });
}
