// A text as sentences, and as the terms that keyword search compares. Free of Node.
import { stemmer } from "stemmer";

const GRAMMAR = `a about am an and any are as at be been by can could d did do does for from had has
  have how i if in is it its ll m me my of on or our re s should that the their there they this to
  ve was we were what when where which who why will with would you your`;

const STOP_WORDS = new Set(GRAMMAR.split(/\s+/));

/** The words of a text that carry its meaning, in lower case. */
export function keywordsOf(text: string): string[] {
  const words =
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.filter((word) => !STOP_WORDS.has(word));
}

/** "Cafés" and "cafe" are one term. */
export const termOf = (word: string): string =>
  stemmer(word.normalize("NFD").replace(/\p{M}/gu, ""));

export const termsOf = (text: string): Set<string> => new Set(keywordsOf(text).map(termOf));

/** The share of `terms` that a text holds, from 0 to 1. */
export function shareHeld(text: string, terms: string[]): number {
  const held = termsOf(text);
  return terms.filter((term) => held.has(term)).length / (terms.length || 1);
}

const SENTENCE_END = /(?<=[.!?])(?<!\b(?:Dr|Mrs?|Ms|Prof|St|No|e\.g|i\.e|\p{Lu})\.)\s+|\n\s*\n/u;

/** A table's row or a heading counts as a sentence, if an empty line follows it. */
export const sentencesOf = (text: string): string[] =>
  text
    .split(SENTENCE_END)
    .map((sentence) => sentence.replace(/\s+/g, " ").trim())
    .filter(Boolean);
