// The parts that every transformer is made of, with their large matrices in 8 bits.
import { FLOAT, type Graph } from "./graph.ts";
import type { ReadTensor, Tensor } from "./safetensors.ts";

/** A byte could hold 127, but sums of such products overflow on processors without VNNI. */
const MAX_WEIGHT = 63;

export interface Architecture {
  width: number;
  heads: number;
  epsilon: number;
  /** Round each token's activations on a scale of its own, for models where a few are huge. */
  scaleEachToken?: boolean;
}

/** The names of an attention layer's three projections. */
export interface Projections {
  query: string;
  key: string;
  value: string;
}

/** Each function takes values of the graph and the name of its weights, and returns a value. */
export interface Layers {
  weight(name: string): string;
  lookUp(ids: string, name: string): string;
  dense(x: string, name: string): string;
  normalize(x: string, name: string): string;
  /** What the tokens in `asking` take from all the tokens in `x`. `mask` is added to the scores. */
  attend(asking: string, x: string, names: Projections, mask?: string): string;
}

export function transformerLayers(graph: Graph, read: ReadTensor, model: Architecture): Layers {
  const { op, floats, scalar, ints, int8s } = graph;
  const { width, heads, epsilon } = model;

  function weight(name: string): string {
    const { values, shape } = read(name);
    return floats(values, shape);
  }

  function lookUp(ids: string, name: string): string {
    const table = read(`${name}.weight`);
    const { values, scales } = quantizeRows(table);
    const rows = op("Cast", [op("Gather", [int8s(values, table.shape), ids])], { to: FLOAT });
    return op("Mul", [rows, op("Gather", [floats(scales, [scales.length, 1]), ids])]);
  }

  function dense(x: string, name: string): string {
    const matrix = read(`${name}.weight`);
    const [rows, columns] = matrix.shape;
    const { values, scales } = quantizeRows(matrix);
    const weights = [int8s(transpose(values, rows, columns), [columns, rows]), floats(scales)];
    const bias = weight(`${name}.bias`);
    // This rounds all of its input to 8 bits on one scale.
    const multiply = (input: string) =>
      op("com.microsoft.DynamicQuantizeMatMul", [input, ...weights]);
    if (!model.scaleEachToken) return op("Add", [multiply(x), bias]);
    const largest = op("Add", [op("ReduceMax", [op("Abs", [x])], { axes: [-1] }), scalar(1e-12)]);
    const product = op("Mul", [multiply(op("Div", [x, largest])), largest]);
    return op("Add", [product, bias]);
  }

  function normalize(x: string, name: string): string {
    const inputs = [x, weight(`${name}.weight`), weight(`${name}.bias`)];
    return op("LayerNormalization", inputs, { epsilon: { float: epsilon } });
  }

  function attend(asking: string, x: string, names: Projections, mask?: string): string {
    const byHead = (values: string, perm: number[]) =>
      op("Transpose", [op("Reshape", [values, ints([0, 0, heads, width / heads])])], { perm });
    const query = op("Div", [dense(asking, names.query), scalar(Math.sqrt(width / heads))]);
    const keys = byHead(dense(x, names.key), [0, 2, 3, 1]);
    const values = byHead(dense(x, names.value), [0, 2, 1, 3]);
    const scores = op("MatMul", [byHead(query, [0, 2, 1, 3]), keys]);
    const shares = op("Softmax", [mask ? op("Add", [scores, mask]) : scores], { axis: -1 });
    const mixed = op("Transpose", [op("MatMul", [shares, values])], { perm: [0, 2, 1, 3] });
    return op("Reshape", [mixed, ints([0, 0, width])]);
  }

  return { weight, lookUp, dense, normalize, attend };
}

/** Each row as whole numbers, and the scale that restores it. */
function quantizeRows({ values: matrix, shape: [rows, columns] }: Tensor) {
  const values = new Int8Array(matrix.length);
  const scales = Array.from({ length: rows }, (_, row) => {
    const from = row * columns;
    const to = from + columns;
    let largest = 1e-12;
    for (let i = from; i < to; i++) largest = Math.max(largest, Math.abs(matrix[i]));
    for (let i = from; i < to; i++) values[i] = Math.round((MAX_WEIGHT * matrix[i]) / largest);
    return largest / MAX_WEIGHT;
  });
  return { values, scales };
}

function transpose(values: Int8Array, rows: number, columns: number): Int8Array {
  const turned = new Int8Array(values.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      turned[column * rows + row] = values[row * columns + column];
    }
  }
  return turned;
}
