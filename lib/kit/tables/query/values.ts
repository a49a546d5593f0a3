// Any other value of a column: a teacher, a term, a department, a language. The difficulty is that
// "Green", "English" or "History" may as well be the topic.
import type { Details } from "../course.ts";
import { gistOf, isContent, phraseOf, take, wordAt, type Reading, type Token } from "./tokens.ts";
import { isPartOfPhrase, itemsOf, occurs, type Column, type Vocabulary } from "./vocabulary.ts";

const LONGEST_VALUE = 7;
const HONORIFIC = /^(dr|prof|professor|mr|mrs|ms)$/;
const NONE = /^(none|no|nil|false|0|no prerequisites?)?\.?$/i;

/** The place at which the query names the column, beside the words from `from` to `to`. */
function nameNear(
  tokens: Token[],
  from: number,
  to: number,
  { names }: Column,
): number | undefined {
  const places = [from - 1, to + 1, ...(tokens[from - 1]?.isFiller ? [from - 2] : [])];
  return places.find((i) => isContent(tokens[i]) && names.has(tokens[i].key));
}

/** The values that equal these words, or else those that hold them. */
function valuesWith(gist: string[], { values, keys, items, names }: Column): string[] {
  if (!gist.every((key) => keys.has(key)) || gist.every((key) => names.has(key))) return [];
  const phrase = gist.join(" ");
  if (items.has(phrase)) return values.filter((value) => itemsOf(value).includes(phrase));
  return values.filter((value) => gist.every((key) => gistOf(value).includes(key)));
}

/** Whether words that a column holds are meant as its value. */
function isMeant(
  tokens: Token[],
  from: number,
  to: number,
  column: Column,
  vocabulary: Vocabulary,
): boolean {
  const { text, titleText } = vocabulary;
  const run = tokens.slice(from, to + 1);
  const phrase = phraseOf(run);
  const before = tokens[from - 1]?.word ?? "";
  const role = column.role ?? "";
  if (nameNear(tokens, from, to, column) !== undefined)
    return !isPartOfPhrase(titleText, tokens, from, to);
  if (role === "teacher" && (before === "by" || HONORIFIC.test(before))) return true;
  if (column.isProse || /prerequisites|topic|section/.test(role)) return false;
  if (isPartOfPhrase(text, tokens, from, to)) return false;
  if (/^\d/.test(phrase)) return role === "term" && phrase.length >= 4;
  if (/language|place|term/.test(role) && /^(in|at)$/.test(before)) return true;
  if (phrase.length < 3) return role === "time";
  if (!occurs(text, run)) return true;
  // From here on, descriptions have the words too.
  if (role === "teacher" || (role !== "term" && !column.items.has(phrase))) return false;
  const isAlone = tokens.every((token) => run.includes(token) || !isContent(token));
  return !occurs(titleText, run) || (isAlone && /department|type/.test(role));
}

export function readValues({ tokens, filters }: Reading, vocabulary: Vocabulary): void {
  for (let length = LONGEST_VALUE; length > 0; length--) {
    for (let from = 0, to = length - 1; to < tokens.length; from++, to++) {
      const run = tokens.slice(from, to + 1);
      if (!isContent(run[0]) || !isContent(run.at(-1)) || run.some((one) => one.isTaken)) continue;
      const gist = phraseOf(run).split(" ");
      const found = vocabulary.columns.filter(
        (one) => valuesWith(gist, one).length > 0 && isMeant(tokens, from, to, one, vocabulary),
      );
      const column = found.find((one) => nameNear(tokens, from, to, one) !== undefined) ?? found[0];
      if (!column) continue;
      const name = nameNear(tokens, from, to, column);
      if (name !== undefined) take(tokens, name);
      const passing = new Set(valuesWith(gist, column));
      const { heading, role } = column;
      // The file may give only the initial of a first name, and no title.
      let at = from;
      const isFirstName = (token: Token) =>
        isContent(token) &&
        /^\p{Lu}/u.test(token.text) &&
        [...passing].some((value) => new RegExp(`\\b${token.text[0]}\\b`).test(value));
      if (role === "teacher" && isFirstName(tokens[at - 1])) at--;
      if (role === "teacher" && HONORIFIC.test(wordAt(tokens, at - 1))) at--;
      filters.push({
        heading,
        label: take(tokens, at, to),
        at,
        holds: (row) => passing.has(row[heading]),
      });
    }
  }
  // A teacher whom the catalogue does not have.
  for (const at of tokens.keys()) {
    if (!/^(dr|prof|professor)$/.test(wordAt(tokens, at)) || !isContent(tokens[at + 1])) continue;
    filters.push({ heading: "teacher", label: take(tokens, at, at + 1), at, holds: () => false });
  }
}

/** "no prerequisites" */
export function readAbsences({ tokens, filters }: Reading, { columns }: Vocabulary): void {
  for (const at of tokens.keys()) {
    const named = columns.filter(({ names }) => names.has(tokens[at + 1]?.key));
    if (!/^(no|without)$/.test(wordAt(tokens, at)) || named.length === 0) continue;
    take(tokens, at, at + 1);
    const holds = (row: Details) => named.every(({ heading }) => NONE.test(row[heading] ?? ""));
    filters.push({ heading: named[0].heading, label: "none", at, holds });
  }
}
