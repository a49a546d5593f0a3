// Builds a picture-and-text embedder with CLIP's interface, for machines that cannot download CLIP.
// A picture's vector is the mean of its ImageNet labels' MiniLM vectors, weighted by ResNet-50's
// probabilities (ConSE, Norouzi et al. 2013).
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { downloadFromHub } from "../../system/download.ts";
import { loadTransformers, modelsDir } from "../transformers.ts";
import { MAX_TOKENS, textHalf, visionHalf } from "./halves.ts";
import { encodeModel } from "./onnx.ts";

const TEXT = "Xenova/all-MiniLM-L6-v2";
const TEXT_FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "onnx/model_quantized.onnx",
];
const VISION = "microsoft/resnet-50";

const PREPROCESSOR = {
  feature_extractor_type: "CLIPFeatureExtractor",
  do_convert_rgb: true,
  do_resize: true,
  size: { shortest_edge: 224 },
  resample: 3,
  do_center_crop: true,
  crop_size: { height: 224, width: 224 },
  do_rescale: true,
  rescale_factor: 1 / 255,
  do_normalize: true,
  image_mean: [0.485, 0.456, 0.406],
  image_std: [0.229, 0.224, 0.225],
};

/** Makes `folder` in one step, so that it is whole or absent. The caller holds its lock. */
export async function buildStandIn(folder: string): Promise<void> {
  const text = join(modelsDir(), TEXT);
  const vision = `${folder}.resnet`;
  const draft = `${folder}.part`;
  await downloadFromHub(TEXT, TEXT_FILES, text);
  await downloadFromHub(VISION, ["config.json", "model.safetensors"], vision);

  const resnet = await readJson<{ id2label: Record<string, string>; depths: number[] }>(
    join(vision, "config.json"),
  );
  const vectors = await embedLabels(text, Object.values(resnet.id2label));
  // What all captions share ("a photo of") says nothing, so most of it is taken out.
  const centre = vectors[0].map(
    (_, i) => (0.8 * vectors.reduce((sum, vector) => sum + vector[i], 0)) / vectors.length,
  );
  const labels = vectors.map((vector) => vector.map((value, i) => value - centre[i]));

  await rm(draft, { recursive: true, force: true });
  await mkdir(join(draft, "onnx"), { recursive: true });
  const save = (name: string, content: Uint8Array | object) =>
    writeFile(join(draft, name), content instanceof Uint8Array ? content : JSON.stringify(content));

  // Neither is quantised further, but these are the names that Transformers.js looks for.
  const miniLm = await readFile(join(text, "onnx/model_quantized.onnx"));
  await save("onnx/text_model_quantized.onnx", encodeModel(textHalf(miniLm, centre)));
  const weights = await readFile(join(vision, "model.safetensors"));
  await save(
    "onnx/vision_model_quantized.onnx",
    encodeModel(visionHalf(weights, resnet.depths, labels)),
  );
  await save("tokenizer.json", await readFile(join(text, "tokenizer.json")));
  await save("tokenizer_config.json", {
    ...(await readJson<object>(join(text, "tokenizer_config.json"))),
    model_max_length: MAX_TOKENS,
  });
  await save("preprocessor_config.json", PREPROCESSOR);
  await save("config.json", { model_type: "clip", projection_dim: centre.length, stand_in: true });

  await rm(folder, { recursive: true, force: true });
  await rename(draft, folder);
  await rm(vision, { recursive: true });
}

const readJson = async <T>(file: string): Promise<T> =>
  JSON.parse(await readFile(file, "utf8")) as T;

async function embedLabels(model: string, labels: string[]): Promise<number[][]> {
  const { pipeline } = await loadTransformers();
  const extract = await pipeline("feature-extraction", model);
  const vectors: number[][] = [];
  for (const label of labels) {
    const output = await extract(`a photo of a ${label}`, { pooling: "mean" });
    vectors.push(Array.from(output.data as Float32Array));
    await breathe(); // The model never yields, and the lock goes stale unless its timer runs.
  }
  await extract.dispose();
  return vectors;
}
