// SigLIP's published weights as two 8-bit ONNX models, which Transformers.js can run.
import { setImmediate } from "node:timers/promises";
import { FLOAT, INT64, newGraph, type Graph } from "../onnx/graph.ts";
import { transformerLayers, type Layers, type Projections } from "../onnx/layers.ts";
import type { ReadTensor } from "../onnx/safetensors.ts";

/** Both encoders of the base model. Its config.json leaves most of these to the library. */
const ARCHITECTURE = { width: 768, heads: 12, epsilon: 1e-6, scaleEachToken: true };
const LAYERS = 12;
const PATCH_SIDE = 16;
const TOKENS = 64;
const END_TOKEN = 1;

export async function convertText(read: ReadTensor): Promise<Uint8Array> {
  const graph = newGraph("siglip_text");
  const { op, ints } = graph;
  const layers = transformerLayers(graph, read, ARCHITECTURE);

  // SigLIP needs its input padded in full. Code that was written for CLIP does not do that.
  const given = graph.input("input_ids", INT64);
  const padded = op("Pad", [given, ints([0, 0, 0, TOKENS]), ints([END_TOKEN])]);
  const ids = op("Slice", [padded, ints([0]), ints([TOKENS]), ints([1])]);

  const tokens = layers.lookUp(ids, "text_model.embeddings.token_embedding");
  const lastToken = (x: string) => op("Slice", [x, ints([TOKENS - 1]), ints([TOKENS]), ints([1])]);
  const last = await encoder(graph, layers, "text_model", tokens, lastToken);
  const vector = layers.dense(
    layers.normalize(last, "text_model.final_layer_norm"),
    "text_model.head",
  );
  return finish(graph, vector, "text_embeds");
}

export async function convertVision(read: ReadTensor): Promise<Uint8Array> {
  const graph = newGraph("siglip_vision");
  const { op, ints } = graph;
  const layers = transformerLayers(graph, withSplitProjections(read), ARCHITECTURE);
  const { weight, dense, normalize, attend } = layers;

  const filter = "vision_model.embeddings.patch_embedding";
  const inputs = [
    graph.input("pixel_values", FLOAT),
    weight(`${filter}.weight`),
    weight(`${filter}.bias`),
  ];
  const grid = op("Conv", inputs, { strides: [PATCH_SIDE, PATCH_SIDE] });
  const patches = op("Transpose", [op("Reshape", [grid, ints([0, 0, -1])])], { perm: [0, 2, 1] });
  const encoded = await encoder(graph, layers, "vision_model", patches);
  const x = normalize(encoded, "vision_model.post_layernorm");

  // Attention pooling: one learned token, the probe, attends to all the patches.
  const head = "vision_model.head";
  const attended = attend(weight(`${head}.probe`), x, projections(`${head}.attention`));
  const pooled = dense(attended, `${head}.attention.out_proj`);
  const refined = feedForward(graph, layers, normalize(pooled, `${head}.layernorm`), `${head}.mlp`);
  return finish(graph, op("Add", [pooled, refined]), "image_embeds");
}

/** Adds the positions, and runs the layers. The last works out only the tokens that `keep` picks. */
async function encoder(
  graph: Graph,
  layers: Layers,
  model: string,
  tokens: string,
  keep = (x: string) => x,
): Promise<string> {
  const { weight, dense, normalize, attend } = layers;
  const add = (a: string, b: string) => graph.op("Add", [a, b]);
  let x = add(tokens, weight(`${model}.embeddings.position_embedding.weight`));
  for (let layer = 0; layer < LAYERS; layer++) {
    const name = `${model}.encoder.layers.${layer}`;
    const wanted = (value: string) => (layer === LAYERS - 1 ? keep(value) : value);
    const normal = normalize(x, `${name}.layer_norm1`);
    const attended = attend(wanted(normal), normal, projections(`${name}.self_attn`));
    x = add(wanted(x), dense(attended, `${name}.self_attn.out_proj`));
    x = add(x, feedForward(graph, layers, normalize(x, `${name}.layer_norm2`), `${name}.mlp`));
    await setImmediate(); // The caller's lock goes stale unless its timer runs.
  }
  return x;
}

/** FastGelu is GELU in its tanh form, which SigLIP was trained with. */
function feedForward({ op }: Graph, { dense }: Layers, x: string, name: string): string {
  return dense(op("com.microsoft.FastGelu", [dense(x, `${name}.fc1`)]), `${name}.fc2`);
}

const projections = (name: string): Projections => ({
  query: `${name}.q_proj`,
  key: `${name}.k_proj`,
  value: `${name}.v_proj`,
});

/** The pooling layer stores its three projections as one. This reads each as a layer of its own. */
function withSplitProjections(read: ReadTensor): ReadTensor {
  return (name) => {
    const [, layer, letter, kind] = /^(.+head\.attention)\.([qkv])_proj\.(\w+)$/.exec(name) ?? [];
    if (!layer) return read(name);
    const { shape, values } = read(`${layer}.in_proj_${kind}`);
    const size = values.length / 3;
    const from = "qkv".indexOf(letter) * size;
    return { shape: shape.with(0, shape[0] / 3), values: values.subarray(from, from + size) };
  };
}

/** The vector has SigLIP's name for it and also CLIP's, so that code for either finds it. */
function finish(graph: Graph, token: string, clipName: string): Uint8Array {
  const vector = graph.op("Flatten", [token]);
  graph.output("pooler_output", vector);
  graph.output(clipName, vector);
  return graph.encode();
}
