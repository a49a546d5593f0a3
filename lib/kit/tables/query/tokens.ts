// A query as a row of words. Each reader takes the words that it understands, and the rest is the
// topic. No file in this folder needs Node.
import type { Course, Details } from "../course.ts";
import { STOP_WORDS } from "../stop-words.ts";

export interface Token {
  text: string;
  start: number;
  /** In lower case, without accents. */
  word: string;
  /** The same without a plural's s. */
  key: string;
  /** Whether it only asks, like "list" or "the". */
  isFiller: boolean;
  isTaken: boolean;
}

/** A condition on one section of a course. */
export interface Filter {
  /** The column, or "level" or "code". Two values of one column are alternatives. */
  heading: string;
  /** What is wanted there, in words. */
  label: string;
  /** The place of its first word in the query. */
  at: number;
  /** Set where it must hold beside the others of its column, as in "after 9am and before 5pm". */
  isRequired?: boolean;
  holds(row: Details, course: Course): boolean;
}

/** What the readers share while they read one query. */
export interface Reading {
  tokens: Token[];
  filters: Filter[];
  /** What was asked for and is not in the catalogue at all, as sentences. */
  notes: string[];
}

/** Words that ask for a list or a count, or tie a condition to a course. */
const LISTING = new Set(
  `all also altogether available both but catalog catalogue count currently detail details each entire
  every everything exist exists full give given got has held here info information list listed listing
  many meet meets much name named offered offering offerings offers only options overall run running
  runs scheduled see student students taught than these those titled total university us whole worth`.split(
    /\s+/,
  ),
);

const TOKEN = /\d+(?:[.,:]\d+)*|[\p{L}\p{M}]+(?:['’]s(?!\p{L}))?|[<>]=?/gu;

const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/\p{M}|['’](?=s)/gu, "")
    .toLowerCase();

/** One spelling for a singular and its plural, and for the two names of a term. */
const singular = (word: string): string =>
  word === "autumn" ? "fall" : word.replace(/(?<=...)s$/, "");

/** The words of a catalogue's text, in lower case. */
export const wordsOf = (text: string): string[] => fold(text).match(TOKEN) ?? [];

export const keysOf = (text: string): string[] => wordsOf(text).map(singular);

/** The keys that say something, so that "Lit & Arts" equals "lit and arts". */
export const gistOf = (text: string): string[] =>
  wordsOf(text)
    .filter((word) => !STOP_WORDS.has(word))
    .map(singular);

export const phraseOf = (run: Token[]): string =>
  gistOf(run.map(({ word }) => word).join(" ")).join(" ");

/** `subject` is what the rows are, such as "recipes". */
export function tokenize(query: string, subject = "courses"): Token[] {
  const nouns = keysOf(subject);
  const tokens = [...query.matchAll(TOKEN)].map(({ 0: text, index: start }) => {
    const word = fold(text);
    const key = singular(word);
    const stem = fold(text.replace(/['’]s$/, ""));
    // "IT" is a subject, unless the whole query is in capitals.
    const isAcronym =
      /^\p{Lu}{2}$/u.test(text) &&
      !/^(OR|ON|IN|AT|OF|BY|TO)$/.test(text) &&
      (/\p{Ll}/u.test(query) || query.trim() === text);
    const asks = STOP_WORDS.has(stem) || LISTING.has(stem) || nouns.includes(key);
    return { text, start, word, key, isFiller: asks && !isAcronym, isTaken: false };
  });
  for (const [i, token] of tokens.entries()) {
    if (token.word === "number" && tokens[i + 1]?.word === "of") token.isFiller = true;
  }
  return tokens;
}

export const isContent = (token: Token | undefined): boolean =>
  token !== undefined && !token.isFiller && !token.isTaken;

/** The word at a place, or "" if there is none or it is taken. */
export const wordAt = (tokens: Token[], i: number): string =>
  tokens[i]?.isTaken === false ? tokens[i].word : "";

/** Marks the words from `from` to `to` as understood, and gives them as they were typed. */
export function take(tokens: Token[], from: number, to = from): string {
  const run = tokens.slice(from, to + 1);
  for (const token of run) token.isTaken = true;
  return run.map(({ text }) => text).join(" ");
}

/** Whether the words from `from` on, none of them taken, have these keys. */
export const startsWith = (tokens: Token[], from: number, keys: string[]): boolean =>
  keys.length > 0 &&
  keys.every((key, i) => tokens[from + i]?.key === key && !tokens[from + i].isTaken);
