// Lesson 11: a long text as overlapping pieces, each small enough to be about one thing.

/** Where a text may be cut, best first: after a paragraph, a sentence, a line or a word. */
export const BREAKS = [/\n\s*\n/g, /[.!?]["')”]?\s+|[。！？]/g, /\n/g, /\s+/g];

/** The places from `from` to `to` that have the best kind of break to be found there. */
export function breaksIn(text: string, from: number, to: number): number[] {
  for (const pattern of BREAKS) {
    const found = [...text.slice(from, to).matchAll(pattern)];
    if (found.length > 0) return found.map((one) => from + one.index + one[0].length);
  }
  return [];
}

export function chunk(text: string, size = 1000, overlap = 200): string[] {
  if (!(overlap >= 0 && overlap <= size / 2 && size >= 2)) {
    throw new RangeError("The overlap must be from 0 to half of the size.");
  }
  const chunks: string[] = [];
  let start = 0;
  while (text.length - start > size) {
    const limit = start + size;
    const end = breaksIn(text, limit - Math.floor(size / 4), limit).at(-1) ?? limit;
    chunks.push(text.slice(start, end));
    start = breaksIn(text, end - overlap, end - overlap / 4)[0] ?? end - overlap;
  }
  return [...chunks, text.slice(start)].map((one) => one.trim()).filter(Boolean);
}
