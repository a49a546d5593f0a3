// Lesson 11's cross-encoder. Its makers' weights are downloaded once, and converted here.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeFile } from "atomically";
import { withLock } from "../../system/lock.ts";
import { withSafetensors } from "../onnx/safetensors.ts";
import { fetchModel, hasModel, loadTransformers, modelFolder } from "../transformers.ts";

export const RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2";

const SMALL_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json"];
const WEIGHTS = "model.safetensors";
const CONVERTED = "onnx/model_quantized.onnx";

export const rerankerIsReady = (): boolean => hasModel(RERANKER, [...SMALL_FILES, CONVERTED]);

/** Gets the model ready unless it is, and returns the folder to give to `from_pretrained`. */
export async function prepareReranker(): Promise<string> {
  const folder = modelFolder(RERANKER);
  if (!rerankerIsReady()) await withLock(folder, () => build(folder));
  await loadTransformers();
  return folder;
}

async function build(folder: string): Promise<void> {
  if (rerankerIsReady()) return;
  await fetchModel(RERANKER, [...SMALL_FILES, WEIGHTS], "HF_ENDPOINT's mirror");
  const { convertBert } = await import("./convert.ts");
  const config = JSON.parse(await readFile(join(folder, "config.json"), "utf8"));
  const model = await withSafetensors(join(folder, WEIGHTS), (read) => convertBert(read, config));
  await writeFile(join(folder, CONVERTED), model);
  await rm(join(folder, WEIGHTS));
}
