// Just enough of ONNX to write a model: constants, operations, inputs and outputs.
import proto, { type onnx } from "onnx-proto";

const { AttributeProto, ModelProto, TensorProto } = proto.onnx;
const { AttributeType } = AttributeProto;

export const { FLOAT, INT64 } = TensorProto.DataType;

/** The operations of ONNX Runtime's own, which are named `com.microsoft.Name` here. */
const RUNTIME_DOMAIN = "com.microsoft";

type Attributes = Record<string, number | number[] | { float: number }>;

/** Each function but `encode` adds to the graph, and returns the name of the value that it made. */
export interface Graph {
  input(name: string, type: number): string;
  output(name: string, value: string): string;
  floats(values: number[] | Float32Array, dims?: number[]): string;
  scalar(value: number): string;
  ints(values: number[]): string;
  int8s(values: Int8Array, dims: number[]): string;
  op(type: string, inputs: string[], attributes?: Attributes): string;
  encode(): Uint8Array;
}

export function newGraph(name: string): Graph {
  const node: onnx.INodeProto[] = [];
  const initializer: onnx.ITensorProto[] = [];
  const input: onnx.IValueInfoProto[] = [];
  const output: onnx.IValueInfoProto[] = [];
  const freshName = () => `value_${node.length}_${initializer.length}`;

  function constant(dataType: number, dims: number[], values: ArrayBufferView): string {
    const name = freshName();
    const rawData = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    initializer.push({ name, dataType, dims, rawData });
    return name;
  }

  return {
    input(name, elemType) {
      input.push({ name, type: { tensorType: { elemType } } });
      return name;
    },
    output(name, value) {
      node.push({ opType: "Identity", input: [value], output: [name] });
      output.push({ name, type: { tensorType: { elemType: FLOAT } } });
      return name;
    },
    floats: (values, dims = [values.length]) => constant(FLOAT, dims, Float32Array.from(values)),
    scalar: (value) => constant(FLOAT, [], Float32Array.of(value)),
    ints: (values) => constant(INT64, [values.length], BigInt64Array.from(values, BigInt)),
    int8s: (values, dims) => constant(TensorProto.DataType.INT8, dims, values),
    op(type, inputs, attributes = {}) {
      const name = freshName();
      node.push({
        opType: type.replace(`${RUNTIME_DOMAIN}.`, ""),
        domain: type.startsWith(RUNTIME_DOMAIN) ? RUNTIME_DOMAIN : "",
        input: inputs,
        output: [name],
        attribute: Object.entries(attributes).map(toAttribute),
      });
      return name;
    },
    encode: () =>
      ModelProto.encode({
        irVersion: 8,
        opsetImport: [{ version: 17 }, { domain: RUNTIME_DOMAIN, version: 1 }],
        graph: { name, node, initializer, input, output },
      }).finish(),
  };
}

function toAttribute([name, value]: [string, Attributes[string]]): onnx.IAttributeProto {
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value };
  if (typeof value === "number") return { name, type: AttributeType.INT, i: value };
  return { name, type: AttributeType.FLOAT, f: value.float };
}
