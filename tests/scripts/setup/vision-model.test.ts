// The conversion runs on a tiny model of SmolVLM's shape. Ollama and the hub are stubs.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { SMALL_VISION_MODEL } from "../../../lib/kit/services/ollama/vision.ts";
import { encodeGguf, toFloat16 } from "../../../scripts/setup/ollama/gguf.ts";
import { interleaveHalves } from "../../../scripts/setup/ollama/smolvlm.ts";
import { openPack } from "../../../scripts/setup/pack.ts";
import { visionSteps } from "../../../scripts/setup/steps.ts";
import { fakeOllama } from "./fake-ollama.ts";
import { quiet, serve, tempFolder, useEnv } from "./sandbox.ts";

test("a 16-bit float is the nearest one to its number", () => {
  const known = toFloat16(Float32Array.of(0, 1, -2, 65504, 1e9, 2 ** -14, 2 ** -24));
  assert.deepEqual([...known], [0, 0x3c00, 0xc000, 0x7bff, 0x7bff, 0x0400, 1]);
  const numbers = fc.float({ min: -65504, max: 65504, noNaN: true });
  const isNearest = (value: number) => {
    const [bits] = toFloat16(Float32Array.of(value));
    const exponent = (bits >> 10) & 31;
    const step = 2 ** (Math.max(exponent, 1) - 25);
    const stored = (bits >> 15 ? -step : step) * ((bits & 1023) + (exponent ? 1024 : 0));
    return Math.abs(stored - value) <= step / 2;
  };
  fc.assert(fc.property(numbers, isNearest), { seed: 1, numRuns: 2000 });
});

test("a GGUF file is laid out as its specification says", () => {
  const matrix = { name: "m", shape: [1, 2], values: Float32Array.of(1, -2) };
  const vector = { name: "v", shape: [1], values: Float32Array.of(1) };
  const expected = [
    "47475546 03000000 0200000000000000 0100000000000000", // GGUF 3, two tensors, one key
    "0100000000000000 6b 04000000 07000000", // k = 7
    "0100000000000000 6d 02000000 0200000000000000 0100000000000000 01000000 0000000000000000",
    "0100000000000000 76 01000000 0100000000000000 00000000 2000000000000000",
    "00".repeat(13),
    "003c00c0".padEnd(64, "0"),
    "0000803f".padEnd(64, "0"),
  ];
  const file = Buffer.concat(encodeGguf({ k: 7 }, [matrix, vector]));
  assert.equal(file.toString("hex"), expected.join("").replaceAll(" ", ""));
});

test("the rows that rotate together end up side by side, within each head", () => {
  const rows = { shape: [12, 1], values: Float32Array.from({ length: 12 }, (_, i) => i) };
  assert.deepEqual([...interleaveHalves(rows, 6).values], [0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11]);
});

/** No layers, and every other tensor a single bfloat16 whose bytes spell "AB". */
function tinySmolVlm() {
  const names = [
    "lm_head.weight",
    "model.text_model.embed_tokens.weight",
    "model.text_model.norm.weight",
    "model.connector.modality_projection.proj.weight",
    "model.vision_model.embeddings.position_embedding.weight",
    ...["embeddings.patch_embedding", "post_layernorm"].flatMap((part) =>
      ["weight", "bias"].map((kind) => `model.vision_model.${part}.${kind}`),
    ),
  ];
  const tensor = { dtype: "BF16", shape: [1], data_offsets: [0, 2] };
  const header = JSON.stringify(Object.fromEntries(names.map((name) => [name, tensor])));
  const length = Buffer.alloc(8);
  length.writeUInt32LE(header.length);
  const sizes = (keys: string) => Object.fromEntries(keys.split(" ").map((key) => [key, 0]));
  const shared = "num_hidden_layers hidden_size intermediate_size num_attention_heads";
  const text = "max_position_embeddings num_key_value_heads rms_norm_eps rope_theta head_dim";
  return {
    "model.safetensors": Buffer.concat([length, Buffer.from(`${header}AB`)]),
    "config.json": JSON.stringify({
      scale_factor: 4,
      text_config: sizes(`${shared} ${text} vocab_size`),
      vision_config: sizes(`${shared} layer_norm_eps image_size patch_size`),
    }),
    "tokenizer.json": JSON.stringify({
      model: { vocab: { a: 0 }, merges: [["a", "a"]] },
      added_tokens: [
        { id: 1, content: "<|im_start|>" },
        { id: 2, content: "<end_of_utterance>" },
      ],
    }),
  };
}

test("set-up converts SmolVLM, pulls any other VISION_MODEL, and does each once", async (t) => {
  quiet(t);
  const files = tinySmolVlm();
  const cache = tempFolder(t);
  const ollama = await fakeOllama(t, () => [{ status: "success" }]);
  const HF_ENDPOINT = await serve(t, ({ url }, reply) => reply.end(files[basename(url)]));
  useEnv(t, { WORKBOOK_CACHE: cache, HF_ENDPOINT, OLLAMA_HOST: ollama.url, VISION_MODEL: "" });
  assert.deepEqual(await visionSteps(), []);

  for (const VISION_MODEL of [SMALL_VISION_MODEL, "gemma3"]) {
    useEnv(t, { VISION_MODEL });
    const pack = openPack(join(import.meta.dirname, "fixtures", "pack-v1"));
    assert.deepEqual(await visionSteps(pack), [], "a pack needs no network");
    await (await visionSteps())[0].run();
    assert.deepEqual(await visionSteps(), []);
  }
  assert.deepEqual(ollama.pulls, ["gemma3"]);
  const [{ model, files: digests }] = ollama.created;
  assert.equal(model, SMALL_VISION_MODEL);
  assert.match(ollama.blobs.get(digests["language.gguf"]), /^GGUF.*llama.*a a.*\0\0AB/s);
  assert.match(ollama.blobs.get(digests["projector.gguf"]), /^GGUF.*idefics3.*\0\0AB/s);
  assert.ok(!existsSync(join(cache, "downloads", "smolvlm")));
});
