import MiniSearch from "minisearch";
import type { SearchEntry } from "../generate/search-index.ts";

export interface Hit extends SearchEntry {
  /** Text and matched words, by turns. */
  excerpt: string[];
}

export type Search = (query: string) => Hit[];

const MOST_HITS = 12;

const tokenize = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** "recursionLimit" is indexed whole and as its two words. */
function withParts(term: string): string[] {
  const parts = term.split(/(?<=\p{Ll})(?=\p{Lu})/u);
  return [...new Set([term, ...parts])].map((part) => part.toLowerCase());
}

/** The stretch of text around the first match. Terms hold only letters and digits. */
function excerptOf(text: string, terms: string[]): string[] {
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${terms.join("|")})(?![\\p{L}\\p{N}])`, "iu");
  const start = text.lastIndexOf(" ", Math.max(0, text.search(pattern) - 40)) + 1;
  const end = start + 160;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`.split(
    pattern,
  );
}

export function createSearch(entries: SearchEntry[]): Search {
  const index = new MiniSearch({ fields: ["heading", "text"], tokenize, processTerm: withParts });
  index.addAll(entries.map((entry, id) => ({ ...entry, id })));
  const options = {
    processTerm: (term: string) => term.toLowerCase(),
    boost: { heading: 4 },
    prefix: (_term: string, i: number, terms: string[]) => i === terms.length - 1,
  };
  return (query) => {
    // A pasted error holds the reader's own names and numbers, and a typed one may hold a slip.
    let found = index.search(query, { ...options, combineWith: "AND" });
    if (found.length === 0) found = index.search(query, { ...options, fuzzy: 0.2 });
    return found.slice(0, MOST_HITS).map(({ id, terms }) => ({
      ...entries[id],
      excerpt: excerptOf(entries[id].text, terms),
    }));
  };
}
