// "More than 3", "after 5pm" and "4 or more": the words around a number that compare with it.
import { take, wordAt, type Token } from "./tokens.ts";

export interface Comparison {
  /** Goes before the number. Empty for "equal". */
  label: string;
  /** Whether a value, or any value of a range, passes. */
  holds(low: number, high: number): boolean;
}

type Test = (low: number, high: number, wanted: number) => boolean;

const COMPARISONS: { label: string; before: RegExp; after?: RegExp; test: Test }[] = [
  {
    label: "at least",
    before: /^(at least|minimum|min|no less than|>=)$/,
    after: /^or (more|later|above)$/,
    test: (_, high, wanted) => high >= wanted,
  },
  {
    label: "at most",
    before: /^(at most|up to|maximum|max|no more than|<=)$/,
    after: /^or (less|fewer|earlier|below)$/,
    test: (low, _, wanted) => low <= wanted,
  },
  {
    label: "over",
    before: /^((more|greater) than|over|above|>)$/,
    test: (_, high, wanted) => high > wanted,
  },
  {
    label: "under",
    before: /^((less|fewer) than|under|below|<)$/,
    test: (low, _, wanted) => low < wanted,
  },
  { label: "from", before: /^(after|later than)$/, test: (_, high, wanted) => high >= wanted },
  { label: "before", before: /^(before|earlier than)$/, test: (low, _, wanted) => low < wanted },
];

/** Takes the comparison before place `from` or after place `to`. With none, it means "equal". */
export function takeComparison(
  tokens: Token[],
  from: number,
  to: number,
  wanted: number,
): Comparison {
  const phrase = (start: number, length: number) =>
    Array.from({ length }, (_, i) => wordAt(tokens, start + i)).join(" ");
  for (const length of [3, 2, 1]) {
    for (const { label, before, after, test } of COMPARISONS) {
      if (before.test(phrase(from - length, length))) take(tokens, from - length, from - 1);
      else if (after?.test(phrase(to + 1, length))) take(tokens, to + 1, to + length);
      else continue;
      return { label: `${label} `, holds: (low, high) => test(low, high, wanted) };
    }
  }
  return { label: "", holds: (low, high) => low <= wanted && wanted <= high };
}
