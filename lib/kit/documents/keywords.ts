// Keyword search over the passages. Chroma's own text index finds them, so there is no second
// index to load or to keep up to date.
import type { Collection } from "chromadb";
import { usingChroma } from "../vectors/collections.ts";
import { openStore } from "./store.ts";
import { keywordsOf, termOf, termsOf } from "./terms.ts";

/** Counting stops here. A word in this many passages says little about any of them. */
const MAX_HOLDERS = 1000;
/** Each word costs one request. */
const MAX_WORDS = 24;
const CANDIDATES = 10;

export interface Keywords {
  /** Chroma's ids of the passages that hold most of the query. */
  ids: string[];
  /** How much of the query a text holds, from 0 to 1. Rare words weigh more. */
  share(text: string): number;
}

export function findKeywords(query: string): Promise<Keywords> {
  return usingChroma(async () => {
    const { passages } = await openStore();
    const count = await passages.count();
    const words = [...new Set(keywordsOf(query))].slice(0, MAX_WORDS);
    const holders = await Promise.all(words.map((word) => holdersOf(passages, word)));

    const weights = new Map<string, number>();
    const scores = new Map<string, number>();
    for (const [i, ids] of holders.entries()) {
      // The inverse document frequency of BM25.
      const weight = Math.log(1 + (count - ids.length + 0.5) / (ids.length + 0.5));
      weights.set(termOf(words[i]), weight);
      for (const id of ids) scores.set(id, (scores.get(id) ?? 0) + weight);
    }
    const ids = [...scores.keys()].sort((a, b) => scores.get(b)! - scores.get(a)!);
    return { ids: ids.slice(0, CANDIDATES), share: (text) => shareOf(weights, termsOf(text)) };
  });
}

function shareOf(weights: Map<string, number>, terms: Set<string>): number {
  let held = 0;
  let total = 0;
  for (const [term, weight] of weights) {
    total += weight;
    if (terms.has(term)) held += weight;
  }
  return total > 0 ? held / total : 0;
}

/** Chroma matches any part of a word, in its exact case. `share` then compares whole terms. */
async function holdersOf(passages: Collection, word: string): Promise<string[]> {
  // The stem of "policy" is "polici", so its last letter may be no part of the word.
  const stem = termOf(word);
  const start = word.slice(0, word.startsWith(stem) ? stem.length : Math.max(3, stem.length - 1));
  const spellings = [start, start[0].toUpperCase() + start.slice(1), start.toUpperCase()];
  const whereDocument = { $or: spellings.map(($contains) => ({ $contains })) };
  return (await passages.get({ whereDocument, include: [], limit: MAX_HOLDERS })).ids;
}
