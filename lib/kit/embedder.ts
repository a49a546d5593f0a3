import { basename, isAbsolute } from "node:path";
import type { FeatureExtractionPipeline } from "@xenova/transformers";
import { messageOf, WorkbookError } from "./errors.ts";
import { noteModel } from "./models-used.ts";
import { settings } from "./settings.ts";
import { fetchModel, hasModel, loadTransformers } from "./transformers.ts";

const FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "onnx/model_quantized.onnx",
];

export const embedderIsReady = (): boolean => hasModel(settings.embedModel, FILES);

/** Downloads the text embedding model unless it is there, and returns its folder. */
export const prepareEmbedder = (): Promise<string> =>
  fetchModel(settings.embedModel, FILES, "EMBED_MODEL");

const loaded = new Map<string, Promise<FeatureExtractionPipeline>>();

/** The feature-extraction pipeline for EMBED_MODEL, loaded once. */
export function loadEmbedder(): Promise<FeatureExtractionPipeline> {
  const model = settings.embedModel;
  noteModel("embed", isAbsolute(model) ? basename(model) : model);
  let embedder = loaded.get(model);
  if (!embedder) {
    loaded.set(model, (embedder = load()));
    embedder.catch(() => loaded.delete(model));
  }
  return embedder;
}

async function load(): Promise<FeatureExtractionPipeline> {
  const folder = await prepareEmbedder();
  const { pipeline } = await loadTransformers();
  return pipeline("feature-extraction", folder).catch((cause: unknown) => {
    throw new WorkbookError(
      `The embedding model in ${folder} does not load (${messageOf(cause)}).`,
      "Move that folder away and run `npm run setup`, or change EMBED_MODEL.",
      { cause },
    );
  });
}
