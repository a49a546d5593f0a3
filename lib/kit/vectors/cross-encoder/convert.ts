// A BERT or RoBERTa classifier's weights as an 8-bit ONNX model, which Transformers.js can run.
import { FLOAT, INT64, newGraph } from "../onnx/graph.ts";
import { transformerLayers } from "../onnx/layers.ts";
import type { ReadTensor } from "../onnx/safetensors.ts";

/** RoBERTa has BERT's layers under other names, and its positions start at 2. */
const FAMILIES = {
  bert: { firstPosition: 0, pooler: "bert.pooler.dense", classifier: "classifier" },
  roberta: { firstPosition: 2, pooler: "classifier.dense", classifier: "classifier.out_proj" },
};

export interface BertConfig {
  model_type: keyof typeof FAMILIES;
  hidden_size: number;
  num_attention_heads: number;
  num_hidden_layers: number;
  layer_norm_eps: number;
}

export function convertBert(read: ReadTensor, config: BertConfig): Uint8Array {
  const family = config.model_type;
  const { firstPosition, pooler, classifier } = FAMILIES[family];
  const graph = newGraph(family);
  const { op, scalar, ints } = graph;
  const { weight, lookUp, dense, normalize, attend } = transformerLayers(graph, read, {
    width: config.hidden_size,
    heads: config.num_attention_heads,
    epsilon: config.layer_norm_eps,
    scaleEachToken: family === "roberta",
  });
  const ids = graph.input("input_ids", INT64);
  const present = op("Cast", [graph.input("attention_mask", INT64)], { to: FLOAT });
  const types = family === "bert" ? graph.input("token_type_ids", INT64) : ints([0]);

  const padding = op("Sub", [scalar(1), present]);
  const mask = op("Unsqueeze", [op("Mul", [padding, scalar(-10_000)]), ints([1, 2])]);

  const table = (name: string) => `${family}.embeddings.${name}_embeddings`;
  const length = op("Gather", [op("Shape", [ids]), ints([1])]);
  const first = ints([firstPosition]);
  const positions = op("Slice", [
    weight(`${table("position")}.weight`),
    first,
    op("Add", [first, length]),
  ]);
  const sides = op("Gather", [weight(`${table("token_type")}.weight`), types]);
  const tokens = op("Add", [op("Add", [lookUp(ids, table("word")), sides]), positions]);
  let x = normalize(tokens, `${family}.embeddings.LayerNorm`);

  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const name = `${family}.encoder.layer.${layer}`;
    // The verdict is read from the first token alone, so the last layer works out no other.
    const isLast = layer === config.num_hidden_layers - 1;
    const asking = isLast ? op("Slice", [x, ints([0]), ints([1]), ints([1])]) : x;
    const self = `${name}.attention.self`;
    const projections = { query: `${self}.query`, key: `${self}.key`, value: `${self}.value` };
    const attended = dense(attend(asking, x, projections, mask), `${name}.attention.output.dense`);
    x = normalize(op("Add", [attended, asking]), `${name}.attention.output.LayerNorm`);
    const inner = op("com.microsoft.Gelu", [dense(x, `${name}.intermediate.dense`)]);
    x = normalize(op("Add", [dense(inner, `${name}.output.dense`), x]), `${name}.output.LayerNorm`);
  }
  const pooled = op("Tanh", [dense(op("Flatten", [x]), pooler)]);
  const head = [weight(`${classifier}.weight`), weight(`${classifier}.bias`)];
  graph.output("logits", op("Gemm", [pooled, ...head], { transB: 1 }));
  return graph.encode();
}
