// Converts SmolVLM's published weights, which Ollama cannot import, into the two GGUF files that
// it runs: a Llama language model, and a "projector" that turns a picture into tokens for it.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  withSafetensors,
  type ReadTensor,
  type Tensor,
} from "../../../lib/kit/vectors/onnx/safetensors.ts";
import { encodeGguf, type Metadata } from "./gguf.ts";
import type { Recipe } from "./modelfile.ts";

export const SMOLVLM = {
  source: "HuggingFaceTB/SmolVLM-256M-Instruct",
  files: ["config.json", "tokenizer.json", "model.safetensors"],
  bytes: 517e6,
};

/** The model's own chat template, in Ollama's syntax. A picture follows the colon with no space. */
export const SMOLVLM_RECIPE: Recipe = {
  template:
    "<|im_start|>{{ range .Messages }}" +
    '{{ if eq .Role "system" }}System: {{ else if eq .Role "assistant" }}Assistant: {{ else }}User:{{ end }}' +
    "{{ .Content }}<end_of_utterance>\n{{ end }}Assistant:",
  parameters: { repeat_penalty: 1, stop: ["<end_of_utterance>"] },
};

interface Config {
  scale_factor: number;
  text_config: Record<string, number>;
  vision_config: Record<string, number>;
}

interface Tokenizer {
  model: { vocab: Record<string, number>; merges: string[][] };
  added_tokens: { id: number; content: string }[];
}

const TOKEN_TYPE = { normal: 1, control: 3 };

function tokenizerMetadata({ model, added_tokens: added }: Tokenizer): Metadata {
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  for (const { id, content } of added) tokens[id] = content;
  const types = new Int32Array(tokens.length).fill(TOKEN_TYPE.normal);
  for (const { id } of added) types[id] = TOKEN_TYPE.control;
  return {
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "smollm",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.merges": model.merges.map((pair) => pair.join(" ")),
    "tokenizer.ggml.bos_token_id": tokens.indexOf("<|im_start|>"),
    "tokenizer.ggml.eos_token_id": tokens.indexOf("<end_of_utterance>"),
    // The template writes the first token. Ollama would add it again before every picture.
    "tokenizer.ggml.add_bos_token": false,
  };
}

const languageMetadata = ({ text_config: text }: Config): Metadata => ({
  "general.architecture": "llama",
  "general.file_type": 1, // 16-bit floats
  "llama.block_count": text.num_hidden_layers,
  "llama.context_length": text.max_position_embeddings,
  "llama.embedding_length": text.hidden_size,
  "llama.feed_forward_length": text.intermediate_size,
  "llama.attention.head_count": text.num_attention_heads,
  "llama.attention.head_count_kv": text.num_key_value_heads,
  "llama.attention.layer_norm_rms_epsilon": { float: text.rms_norm_eps },
  "llama.rope.freq_base": { float: text.rope_theta },
  "llama.rope.dimension_count": text.head_dim,
  "llama.vocab_size": text.vocab_size,
});

/** Hugging Face rotates row i of a head with row i + half. GGUF expects the two side by side. */
export function interleaveHalves({ shape, values }: Tensor, headSize: number): Tensor {
  const [rows, width] = shape;
  const moved = new Float32Array(values.length);
  for (let row = 0; row < rows; row++) {
    const inHead = row % headSize;
    const from = row - inHead + (inHead % 2) * (headSize / 2) + Math.floor(inHead / 2);
    moved.set(values.subarray(from * width, (from + 1) * width), row * width);
  }
  return { shape, values: moved };
}

/** GGUF's name for each part of a layer, and the published one. */
const LANGUAGE_LAYER = {
  attn_norm: "input_layernorm",
  attn_q: "self_attn.q_proj",
  attn_k: "self_attn.k_proj",
  attn_v: "self_attn.v_proj",
  attn_output: "self_attn.o_proj",
  ffn_norm: "post_attention_layernorm",
  ffn_gate: "mlp.gate_proj",
  ffn_up: "mlp.up_proj",
  ffn_down: "mlp.down_proj",
};

