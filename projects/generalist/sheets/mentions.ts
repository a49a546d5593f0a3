// Which columns and cells the words of a question name. This is called schema linking.
import { stemmer } from "stemmer";
import { MONTHS } from "./dates.ts";
import { valuesOf, type Column, type Table } from "./table.ts";

/** Alone, these are no sign that a question means a cell or a column which holds them. */
export const STOP_WORDS = new Set(
  `a an the of in on at to for from by with as and or not no is are was were be been has have had do
  does did it its this that these those he she his her they their what which who when where how many
  much more less most least than only all any each other same first last next before after total
  number name list listed table chart time times one there s`.split(/\s+/),
);
/** The word after one of these says what is asked for, and not which rows. */
const QUESTION_WORDS = new Set(["which", "what", "many", "a"]);
/** Tables write these as one letter. */
const INITIALS = new Map(
  Object.entries({
    w: ["win", "won"],
    l: ["lose", "loss", "lost"],
    d: ["draw"],
    m: ["male"],
    f: ["female"],
  }),
);
const MAX_CELL_CHARACTERS = 500;
const MAX_RIVALS = 3;

export const wordsOf = (text: string): string[] =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .match(/\d+(?:[.,:/]\d+)+|[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** In the singular or the plural, and as Russia is in "Russian". */
const isAlike = (asked: string, word: string): boolean =>
  asked === word ||
  (asked[0] === word[0] &&
    !/\d/.test(word) &&
    (stemmer(asked) === stemmer(word) ||
      (word.length > 4 && asked.startsWith(word) && asked.length <= word.length + 3)));

const abbreviates = (word: string, asked: string): boolean =>
  INITIALS.get(word)?.some((full) => isAlike(asked, full)) ?? false;

/** "Attended" names `attendance`. */
const namesColumn = (word: string, name: string): boolean =>
  !STOP_WORDS.has(word) &&
  wordsOf(name).some(
    (part) => isAlike(word, part) || (word.length > 5 && part.startsWith(word.slice(0, 6))),
  );

/** Those of the columns that the words name. "Child population" does not also name `population`. */
export function columnsNamed(asked: string[], names: string[]): string[] {
  const hits = names.map((name) => asked.filter((word) => namesColumn(word, name)));
  const isOutdone = (own: string[]) =>
    hits.some((other) => other.length > own.length && own.every((word) => other.includes(word)));
  return names.filter((_, at) => hits[at].length > 0 && !isOutdone(hits[at]));
}

/** The columns that could be what is asked for, as `port` is in "Which port …?". */
export function columnsAskedFor(asked: string[], names: string[]): string[] {
  const at = asked.findIndex((word) => word === "which" || word === "what");
  const end = asked.findIndex((word, place) => place > at && STOP_WORDS.has(word));
  const words = at < 0 ? [] : asked.slice(at + 1, Math.min(at + 3, end < 0 ? Infinity : end));
  const noun = words.find((word) => names.some((name) => namesColumn(word, name)));
  return noun ? names.filter((name) => namesColumn(noun, name)) : [];
}

/** Words of the question, from `start` up to `end`, and the cells of one column that they name. */
export interface Mention {
  start: number;
  end: number;
  column: Column;
  cells: string[];
  /** The words are a whole cell, or a whole item of a list in a cell. */
  isWhole: boolean;
}

function allMentions(table: Table, asked: string[]): Mention[] {
  const found = new Map<string, Mention>();
  const isHeading = asked.map((word) => table.columns.some(({ name }) => namesColumn(word, name)));
  for (const [at, column] of table.columns.entries()) {
    for (const cell of column.type === "text" ? valuesOf(table, at) : []) {
      const text = cell.slice(0, MAX_CELL_CHARACTERS);
      const words = wordsOf(text);
      const add = (start: number, end: number, isWhole: boolean): void => {
        const key = `${at} ${start} ${end} ${isWhole}`;
        if (!found.has(key)) found.set(key, { start, end, column, cells: [], isWhole });
        if (found.get(key)!.cells.at(-1) !== cell) found.get(key)!.cells.push(cell);
      };
      for (let start = 0; start < asked.length; start++) {
        if (/^\w\b(?!\.)/.test(text) && abbreviates(words[0], asked[start]))
          add(start, start + 1, true);
        for (let from = 0; from < words.length; from++) {
          for (
            let size = 1;
            isAlike(asked[start + size - 1] ?? "?", words[from + size - 1] ?? "");
            size++
          ) {
            // "Ann, Bo" lists Ann, but "Not paid" is not "Paid".
            const phrase = words.slice(from, from + size).join(" ");
            const isItem = text
              .split(/, |[;/()]/)
              .some((item) => wordsOf(item).join(" ") === phrase);
            const isTelling = (word: string, offset: number) =>
              !STOP_WORDS.has(word) &&
              (size === words.length ||
                (!isHeading[start + offset] && (isItem || word.length > 2 || size > 1)));
            if (asked.slice(start, start + size).some(isTelling))
              add(start, start + size, isItem || size === words.length);
          }
        }
      }
    }
  }
  return [...found.values()];
}

const weightOf = ({ start, end, isWhole }: Mention, asked: string[]): number =>
  asked.slice(start, end).filter((word) => !STOP_WORDS.has(word)).length + (isWhole ? 0.5 : 0);

/** One word of a longer cell may be there by chance: "Which city?" does not mean Mexico City. */
function isChance(mention: Mention, others: Mention[], table: Table, asked: string[]): boolean {
  if (weightOf(mention, asked) > 1) return false;
  const { start, end, column, cells } = mention;
  const at = table.columns.indexOf(column);
  const rowsOf = (one: Mention) => {
    const picked = new Set(one.cells);
    const place = table.columns.indexOf(one.column);
    return (row: unknown[]) => picked.has(String(row[place]));
  };
  const rows = table.rows.filter(rowsOf(mention));
  const word = asked.slice(start, end).find((one) => !STOP_WORDS.has(one))!;
  return (
    (end - start === 1 && rows.length * 2 > table.rows.length) ||
    QUESTION_WORDS.has(asked[asked.indexOf(word, start) - 1]) ||
    !cells.some((cell) => wordsOf(cell).includes(word)) ||
    others.some(
      (other) =>
        other.isWhole &&
        (other.column === table.columns[at] ? cells.length > 1 : !rows.some(rowsOf(other))),
    )
  );
}

/** Each word belongs to its best mention, or to several if columns match it equally well. */
export function findMentions(table: Table, asked: string[]): Mention[] {
  const weight = (one: Mention) => weightOf(one, asked);
  const length = ({ start, end }: Mention) => end - start;
  const kept: Mention[] = [];
  for (const one of allMentions(table, asked).sort(
    (a, b) => weight(b) - weight(a) || length(b) - length(a),
  )) {
    const rivals = kept.filter(({ start, end }) => start < one.end && one.start < end);
    const isEqual = (rival: Mention) =>
      weight(rival) === weight(one) && rival.column !== one.column;
    if (rivals.length < MAX_RIVALS && rivals.every(isEqual)) kept.push(one);
  }
  return kept.filter((one) => !isChance(one, kept, table, asked)).sort((a, b) => a.start - b.start);
}

/** The names in a question that are in no cell and no heading. A query cannot filter on them. */
export function unknownNames(tables: Table[], question: string): string[] {
  const names = question.match(/(?<=[\p{L}\p{N},] ["“']?)\p{Lu}\p{Ll}{2,}/gu) ?? [];
  if (names.length === 0) return [];
  const texts = tables.flatMap((table) => [
    table.name,
    ...table.columns.flatMap(({ name, type }, at) =>
      type === "text" ? [name, ...valuesOf(table, at)] : type === "date" ? [name, ...MONTHS] : name,
    ),
  ]);
  const words = [...new Set(texts.flatMap(wordsOf))];
  return names.filter((name) => !words.some((word) => isAlike(wordsOf(name)[0], word)));
}
