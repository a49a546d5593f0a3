// A number beside a column's name: "4 credits", "more than 7.5 ECTS", "semester 2", "room 313".
import { take, wordAt, type Reading } from "./tokens.ts";
import type { Vocabulary } from "./vocabulary.ts";

const NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split(" ");

const numberOf = (word: string): number =>
  NUMBER_WORDS.includes(word) ? NUMBER_WORDS.indexOf(word) : parseFloat(word.replace(",", "."));

/** "1 TO 4 hours" is one range, and "3 OR 4 hours" is two of one number each. */
function rangesIn(value = ""): number[][] {
  const ranges = value.matchAll(/(\d+(?:[.,]\d+)?)(?: ?(?:to|-|–) ?(\d+(?:[.,]\d+)?))?/gi);
  return [...ranges].map(([, low, high = low]) => [numberOf(low), numberOf(high)]);
}

/** Phrases around the number N and the column's name C, with the ranges that pass. Longest first. */
const PHRASES: [string, (low: number, high: number, n: number, other: number) => boolean][] = [
  ["at least N C|N or more C|N C or more", (_, high, n) => high >= n],
  [
    "no more than N C|at most N C|up to N C|N or less C|N or fewer C|N C or less",
    (low, _, n) => low <= n,
  ],
  ["more than N C|over N C|C over N|C > N|> N C", (_, high, n) => high > n],
  ["less than N C|fewer than N C|under N C|C under N|C < N|< N C", (low, _, n) => low < n],
  ["N to N C", (low, high, n, other) => high >= n && low <= other],
  [
    "N or N C|N C|C N",
    (low, high, n, other) => [n, other].some((one) => low <= one && one <= high),
  ],
];

export function readNumbers({ tokens, filters, notes }: Reading, { columns }: Vocabulary): void {
  // Of "Credit Hours" and "Section Credit Hours", the shorter heading is the one that is meant.
  const numeric = columns
    .filter(({ isProse, role }) => !isProse && role !== "prerequisites" && role !== "time")
    .filter(({ values }) => values.some((value) => /\d/.test(value)))
    .sort((a, b) => a.heading.length - b.heading.length);
  const columnAt = (i: number) => numeric.find(({ names }) => names.has(tokens[i].key));
  const fits = (part: string, i: number): boolean => {
    const word = wordAt(tokens, i);
    if (part === "C") return word !== "" && (/^(credits?|ects)$/.test(word) || !!columnAt(i));
    return part === "N" ? numberOf(word) >= 0 : part === word;
  };
  for (const [phrases, test] of PHRASES) {
    for (const parts of phrases.split("|").map((phrase) => phrase.split(" "))) {
      for (const at of tokens.keys()) {
        if (!parts.every((part, n) => fits(part, at + n))) continue;
        const run = tokens.slice(at, at + parts.length);
        const [wanted, other] = run
          .filter((_, n) => parts[n] === "N")
          .map(({ word }) => numberOf(word));
        const column = columnAt(at + parts.indexOf("C"));
        const typed = take(tokens, at, at + parts.length - 1);
        if (!column) {
          notes.push(`The catalogue gives no credits, so it cannot tell which have "${typed}".`);
          continue;
        }
        // "credit hours" and "ECTS points" are one name.
        if (column.names.has(tokens[at + parts.length]?.key)) take(tokens, at + parts.length);
        filters.push({
          heading: column.heading,
          label: run
            .filter((_, n) => parts[n] !== "C")
            .map(({ text }) => text)
            .join(" "),
          at,
          isRequired: parts.length > 2,
          holds: (row) =>
            rangesIn(row[column.heading]).some(([low, high]) => test(low, high, wanted, other)),
        });
      }
    }
  }
}