function* languageTensors({ text_config: text }: Config, read: ReadTensor) {
  yield { name: "token_embd.weight", ...read("model.text_model.embed_tokens.weight") };
  for (let layer = 0; layer < text.num_hidden_layers; layer++) {
    for (const [part, published] of Object.entries(LANGUAGE_LAYER)) {
      const tensor = read(`model.text_model.layers.${layer}.${published}.weight`);
      const isRotated = part === "attn_q" || part === "attn_k";
      const name = `blk.${layer}.${part}.weight`;
      yield { name, ...(isRotated ? interleaveHalves(tensor, text.head_dim) : tensor) };
    }
  }
  yield { name: "output_norm.weight", ...read("model.text_model.norm.weight") };
  yield { name: "output.weight", ...read("lm_head.weight") };
}

const projectorMetadata = ({ vision_config: vision, ...config }: Config): Metadata => ({
  "general.architecture": "clip",
  "general.type": "mmproj",
  "general.file_type": 1,
  "clip.projector_type": "idefics3",
  "clip.has_vision_encoder": true,
  "clip.use_gelu": true,
  "clip.vision.block_count": vision.num_hidden_layers,
  "clip.vision.embedding_length": vision.hidden_size,
  "clip.vision.feed_forward_length": vision.intermediate_size,
  "clip.vision.attention.head_count": vision.num_attention_heads,
  "clip.vision.attention.layer_norm_epsilon": { float: vision.layer_norm_eps },
  "clip.vision.image_size": vision.image_size,
  "clip.vision.patch_size": vision.patch_size,
  "clip.vision.image_mean": { floats: [0.5, 0.5, 0.5] },
  "clip.vision.image_std": { floats: [0.5, 0.5, 0.5] },
  "clip.vision.projection_dim": config.text_config.hidden_size,
  "clip.vision.projector.scale_factor": config.scale_factor,
  // With no preproc_image_size, a picture is one square of 512 pixels. The published setting adds
  // up to 16 enlarged tiles, and a CPU takes as long for each of them as for that square.
});

const VISION_LAYER = {
  ln1: "layer_norm1",
  attn_q: "self_attn.q_proj",
  attn_k: "self_attn.k_proj",
  attn_v: "self_attn.v_proj",
  attn_out: "self_attn.out_proj",
  ln2: "layer_norm2",
  ffn_up: "mlp.fc1",
  ffn_down: "mlp.fc2",
};

function* projectorTensors({ vision_config: vision }: Config, read: ReadTensor) {
  const withBias = (name: string, published: string) =>
    ["weight", "bias"].map((kind) => ({
      name: `v.${name}.${kind}`,
      ...read(`model.vision_model.${published}.${kind}`),
    }));
  yield* withBias("patch_embd", "embeddings.patch_embedding");
  const positions = read("model.vision_model.embeddings.position_embedding.weight");
  yield { name: "v.position_embd.weight", ...positions, exact: true };
  for (let layer = 0; layer < vision.num_hidden_layers; layer++) {
    for (const [part, published] of Object.entries(VISION_LAYER))
      yield* withBias(`blk.${layer}.${part}`, `encoder.layers.${layer}.${published}`);
  }
  yield* withBias("post_ln", "post_layernorm");
  yield { name: "mm.model.fc.weight", ...read("model.connector.modality_projection.proj.weight") };
}

/** Writes the two files beside the downloads in `folder`, and returns their paths. */
export async function convertSmolVlm(folder: string): Promise<string[]> {
  const json = async (name: string) => JSON.parse(await readFile(join(folder, name), "utf8"));
  const config: Config = await json("config.json");
  const tokenizer = tokenizerMetadata(await json("tokenizer.json"));
  const language = join(folder, "language.gguf");
  const projector = join(folder, "projector.gguf");
  await withSafetensors(join(folder, "model.safetensors"), async (read) => {
    const metadata = { ...languageMetadata(config), ...tokenizer };
    await writeFile(language, encodeGguf(metadata, languageTensors(config, read)));
    await writeFile(
      projector,
      encodeGguf(projectorMetadata(config), projectorTensors(config, read)),
    );
  });
  return [language, projector];
}
