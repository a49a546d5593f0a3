// Corrects typing slips to the catalogue's own words: "robotcs", "postgradaute", "Okafro".
import { DAYS } from "./times.ts";
import { tokenize } from "./tokens.ts";

const USUAL = [
  ..."undergraduate postgraduate courses credits prerequisites".split(" "),
  ...DAYS.map((day) => day.toLowerCase()),
];

/**
 * Whether two neighbours have changed places, or a long word lacks a letter or has one too many.
 * Other changes too often make another real word: "cooking" and "cooling", "baking" and "banking".
 */
function isSlipFor(typed: string, word: string): boolean {
  let i = 0;
  while (i < typed.length && typed[i] === word[i]) i++;
  if (i === 0 || typed.length < 6) return false;
  if (typed[i + 1] + typed[i] + typed.slice(i + 2) === word.slice(i)) return true;
  const isOneOff = typed.slice(i + 1) === word.slice(i) || typed.slice(i) === word.slice(i + 1);
  return typed.length > 6 && isOneOff;
}

/** `known` holds every word of the catalogue. */
export function correctSlips(query: string, known: Set<string>): string {
  let corrected = query;
  for (const { text, start, word, key, isFiller } of tokenize(query).toReversed()) {
    if (
      isFiller ||
      /\d/.test(word) ||
      [word, key, `${word}s`].some((one) => known.has(one) || USUAL.includes(one))
    )
      continue;
    const meant = [...USUAL, ...known].find((one) => isSlipFor(word, one));
    if (!meant) continue;
    corrected =
      corrected.slice(0, start + 1) + meant.slice(1) + corrected.slice(start + text.length);
  }
  return corrected;
}
