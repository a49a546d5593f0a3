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
      if (header[name]?.dtype !== "F32") throw damaged(`has no 32-bit tensor called ${name}`);
      const [from, to] = header[name].data_offsets;
      const values = new Float32Array(bytesAt(start + from, to - from).buffer);
      return { shape: header[name].shape, values };
    });
  } finally {
    closeSync(file);
  }
}
