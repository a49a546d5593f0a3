// A number beside a column's name: "4 credits", "7.5 ECTS", "semester 2", "room 313".
import { takeComparison } from "./comparison.ts";
import { take, wordAt, type Reading } from "./tokens.ts";
import type { Column, Vocabulary } from "./vocabulary.ts";

const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(
  " ",
);
const ORDINALS = ["", "first", "second", "third", "fourth", "fifth", "sixth"];

function numberOf(word: string): number | undefined {
  if (/^\d+([.,]\d+)?$/.test(word)) return Number(word.replace(",", "."));
  const place = Math.max(NUMBER_WORDS.indexOf(word), ORDINALS.indexOf(word));
  return word && place >= 0 ? place : undefined;
}

/** "1 TO 4 hours" is one range, and "3 OR 4 hours" is two of one number each. */
function rangesIn(value = ""): [number, number][] {
  const ranges = value.matchAll(/(\d+(?:[.,]\d+)?)(?: ?(?:to|-|–) ?(\d+(?:[.,]\d+)?))?/gi);
  return [...ranges].map(([, low, high = low]) => [numberOf(low)!, numberOf(high)!]);
}

export function readNumbers({ tokens, filters, notes }: Reading, { columns }: Vocabulary): void {
  const numeric = columns.filter(
    ({ isProse, role, values }) =>
      !isProse &&
      role !== "prerequisites" &&
      role !== "time" &&
      values.some((value) => /\d/.test(value)),
  );
  // Of "Credit Hours" and "Section Credit Hours", the shorter heading is the one that is meant.
  numeric.sort((a, b) => a.heading.length - b.heading.length);
  const namedAt = (i: number): Column[] =>
    wordAt(tokens, i) ? numeric.filter(({ names }) => names.has(tokens[i].key)) : [];

  for (const i of tokens.keys()) {
    const wanted = numberOf(wordAt(tokens, i));
    if (wanted === undefined) continue;
    // The name may stand further on: "2nd semester", "4 or more credits", "3 or 4 credits".
    const gap = /^(st|nd|rd|th)$/.test(wordAt(tokens, i + 1))
      ? 1
      : /^(or|to)$/.test(wordAt(tokens, i + 1))
        ? 2
        : 0;
    const place = [i + gap + 1, i - 1].find((one) => namedAt(one).length > 0);
    if (place === undefined) {
      if (/^(credits?|ects)$/.test(wordAt(tokens, i + 1))) {
        notes.push(
          `The catalogue gives no credits, so it cannot tell which have "${take(tokens, i, i + 1)}".`,
        );
      }
      continue;
    }
    const candidates = namedAt(place);
    const other = place > i && gap === 2 ? numberOf(wordAt(tokens, i + 2)) : undefined;
    const comparison = takeComparison(
      tokens,
      Math.min(i, place),
      place > i && gap === 2 ? i : Math.max(i, place),
      wanted,
    );
    const isRange = other !== undefined && tokens[i + 1].word === "to";
    const passes = (value?: string) =>
      rangesIn(value).some(([low, high]) =>
        isRange
          ? high >= wanted && low <= other
          : comparison.holds(low, high) || (other !== undefined && low <= other && other <= high),
      );
    const { heading, names } =
      candidates.find(({ values }) => values.some(passes)) ?? candidates[0];
    const label = `${comparison.label}${wanted}${other === undefined ? "" : ` ${tokens[i + 1].word} ${other}`}`;
    take(tokens, Math.min(i, place), Math.max(i, place));
    // "credit hours" and "ECTS points" are one name.
    if (place > i && names.has(tokens[place + 1]?.key)) take(tokens, place + 1);
    filters.push({
      heading,
      label,
      at: Math.min(i, place),
      isRequired: comparison.label !== "",
      holds: (row) => passes(row[heading]),
    });
  }
}
