// The conditions that a question could mean, from the cells, dates and numbers that it names. So no
// query filters on a value that is misspelt or made up.
import { COUNTS } from "../answer.ts";
import { MONTHS, readDay } from "./dates.ts";
import { columnsNamed, findMentions, STOP_WORDS, wordsOf, type Mention } from "./mentions.ts";
import { powerOf, readQuantity } from "./quantities.ts";
import { holdsYears, numbersOf, valuesOf, type Table } from "./table.ts";

export interface Filter {
  /** The words of the question that it stands for. Those words get one filter at most. */
  phrase: string;
  /** As the model writes it. */
  label: string;
  column: string;
  sign: string;
  sql: string;
  /** It holds unless the model chooses another reading of the phrase. */
  isDefault: boolean;
}

const MAX_NUMBERS = 4;
const FEW_VALUES = 6;
const COMPARISONS = [">", "<", ">=", "<="];
/** Only with one of these is the model offered "!=". Otherwise a small one picks it at random. */
const NEGATION =
  /\b(not|no|non|never|other|another|else|except|besides?|without|apart|aside|outside|exclud\w+)\b|n['’]t\b/i;
/** The same holds for "<" and ">" on a date or a year. */
const RANGE =
  /\b(before|after|since|until|till|between|from|through|by|to|than|prior|pre|post|later|earlier|onwards?|over|under|above|below|least|most)\b/i;

const literal = (value: string): string => `'${value.replaceAll("'", "''")}'`;

function equalOrNot(phrase: string, column: string, sql: string, isDefault: boolean): Filter[] {
  const filter = { phrase, column, label: `${column} = ${phrase}`, sign: "=", sql, isDefault };
  const opposite = { label: `${column} != ${phrase}`, sign: "!=", sql: `(${sql}) IS NOT TRUE` };
  return [filter, { ...filter, ...opposite, isDefault: false }];
}

const comparisons = (
  phrase: string,
  column: string,
  left: string,
  right: string | number,
): Filter[] =>
  COMPARISONS.map((sign) => ({
    phrase,
    column,
    sign,
    label: `${column} ${sign} ${phrase}`,
    sql: `${left} ${sign} ${right}`,
    isDefault: false,
  }));

function sqlOfCells(table: Table, { column, cells }: Mention, phrase: string): string {
  if (cells.length === 1) return `${column.name} = ${literal(cells[0])}`;
  // LIKE is easier to read than a long list, where it finds the same cells.
  const values = column.doubt ? [] : valuesOf(table, table.columns.indexOf(column));
  const like = values.filter((cell) => cell.toLowerCase().includes(phrase));
  return like.join("\n") === cells.join("\n") && /^[ -~]+$/.test(phrase)
    ? `${column.name} LIKE ${literal(`%${phrase}%`)}`
    : `${column.name} IN (${cells.map(literal).join(", ")})`;
}

/** The days, months and years that a question names, as the starts of dates: 2024-04 for April. */
function periodsIn(asked: string[], dates: string[], taken: Set<number>): Map<string, string[]> {
  const periods = new Map<string, string[]>();
  const years = asked.filter((word) => /^(1[5-9]|20)\d\d$/.test(word));
  const allYears = [...new Set(dates.map((date) => date.slice(0, 4)))];
  const isDay = (word = "") => /^\d\d?(st|nd|rd|th)?$/.test(word);
  for (const [at, word] of asked.entries()) {
    const iso = /^\d{4}-\d\d-\d\d$/.exec(asked.slice(at, at + 3).join("-"))?.[0];
    const { dmy, mdy } = readDay(iso ?? word) ?? {};
    const month = MONTHS.findIndex((one) => one === word || one.slice(0, 3) === word) + 1;
    if (dmy ?? mdy) {
      const held = [dmy, mdy].find((day) => day && dates.some((date) => date.startsWith(day)));
      periods.set(iso ?? word, [held ?? dmy ?? mdy!]);
      for (const offset of iso ? [0, 1, 2] : [0]) taken.add(at + offset);
    } else if (month > 0) {
      const place = [at + 1, at - 1, at - 2].find(
        (near) => isDay(asked[near]) && (near > at - 2 || asked[at - 1] === "of"),
      );
      const day = place === undefined ? [] : [parseInt(asked[place])];
      const ending = [month, ...day].map((part) => `-${String(part).padStart(2, "0")}`).join("");
      const year = asked.slice(at).find((one) => years.includes(one)) ?? years[0];
      const starts = (year ? [year] : allYears).map((one) => one + ending);
      periods.set([word, ...day, ...(years.length > 1 ? [year] : [])].join(" "), starts);
      taken.add(at).add(place ?? at);
    }
  }
  if (periods.size === 0) for (const year of years) periods.set(year, [year]);
  return periods;
}

function dateFilters(table: Table, asked: string[], taken: Set<number>): Filter[] {
  const names = table.columns.flatMap(({ name, type, isUnreadable }) =>
    type === "date" || isUnreadable ? name : [],
  );
  const meant = columnsNamed(asked, names)[0] ?? names[0];
  return table.columns.flatMap(({ name }, at) => {
    if (!names.includes(name)) return [];
    const dates = valuesOf(table, at);
    return [...periodsIn(asked, dates, taken)].flatMap(([phrase, all]) => {
      const held = all.filter((start) => dates.some((date) => date.startsWith(start)));
      const starts = held.length > 0 ? held : all.slice(0, 1);
      if (starts.length === 0 || dates.every((date) => date.startsWith(starts[0]))) return [];
      const sql = starts.map((start) => `${name} LIKE '${start}%'`).join(" OR ");
      return [
        ...equalOrNot(phrase, name, starts.length > 1 ? `(${sql})` : sql, name === meant),
        ...comparisons(phrase, name, `substr(${name}, 1, ${starts[0].length})`, `'${starts[0]}'`),
      ];
    });
  });
}

function numberFilters(table: Table, asked: string[], phrase: string, value: number): Filter[] {
  const isYear = /^\d{4}$/.test(phrase) && holdsYears([value]);
  const columns = table.columns.flatMap(({ name, doubt, unit }, at) => {
    const numbers = numbersOf(table, at);
    if (numbers.length === 0 && !doubt) return [];
    // A share is stored as a fraction, so "over 15" means 0.15.
    const stored = unit === "%" && Math.abs(value) >= 1 ? value / 100 : value;
    const isInRange = numbers.some((one) => one <= stored) && numbers.some((one) => one >= stored);
    const hasYears = numbers.length > 0 && holdsYears(numbers);
    return [
      { name, stored, isInRange, hasYears: hasYears && isYear, isHeld: numbers.includes(stored) },
    ];
  });
  const named = columnsNamed(
    asked,
    columns.map(({ name }) => name),
  );
  const likely = [
    [
      ...columns.filter(({ hasYears }) => hasYears),
      ...columns.filter(({ name, isInRange }) => isInRange && named.includes(name)),
    ],
    columns.filter(({ name, isInRange }) => isInRange || (!isYear && named.includes(name))),
    isYear ? [] : columns,
  ].find(({ length }) => length > 0);
  return (likely ?? []).flatMap(({ name, stored, isHeld, hasYears }, at) => {
    const isMeant = hasYears || named.includes(name);
    const equal = equalOrNot(
      phrase,
      name,
      `${name} = ${stored}`,
      at === 0 && isMeant && (isHeld || hasYears),
    );
    return [...(isHeld || isMeant ? equal : []), ...comparisons(phrase, name, name, stored)];
  });
}

function numbersIn(question: string): { phrase: string; value: number }[] {
  const pattern = /((?<![\w.])-)?\b\d(?:[\d,.:]*\d)?(?:[kKM]\b| (?:thousand|[mb]illion))?/g;
  return [...question.matchAll(pattern)].flatMap(([phrase]) => {
    const quantity = readQuantity(phrase);
    const value = quantity?.amount.point ?? quantity?.amount.comma;
    return value === undefined ? [] : [{ phrase, value: value * 10 ** powerOf(quantity!) }];
  });
}

function cellFilters(table: Table, asked: string[], taken: Set<number>): Filter[] {
  const mentions = findMentions(table, asked).filter(({ start, end, isWhole, column }) => {
    const words = asked.slice(start, end).filter((word) => !STOP_WORDS.has(word));
    if (asked.slice(start, end).every((_, offset) => taken.has(start + offset))) return false;
    if (!words.every((word) => /^[\d.,:]+$/.test(word))) return true;
    // A number inside a longer cell is there by chance, unless it is a year.
    return !column.quantities && (isWhole || words.some((word) => /^\d{4}$/.test(word)));
  });
  return mentions.flatMap((mention) => {
    const { start, end, column, cells } = mention;
    const rivals = mentions.filter((other) => other.start < end && start < other.end);
    const names = rivals.map((rival) => rival.column.name);
    const phrase = asked.slice(rivals[0].start, rivals[0].end).join(" ");
    if (/\p{L}/u.test(phrase)) for (let at = start; at < end; at++) taken.add(at);
    const at = table.columns.indexOf(column);
    const picked = new Set(cells);
    if (table.rows.every((row) => picked.has(String(row[at])))) return [];
    const named = columnsNamed(asked, names);
    if (named.length > 0 && !named.includes(column.name)) return [];
    const sql = sqlOfCells(table, mention, phrase);
    return equalOrNot(phrase, column.name, sql, column.name === (named[0] ?? names[0]));
  });
}

/** "Not counting drinks" names no cell, so the model is offered each value of each category. */
function categoryFilters(table: Table): Filter[] {
  return table.columns.flatMap(({ name, type }, at) => {
    const values = type === "text" ? valuesOf(table, at) : [];
    if (values.length > Math.min(FEW_VALUES, table.rows.length / 2)) return [];
    return values.flatMap((value) =>
      equalOrNot(wordsOf(value).slice(0, 6).join(" "), name, `${name} = ${literal(value)}`, false),
    );
  });
}

/** "More than ten" is a limit, but "which two players" is not. */
const withDigits = (question: string): string =>
  question.replace(/(?<=\b(?:than|at least|at most|over|under|exactly) )[a-z]+/gi, (word) =>
    COUNTS.includes(word) ? String(COUNTS.indexOf(word)) : word,
  );

export function filtersFor(table: Table, written: string): Filter[] {
  const question = withDigits(written);
  const asked = wordsOf(question);
  /** The places of the words that already have a meaning. */
  const taken = new Set<number>();
  const filters = [...dateFilters(table, asked, taken), ...cellFilters(table, asked, taken)];
  const headings = table.columns.flatMap(({ name }) => wordsOf(name));
  const free = asked.filter(
    (word, at) => !taken.has(at) && !(word.length === 4 && headings.includes(word)),
  );
  const numbers = numbersIn(question).filter(({ phrase }) =>
    free.some((word) => word.startsWith(wordsOf(phrase)[0])),
  );
  for (const { phrase, value } of numbers.slice(0, MAX_NUMBERS)) {
    filters.push(...numberFilters(table, asked, phrase, value));
  }
  const isNegated = NEGATION.test(
    asked
      .filter((_, at) => !taken.has(at))
      .join(" ")
      .replace(/n t\b/g, "n't"),
  );
  if (isNegated && filters.length === 0) filters.push(...categoryFilters(table));
  const isPeriod = ({ sql, phrase }: Filter) =>
    sql.startsWith("substr(") || holdsYears([Number(phrase)]);
  const isOffered = (one: Filter) =>
    one.sign === "=" || (one.sign === "!=" ? isNegated : !isPeriod(one) || RANGE.test(question));
  return filters.filter(
    (filter, at) =>
      isOffered(filter) && filters.findIndex(({ label }) => label === filter.label) === at,
  );
}

/** Those that the model is asked about: every reading of each phrase that is not settled. */
export const openFilters = (filters: Filter[]): Filter[] =>
  filters.filter(({ phrase }) => filters.some((one) => one.phrase === phrase && !one.isDefault));

/** For each phrase, the reading that the model chose, or else its default. */
export function chosenFilters(filters: Filter[], labels: string[]): Filter[] {
  const phrases = [...new Set(filters.map(({ phrase }) => phrase))];
  const chosen = labels.flatMap((label) => filters.find((one) => one.label === label) ?? []);
  const preferred = [...chosen, ...filters.filter(({ isDefault }) => isDefault)];
  return phrases.flatMap((phrase) => preferred.find((one) => one.phrase === phrase) ?? []);
}
