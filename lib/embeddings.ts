// Lesson 03: texts as vectors, so that meaning can be compared.
import { loadEmbedder } from "./kit/vectors/embedder.ts";

export async function embed(text: string): Promise<number[]> {
  const extractor = await loadEmbedder();
  const output = await extractor(text, { pooling: "mean", normalize: true });
  return Array.from(output.data as Float32Array);
}

/** The cosine of the angle between two vectors of length 1. */
export function similarity(a: number[], b: number[]): number {
  return a.reduce((sum, value, i) => sum + value * b[i], 0);
}
