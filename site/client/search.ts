import MiniSearch, { type SearchOptions, type SearchResult } from "minisearch";
import type { SearchEntry } from "../generate/search-index.ts";

export interface Hit extends SearchEntry {
  /** Text and matched words, by turns. */
  excerpt: string[];
}

export type Search = (query: string) => Hit[];

const MOST_HITS = 12;
/** A file holds the words of every error that it throws, and explains none of them. */
const LISTING_WEIGHT = 0.2;
/** How much of a heading a query must repeat. The rest may be an example's names and numbers. */
const QUOTED_SHARE = 0.7;
const MOST_QUOTED = 4;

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

/** The share of a heading's words that are among `terms`. Numbers differ from case to case. */
function shareQuoted(heading: string, terms: string[]): number {
  const words = tokenize(heading.toLowerCase()).filter((word) => !/^\d/.test(word));
  return words.filter((word) => terms.includes(word)).length / words.length;
}

export function createSearch(entries: SearchEntry[]): Search {
  const index = new MiniSearch({ fields: ["heading", "text"], tokenize, processTerm: withParts });
  index.addAll(entries.map((entry, id) => ({ ...entry, id })));
  const processTerm = (term: string) => term.toLowerCase();
  const options: SearchOptions = {
    processTerm,
    boost: { heading: 4 },
    boostDocument: (id) => (entries[id].isListing ? LISTING_WEIGHT : 1),
    prefix: (_term, i, terms) => i === terms.length - 1,
  };

  /** A pasted error holds its heading, and also the reader's own paths and the advice after it. */
  function byHeading(query: string): SearchResult[] {
    const filter = ({ id, terms }: SearchResult) =>
      !entries[id].isListing && shareQuoted(entries[id].heading, terms) >= QUOTED_SHARE;
    const withoutPaths = query.split(/\s/).filter((word) => !/[\\/]/.test(word));
    const once = [...new Set(tokenize(withoutPaths.join(" ").toLowerCase()))].join(" ");
    return index.search(once, { processTerm, fields: ["heading"], filter }).slice(0, MOST_QUOTED);
  }

  /** With every word if some text has them all. Otherwise with any, forgiving a slip. */
  function byWords(query: string): SearchResult[] {
    const found = index.search(query, { ...options, combineWith: "AND" });
    if (found.some(({ id }) => !entries[id].isListing)) return found;
    return index.search(query, { ...options, fuzzy: 0.2 });
  }

  return (query) =>
    [...byHeading(query), ...byWords(query).slice(0, MOST_HITS)]
      .filter(({ id }, i, found) => found.findIndex((other) => other.id === id) === i)
      .slice(0, MOST_HITS)
      .map(({ id, terms }) => ({ ...entries[id], excerpt: excerptOf(entries[id].text, terms) }));
}
