// Which Ollama and which of its models to talk to.
import {
  chooseModel,
  DEFAULT_MODEL,
  listModels,
} from "../../../../lib/kit/services/ollama/models.ts";
import { WorkbookError } from "../../../../lib/kit/system/errors.ts";
import { ollamaFetch } from "../../../../lib/kit/services/ollama/fetch.ts";
import { checkCanSee } from "../../../../lib/kit/services/ollama/vision.ts";
import { settings } from "../../../../lib/kit/system/settings.ts";
import { ensureOllama } from "../services/index.ts";

export interface OllamaConnection {
  baseUrl: string;
  model: string;
  fetch: typeof fetch;
}

/** Only the course's lessons, with their recordings, rule out CHAT_URL. */
export const needsOllama = (): boolean => false;

/** Where the chat model is and what it is called, ready to spread into ChatOllama's options. */
export async function connectOllama(): Promise<OllamaConnection> {
  const baseUrl = await ensureOllama();
  const installed = await listModels(baseUrl);
  const model = chooseModel(installed);
  if (!model) {
    const wanted = settings.chatModel ?? DEFAULT_MODEL;
    const others = `, or set CHAT_MODEL in .env to one that it has: ${installed.slice(0, 8).join(", ")}`;
    throw new WorkbookError(
      `Ollama does not have ${wanted}.`,
      `Run \`ollama pull ${wanted}\`${installed.length > 0 ? others : ""}.`,
    );
  }
  // ChatOllama reads this variable, so code pasted from elsewhere finds the same server.
  process.env.OLLAMA_BASE_URL = baseUrl;
  return { baseUrl, model, fetch: ollamaFetch };
}

/** The same for VISION_MODEL. */
export async function connectVisionModel(): Promise<OllamaConnection> {
  const baseUrl = await ensureOllama();
  const model = settings.visionModel;
  if (!model) {
    const fix = "Run `ollama pull gemma3:4b`, and set VISION_MODEL=gemma3:4b in .env.";
    throw new WorkbookError("VISION_MODEL is not set.", fix);
  }
  await checkCanSee(baseUrl, model);
  return { baseUrl, model, fetch: ollamaFetch };
}

/** The course can replay recorded replies. Here they are always live. */
export async function useLessonReplies(
  _lesson: string,
): Promise<{ mode: "live"; model: string; reason?: string }> {
  return { mode: "live", model: (await connectOllama()).model };
}
