// Downloads SigLIP and converts it into a folder like that of Xenova/siglip-base-patch16-224.
import { mkdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeFile } from "atomically";
import { downloadFromHub } from "../../system/download.ts";
import { withSafetensors } from "../onnx/safetensors.ts";
import { convertText, convertVision } from "./convert.ts";

const WEIGHTS = "model.safetensors";
const SMALL_FILES = [
  "config.json",
  "preprocessor_config.json",
  "tokenizer.json",
  "tokenizer_config.json",
];

/** Makes `folder` in one step, so that it is whole or absent. The caller holds its lock. */
export async function buildSiglip(hubName: string, folder: string): Promise<void> {
  const source = `${folder}.source`;
  const draft = `${folder}.part`;
  await downloadFromHub(hubName, [...SMALL_FILES, WEIGHTS], source);
  console.error("Converting SigLIP to 8 bits. This happens once.");

  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { recursive: true });
  await withSafetensors(join(source, WEIGHTS), async (read) => {
    await writeFile(join(draft, "onnx/text_model_quantized.onnx"), await convertText(read));
    await writeFile(join(draft, "onnx/vision_model_quantized.onnx"), await convertVision(read));
  });
  for (const name of SMALL_FILES) {
    const json = JSON.parse(await readFile(join(source, name), "utf8"));
    if (name === "config.json") json.converted_from = hubName;
    // Transformers.js 2 reads only this older name for the mark before a text's first word.
    if (name === "tokenizer.json") json.pre_tokenizer.add_prefix_space = true;
    await writeFile(join(draft, name), JSON.stringify(json));
  }

  await rm(folder, { recursive: true, force: true });
  await rename(draft, folder);
  await rm(source, { recursive: true });
}
