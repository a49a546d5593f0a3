// Newer Ollamas are reported not to convert safetensors. A model of 4 kB finds that out before the
// download of a real one.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sha256Of } from "../../../lib/kit/system/download.ts";
import { createModel, deleteModel, uploadBlob } from "./api.ts";

export const PROBE_MODEL = "workbook-import-probe";

/** The least that q8_0 can quantise is a row of 32 numbers. */
const WIDTH = 32;

function tinyWeights(): Buffer {
  const bytes = WIDTH * WIDTH * 4;
  const tensor = { dtype: "F32", shape: [WIDTH, WIDTH], data_offsets: [0, bytes] };
  const header = Buffer.from(JSON.stringify({ "model.embed_tokens.weight": tensor }));
  const headerLength = Buffer.alloc(8);
  headerLength.writeUInt32LE(header.length);
  return Buffer.concat([headerLength, header, Buffer.alloc(bytes)]);
}

const tinyModel = () => ({
  "config.json": JSON.stringify({
    architectures: ["LlamaForCausalLM"],
    vocab_size: WIDTH,
    hidden_size: WIDTH,
    num_hidden_layers: 1,
    num_attention_heads: 1,
  }),
  "tokenizer.json": JSON.stringify({ model: { type: "BPE", vocab: { a: 0 }, merges: [] } }),
  "model.safetensors": tinyWeights(),
});

export async function canImportSafetensors(baseUrl: string): Promise<boolean> {
  const folder = await mkdtemp(join(tmpdir(), "workbook-probe-"));
  const files: Record<string, string> = {};
  try {
    for (const [name, content] of Object.entries(tinyModel())) {
      const path = join(folder, name);
      await writeFile(path, content);
      files[name] = `sha256:${await sha256Of(path)}`;
      await uploadBlob(baseUrl, path, files[name]);
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  try {
    await createModel(baseUrl, { model: PROBE_MODEL, files, quantize: "q8_0" });
  } catch {
    return false;
  }
  await deleteModel(baseUrl, PROBE_MODEL);
  return true;
}
