// A cross-encoder's published weights are downloaded once, and converted here.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeFile } from "atomically";
import { withLock } from "../../system/lock.ts";
import { withSafetensors } from "../onnx/safetensors.ts";
import { fetchModel, hasModel, loadTransformers, modelFolder } from "../transformers.ts";

const SMALL_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json"];
const WEIGHTS = "model.safetensors";
const CONVERTED = "onnx/model_quantized.onnx";

export const crossEncoderIsReady = (name: string): boolean =>
  hasModel(name, [...SMALL_FILES, CONVERTED]);

/** Gets the model ready unless it is, and returns the folder to give to `from_pretrained`. */
export async function prepareCrossEncoder(name: string): Promise<string> {
  const folder = modelFolder(name);
  if (!crossEncoderIsReady(name)) await withLock(folder, () => build(name, folder));
  await loadTransformers();
  return folder;
}

async function build(name: string, folder: string): Promise<void> {
  if (crossEncoderIsReady(name)) return;
  await fetchModel(name, [...SMALL_FILES, WEIGHTS], "HF_ENDPOINT's mirror");
  const { convertBert } = await import("./convert.ts");
  const config = JSON.parse(await readFile(join(folder, "config.json"), "utf8"));
  const model = await withSafetensors(join(folder, WEIGHTS), (read) => convertBert(read, config));
  await writeFile(join(folder, CONVERTED), model);
  await rm(join(folder, WEIGHTS));
}
