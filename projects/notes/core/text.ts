// Words, as search and the chat's checks compare them.
import { stemmer } from "stemmer";

/** Without case or accents, so that "cafe" finds "Café". */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  return /[^ -~\s]/.test(lower) ? lower.normalize("NFKD").replace(/[\u0300-\u036f]/g, "") : lower;
}

export const wordsIn = (text: string): string[] => fold(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

const FILLER = new Set(
  `a about all an and any anything are as at be but by can d did do does for from had has have how
  i in is it its ll m me my note notes of on or our re s so t that the them there these this those to ve was we were
  what when where which who will with you your`.split(/\s+/),
);

/** The words that say what a text is about. */
export const keywordsIn = (text: string): string[] =>
  wordsIn(text).filter((word) => !FILLER.has(word));

/** What an English word's forms share: "bake" and "baking" both give "bake". */
export const stem = (word: string): string => stemmer(word);

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** At most `length` characters, never cut inside an emoji's pair of code units. */
export function truncate(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** A file as editors save it: UTF-8, or UTF-16 with its mark. Anything else throws, unless `lenient`. */
export function decode(bytes: Uint8Array, { lenient = false } = {}): string {
  const mark = (bytes[0] << 8) | bytes[1];
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    // Without `stream`, some releases of Node read this as Latin-1, and lose € and curly quotes.
    if (lenient) return new TextDecoder("windows-1252").decode(bytes, { stream: true });
    throw new Error(`It is not valid ${encoding.toUpperCase()} text`);
  }
}
