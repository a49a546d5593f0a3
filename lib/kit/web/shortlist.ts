import { keywordIndex } from "./keywords.ts";

/**
 * At most `count` of a page's chunks, in their order: those that share most with the question, then
 * those from the page's start. Embedding every chunk of a long article would take minutes.
 */
export function shortlist(chunks: string[], question: string, count = 30): string[] {
  if (chunks.length <= count) return chunks;
  const parts = chunks.map((text, id) => ({ id, text }));
  const index = keywordIndex(parts, ["text"]);
  const ranked = new Set<number>([...index.search(question).map(({ id }) => id), ...chunks.keys()]);
  const kept = new Set([...ranked].slice(0, count));
  return chunks.filter((_, id) => kept.has(id));
}
