// A BERT classifier's published weights as an 8-bit ONNX model, which Transformers.js can run.
import type { onnx } from "onnx-proto";
import { readSafetensors } from "../clip-stand-in/halves.ts";
import { encodeModel, FLOAT, floatValue, graphBuilder, INT64 } from "../clip-stand-in/onnx.ts";

export interface BertConfig {
  hidden_size: number;
  num_attention_heads: number;
  num_hidden_layers: number;
  layer_norm_eps: number;
}

export function convertBert(safetensors: Buffer, config: BertConfig): Uint8Array {
  const { hidden_size: width, num_attention_heads: heads } = config;
  const inputs = ["input_ids", "attention_mask", "token_type_ids"];
  const nodes: onnx.INodeProto[] = [];
  const graph = {
    name: "bert",
    node: nodes,
    input: inputs.map((name) => ({ name, type: { tensorType: { elemType: INT64 } } })),
    output: [floatValue("logits")],
  };
  const { op, floats, floatBytes, ints, int8s } = graphBuilder(graph);
  const tensor = readSafetensors(safetensors);
  const weight = (name: string) => floatBytes(tensor(name).bytes, tensor(name).shape);
  const scalar = (value: number) => floats([value], []);
  const asFloat = (x: string) => op("Cast", [x], { to: FLOAT });

  function quantized(name: string) {
    const { bytes, shape } = tensor(name);
    return { ...quantize(new Float32Array(new Uint8Array(bytes).buffer), shape), shape };
  }

  function dense(x: string, name: string): string {
    const { values, scales, shape } = quantized(`${name}.weight`);
    const matrix = op("Transpose", [int8s(values, shape)], { perm: [1, 0] });
    const [bytes, scale, zero] = ["bytes", "scale", "zero"].map((part) => `${name}.${part}`);
    nodes.push({ opType: "DynamicQuantizeLinear", input: [x], output: [bytes, scale, zero] });
    const product = asFloat(op("MatMulInteger", [bytes, matrix, zero]));
    const scaled = op("Mul", [product, op("Mul", [scale, floats(scales)])]);
    return op("Add", [scaled, weight(`${name}.bias`)]);
  }

  function normalize(x: string, name: string): string {
    const centred = op("Sub", [x, op("ReduceMean", [x], { axes: [-1] })]);
    const variance = op("ReduceMean", [op("Pow", [centred, scalar(2)])], { axes: [-1] });
    const spread = op("Sqrt", [op("Add", [variance, scalar(config.layer_norm_eps)])]);
    const scaled = op("Mul", [op("Div", [centred, spread]), weight(`${name}.LayerNorm.weight`)]);
    return op("Add", [scaled, weight(`${name}.LayerNorm.bias`)]);
  }

  function gelu(x: string): string {
    const gate = op("Add", [op("Erf", [op("Div", [x, scalar(Math.SQRT2)])]), scalar(1)]);
    return op("Mul", [op("Mul", [x, gate]), scalar(0.5)]);
  }

  const padding = op("Sub", [scalar(1), asFloat("attention_mask")]);
  const mask = op("Unsqueeze", [op("Mul", [padding, scalar(-10_000)]), ints([1, 2])]);

  /** What the tokens in `asking` take from all the tokens in `x`. */
  function attend(asking: string, x: string, name: string): string {
    const byHead = (values: string, perm: number[]) =>
      op("Transpose", [op("Reshape", [values, ints([0, 0, heads, width / heads])])], { perm });
    const query = op("Div", [dense(asking, `${name}.query`), scalar(Math.sqrt(width / heads))]);
    const keys = byHead(dense(x, `${name}.key`), [0, 2, 3, 1]);
    const scores = op("Add", [op("MatMul", [byHead(query, [0, 2, 1, 3]), keys]), mask]);
    const values = byHead(dense(x, `${name}.value`), [0, 2, 1, 3]);
    const mixed = op("MatMul", [op("Softmax", [scores], { axis: -1 }), values]);
    return op("Reshape", [op("Transpose", [mixed], { perm: [0, 2, 1, 3] }), ints([0, 0, width])]);
  }

  const table = (name: string) => `bert.embeddings.${name}_embeddings.weight`;
  const vocabulary = quantized(table("word"));
  const words = op("Mul", [
    asFloat(op("Gather", [int8s(vocabulary.values, vocabulary.shape), "input_ids"])),
    op("Gather", [floats(vocabulary.scales, [vocabulary.shape[0], 1]), "input_ids"]),
  ]);
  const length = op("Gather", [op("Shape", ["input_ids"]), ints([1])]);
  const positions = op("Slice", [weight(table("position")), ints([0]), length]);
  const sides = op("Gather", [weight(table("token_type")), "token_type_ids"]);
  let x = normalize(op("Add", [op("Add", [words, sides]), positions]), "bert.embeddings");

  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const name = `bert.encoder.layer.${layer}`;
    // The verdict is read from the first token alone, so the last layer works out no other.
    const isLast = layer === config.num_hidden_layers - 1;
    const asking = isLast ? op("Slice", [x, ints([0]), ints([1]), ints([1])]) : x;
    const context = attend(asking, x, `${name}.attention.self`);
    const heard = dense(context, `${name}.attention.output.dense`);
    x = normalize(op("Add", [heard, asking]), `${name}.attention.output`);
    const inner = gelu(dense(x, `${name}.intermediate.dense`));
    x = normalize(op("Add", [dense(inner, `${name}.output.dense`), x]), `${name}.output`);
  }
  const pooled = op("Tanh", [dense(op("Flatten", [x]), "bert.pooler.dense")]);
  const classifier = [weight("classifier.weight"), weight("classifier.bias")];
  op("Gemm", [pooled, ...classifier], { transB: 1 }, "logits");
  return encodeModel({ irVersion: 7, opsetImport: [{ version: 13 }], graph });
}

/** Each row as whole numbers and a scale. Past 7 bits, sums overflow on processors without VNNI. */
function quantize(matrix: Float32Array, [rows, columns]: number[]) {
  const values = new Int8Array(matrix.length);
  const scales = Array.from({ length: rows }, (_, row) => {
    const from = row * columns;
    const to = (row + 1) * columns;
    let largest = 1e-12;
    for (let i = from; i < to; i++) largest = Math.max(largest, Math.abs(matrix[i]));
    for (let i = from; i < to; i++) values[i] = Math.round((63 * matrix[i]) / largest);
    return largest / 63;
  });
  return { values, scales };
}
