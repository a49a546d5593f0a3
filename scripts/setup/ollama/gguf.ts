// Writes GGUF, the file format that Ollama runs: metadata, a list of tensors, and then their bytes.
// https://github.com/ggml-org/ggml/blob/master/docs/gguf.md
import type { Tensor } from "../../../lib/kit/vectors/onnx/safetensors.ts";

/** A plain number is stored as an unsigned integer. */
export type Metadata = Record<
  string,
  string | boolean | number | string[] | Int32Array | { floats: number[] } | { float: number }
>;

const VERSION = 3;
const ALIGNMENT = 32;
const VALUE_TYPE = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };
const TENSOR_TYPE = { float32: 0, float16: 1 };

const bytesOf = (view: ArrayBufferView): Buffer =>
  Buffer.from(view.buffer, view.byteOffset, view.byteLength);
const uint32 = (value: number): Buffer => bytesOf(Uint32Array.of(value));
const uint64 = (value: number): Buffer => bytesOf(BigUint64Array.of(BigInt(value)));
const string = (text: string): Buffer =>
  Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const padded = (bytes: Buffer): Buffer =>
  Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

function encodeValue(value: Metadata[string]): Buffer[] {
  const array = (type: number, length: number, items: Buffer) => [
    uint32(VALUE_TYPE.array),
    uint32(type),
    uint64(length),
    items,
  ];
  if (typeof value === "string") return [uint32(VALUE_TYPE.string), string(value)];
  if (typeof value === "boolean") return [uint32(VALUE_TYPE.boolean), Buffer.of(Number(value))];
  if (typeof value === "number") return [uint32(VALUE_TYPE.uint32), uint32(value)];
  if (value instanceof Int32Array) return array(VALUE_TYPE.int32, value.length, bytesOf(value));
  if (Array.isArray(value))
    return array(VALUE_TYPE.string, value.length, Buffer.concat(value.map(string)));
  if ("float" in value) return [uint32(VALUE_TYPE.float32), bytesOf(Float32Array.of(value.float))];
  return array(VALUE_TYPE.float32, value.floats.length, bytesOf(Float32Array.from(value.floats)));
}

/** Rounds finite numbers to 16-bit floats. Node 20 has no Float16Array. */
export function toFloat16(values: Float32Array): Uint16Array {
  const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const halves = new Uint16Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(values[i]);
    // The exponent's bias falls from 127 to 15, and 13 bits of the fraction are rounded away.
    const normal = ((bits[i] & 0x7fffffff) - (112 << 23) + 0x1000) >> 13;
    const half = size < 2 ** -14 ? Math.round(size * 2 ** 24) : Math.min(normal, 0x7bff);
    halves[i] = ((bits[i] >>> 16) & 0x8000) | half;
  }
  return halves;
}

/** The file's bytes, in pieces. Matrices are stored in 16 bits, except where `exact` is set. */
export function encodeGguf(
  metadata: Metadata,
  tensors: Iterable<Tensor & { name: string; exact?: boolean }>,
): Buffer[] {
  const entries: Buffer[] = [];
  const data: Buffer[] = [];
  let offset = 0;
  for (const { name, shape, values, exact } of tensors) {
    const isHalf = shape.length === 2 && !exact;
    const type = isHalf ? TENSOR_TYPE.float16 : TENSOR_TYPE.float32;
    const bytes = padded(bytesOf(isHalf ? toFloat16(values) : values));
    const sizes = shape.toReversed().map(uint64);
    entries.push(string(name), uint32(shape.length), ...sizes, uint32(type), uint64(offset));
    data.push(bytes);
    offset += bytes.length;
  }
  const pairs = Object.entries(metadata);
  const header = Buffer.concat([
    Buffer.from("GGUF"),
    uint32(VERSION),
    uint64(data.length),
    uint64(pairs.length),
    ...pairs.flatMap(([key, value]) => [string(key), ...encodeValue(value)]),
    ...entries,
  ]);
  return [padded(header), ...data];
}
