// Reads published weights one tensor at a time, so that a large file is never in memory whole.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { WorkbookError } from "../../system/errors.ts";

export interface Tensor {
  shape: number[];
  values: Float32Array;
}

export type ReadTensor = (name: string) => Tensor;

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] }>;

/** The format's own limit. */
const MAX_HEADER_BYTES = 100e6;

/** A bfloat16 is the upper half of a 32-bit float. */
function fromBfloat16(buffer: ArrayBufferLike): Float32Array {
  const bits = new Uint32Array(new Uint16Array(buffer));
  for (let i = 0; i < bits.length; i++) bits[i] <<= 16;
  return new Float32Array(bits.buffer);
}

/** The format is the length of a JSON header, the header, and then every tensor's bytes. */
export async function withSafetensors<T>(
  path: string,
  use: (read: ReadTensor) => T | Promise<T>,
): Promise<T> {
  const file = openSync(path, "r");
  const damaged = (fault: string) =>
    new WorkbookError(`${path} ${fault}.`, "Delete it, and run `npm run setup`.");

  function bytesAt(position: number, length: number): Buffer {
    if (position + length > fstatSync(file).size) throw damaged("is cut short");
    const bytes = Buffer.alloc(length);
    readSync(file, bytes, 0, length, position);
    return bytes;
  }

  function readHeader(): { header: Header; start: number } {
    const length = Number(bytesAt(0, 8).readBigUInt64LE());
    if (length > MAX_HEADER_BYTES) throw damaged("is not a safetensors file");
    const text = bytesAt(8, length).toString();
    try {
      return { header: JSON.parse(text), start: 8 + length };
    } catch {
      throw damaged("is not a safetensors file");
    }
  }

  try {
    const { header, start } = readHeader();
    return await use((name) => {
      const dtype = header[name]?.dtype;
      if (dtype !== "F32" && dtype !== "BF16")
        throw damaged(`has no 32-bit tensor called ${name}, and no bfloat16 one`);
      const [from, to] = header[name].data_offsets;
      const { buffer } = bytesAt(start + from, to - from);
      const values = dtype === "F32" ? new Float32Array(buffer) : fromBfloat16(buffer);
      return { shape: header[name].shape, values };
    });
  } finally {
    closeSync(file);
  }
}
