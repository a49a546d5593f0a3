// Any other value of a column: a department, a language, a building. The difficulty is that
// "English" or "History" may as well be the topic.
import type { Details } from "../course.ts";
import { gistOf, isContent, take, wordAt, type Reading, type Token } from "./tokens.ts";
import { isPartOfPhrase, itemsOf, occurs, type Column, type Vocabulary } from "./vocabulary.ts";

const LONGEST_VALUE = 7;
const NONE = /^(none|no|nil|false|0|no prerequisites?)?\.?$/i;
const YES = /^(yes|y|true|x|ja)$/i;

/** Where the query names the column, at most two words from a run. */
function nameNear(
  tokens: Token[],
  from: number,
  to: number,
  { names }: Column,
): number | undefined {
  const places = [from - 1, to + 1];
  if (tokens[from - 1]?.isFiller) places.push(from - 2);
  return places.find((i) => isContent(tokens[i]) && names.has(tokens[i].key));
}

function filterFor(
  { tokens }: Reading,
  vocabulary: Vocabulary,
  column: Column,
  from: number,
  to: number,
): ((value: string) => boolean) | undefined {
  const run = tokens.slice(from, to + 1);
  const gist = gistOf(run.map(({ word }) => word).join(" "));
  const phrase = gist.join(" ");
  if (gist.length === 0 || !gist.every((key) => column.keys.has(key))) return undefined;
  if (gist.every((key) => column.names.has(key))) return undefined;
  const isWhole = column.items.has(phrase);
  // "Computer Science" is the whole of "Department of Computer Science", but "Computer" is not.
  const equals = (value: string) =>
    itemsOf(value).some(
      (item) =>
        item === phrase ||
        item
          .split(" ")
          .filter((key) => !column.names.has(key))
          .join(" ") === phrase,
    );
  const contains = (value: string) => ` ${gistOf(value).join(" ")} `.includes(` ${phrase} `);
  const test = isWhole || (!column.isProse && column.values.some(equals)) ? equals : contains;
  if (test === contains && !column.values.some(contains)) return undefined;
  if (
    nameNear(tokens, from, to, column) !== undefined &&
    !isPartOfPhrase({ ...vocabulary, text: vocabulary.titleText }, tokens, from, to)
  )
    return test;

  const { role, isProse } = column;
  if (
    isProse ||
    role === "prerequisites" ||
    role === "topic" ||
    role === "teacher" ||
    role === "section"
  )
    return undefined;
  if (/^\d/.test(phrase) ? role !== "term" || phrase.length < 4 : phrase.length < 3)
    return undefined;
  if (isPartOfPhrase(vocabulary, tokens, from, to)) return undefined;
  const isAlone = tokens.every((token) => run.includes(token) || !isContent(token));
  if (test === contains)
    return (isAlone || role === "term") && !occurs(vocabulary.text, run) ? test : undefined;
  if (!occurs(vocabulary.titleText, run)) return test;
  if (role === "language" || role === "place")
    return /^(in|at)$/.test(tokens[from - 1]?.word ?? "") ? test : undefined;
  return isAlone && (role === "department" || role === "type") ? test : undefined;
}

export function readValues(reading: Reading, vocabulary: Vocabulary): void {
  const { tokens, filters } = reading;
  for (let length = LONGEST_VALUE; length > 0; length--) {
    for (let from = 0; from + length <= tokens.length; from++) {
      const to = from + length - 1;
      if (
        !isContent(tokens[from]) ||
        !isContent(tokens[to]) ||
        tokens.slice(from, to).some(({ isTaken }) => isTaken)
      )
        continue;
      const found = vocabulary.columns.flatMap((column) => {
        const test = filterFor(reading, vocabulary, column, from, to);
        return test ? [{ column, test, name: nameNear(tokens, from, to, column) }] : [];
      });
      const chosen = found.find(({ name }) => name !== undefined) ?? found[0];
      if (!chosen) continue;
      if (chosen.name !== undefined) take(tokens, chosen.name);
      const { heading } = chosen.column;
      const passing = new Set(chosen.column.values.filter(chosen.test));
      filters.push({
        heading,
        label: take(tokens, from, to),
        at: from,
        holds: (row) => passing.has(row[heading]),
      });
    }
  }
}

/** "no prerequisites", and "online" where a column of that name holds yes and no. */
export function readPresence({ tokens, filters }: Reading, vocabulary: Vocabulary): void {
  for (const [i, token] of tokens.entries()) {
    const named = vocabulary.columns.filter(
      ({ names }) => isContent(token) && names.has(token.key),
    );
    const no = [i - 1, i - 2].find(
      (n) => /^(no|without)$/.test(wordAt(tokens, n)) && !tokens.slice(n + 1, i).some(isContent),
    );
    const flag = named.find(({ values }) =>
      values.every((value) => YES.test(value) || /^(no?|false|nej|nein)$/i.test(value)),
    );
    if (flag && !isPartOfPhrase(vocabulary, tokens, i, i)) {
      take(tokens, i);
      filters.push({
        heading: flag.heading,
        label: "yes",
        at: i,
        holds: (row) => YES.test(row[flag.heading] ?? ""),
      });
    } else if (named.length > 0 && no !== undefined) {
      take(tokens, no, i);
      const holds = (row: Details) => named.every(({ heading }) => NONE.test(row[heading] ?? ""));
      filters.push({ heading: named[0].heading, label: "none", at: no, holds });
    }
  }
}
