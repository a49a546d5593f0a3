// The vectors of paragraphs and sentences. They are stored with their passage when it is indexed,
// and come back with it, so that a search has only the question to embed.
import { embedDocument } from "../vectors/embedder.ts";
import { shortHash } from "../system/hash.ts";
import { settings } from "../system/settings.ts";

/** About 15 MB with the default model. */
const MAX_REMEMBERED = 5000;

const remembered = new Map<string, number[]>();

const keyOf = (text: string): string => shortHash(`${settings.embedModel}\n${text}`, 16);

function keep(key: string, vector: number[]): number[] {
  remembered.delete(key);
  remembered.set(key, vector);
  if (remembered.size > MAX_REMEMBERED) remembered.delete(remembered.keys().next().value!);
  return vector;
}

/** A stored text's vector, made once while the process runs. The longest unused are forgotten. */
export async function vectorOf(text: string): Promise<number[]> {
  const key = keyOf(text);
  return keep(key, remembered.get(key) ?? (await embedDocument(text)));
}

/** The texts that `closeReading` in lib/documents.ts compares with a question. */
export function partsOf(passage: string): string[] {
  const parts = [/\n\s*\n/, /(?<=[.!?])\s+/].flatMap((cut) => {
    const flat = passage.split(cut).map((part) => part.replace(/\s+/g, " ").trim());
    const long = flat.filter((part) => part.length >= 20);
    return long.length > 0 ? long : [flat.join(" ").trim()];
  });
  return [...new Set(parts)];
}

/** The vectors of a passage's parts as one string, with one byte for each number. */
export async function packVectors(passage: string): Promise<string> {
  const packed: string[] = [];
  for (const part of partsOf(passage)) {
    const vector = await vectorOf(part);
    const scale = 127 / Math.max(...vector.map(Math.abs));
    const bytes = Int8Array.from(vector, (value) => Math.round(value * scale));
    packed.push(`${keyOf(part)}:${Buffer.from(bytes.buffer).toString("base64")}`);
  }
  return packed.join(" ");
}

/** Lets `vectorOf` answer from what `packVectors` gave. A passage without that is embedded anew. */
export function unpackVectors(packed = ""): void {
  for (const [, key, base64] of packed.matchAll(/(\w+):(\S+)/g)) {
    if (remembered.has(key)) continue;
    const values = Array.from(Int8Array.from(Buffer.from(base64, "base64")));
    const length = Math.hypot(...values);
    keep(
      key,
      values.map((value) => value / length),
    );
  }
}
