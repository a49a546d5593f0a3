// Lesson 10: long-term facts, found by what they mean.
import { embed, similarity } from "./embeddings.ts";
import { embeddedFacts, type Database } from "./kit/memory/index.ts";

/** The facts that are nearest in meaning to a query, best first. It may find none. */
export async function recall(memory: Database, query: string, cutoff = 0.3) {
  const wanted = await embed(query);
  return (await embeddedFacts(memory))
    .map(({ vector, ...fact }) => ({ ...fact, score: similarity(vector, wanted) }))
    .filter(({ score }) => score >= cutoff)
    .sort((a, b) => b.score - a.score)
    .slice(0, 3);
}
