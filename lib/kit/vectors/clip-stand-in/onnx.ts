// Just enough to append operations to an ONNX graph.
import proto, { type onnx } from "onnx-proto";

const { ModelProto } = proto.onnx;

export const FLOAT = 1;
export const INT64 = 7;
const INT8 = 3;
const ONE_INT = 2;
const MANY_INTS = 7;

export type Model = onnx.IModelProto & { graph: onnx.IGraphProto };

/** Each function adds to the graph, and returns the name of the value that it made. */
export interface GraphBuilder {
  floats(values: number[], dims?: number[]): string;
  floatBytes(bytes: Uint8Array, dims: number[]): string;
  ints(values: number[]): string;
  int8s(values: Int8Array, dims: number[]): string;
  op(
    type: string,
    inputs: string[],
    attributes?: Record<string, number | number[]>,
    output?: string,
  ): string;
}

export function graphBuilder(graph: onnx.IGraphProto): GraphBuilder {
  const nodes = (graph.node ??= []);
  const constants = (graph.initializer ??= []);
  const freshName = () => `stand_in_${nodes.length}_${constants.length}`;

  function constant(dataType: number, dims: number[], rawData: Uint8Array): string {
    const name = freshName();
    constants.push({ name, dataType, dims, rawData });
    return name;
  }

  return {
    floats: (values, dims = [values.length]) =>
      constant(FLOAT, dims, new Uint8Array(Float32Array.from(values).buffer)),
    floatBytes: (bytes, dims) => constant(FLOAT, dims, bytes),
    ints: (values) =>
      constant(INT64, [values.length], new Uint8Array(BigInt64Array.from(values, BigInt).buffer)),
    int8s: (values, dims) => constant(INT8, dims, new Uint8Array(values.buffer)),
    op(opType, input, attributes = {}, output = freshName()) {
      const attribute = Object.entries(attributes).map(([name, value]) =>
        Array.isArray(value)
          ? { name, type: MANY_INTS, ints: value }
          : { name, type: ONE_INT, i: value },
      );
      nodes.push({ opType, input, output: [output], attribute });
      return output;
    },
  };
}

/** Declares an input or output of a graph. */
export const floatValue = (name: string): onnx.IValueInfoProto => ({
  name,
  type: { tensorType: { elemType: FLOAT } },
});

export const decodeModel = (bytes: Uint8Array): Model => ModelProto.decode(bytes) as Model;

export const encodeModel = (model: Model): Uint8Array => ModelProto.encode(model).finish();
