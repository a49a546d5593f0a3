// A small model writes poor SQL, but it can fill in a form: what to find, in which column, for which
// rows. This file says which forms are allowed for a table, and turns a filled one into SQL.
import { z } from "zod";
import { chosenFilters, openFilters, type Filter } from "./filters.ts";
import { columnsAskedFor, columnsNamed, STOP_WORDS, wordsOf } from "./mentions.ts";
import { holdsYears, numbersOf, valuesOf, type Table } from "./table.ts";

export const Form = z.object({
  table: z.string().optional(),
  find: z.string(),
  column: z.string().default("rows"),
  by: z.string().default("rows"),
  where: z.array(z.string()).default([]),
});
export type Form = z.infer<typeof Form>;

const MAX_FILTERS = 3;

/** Numbers that can be added up, or text that looks like them, which `runQuery` reads or refuses. */
function isMeasure(table: Table, name: string): boolean {
  const at = table.columns.findIndex((column) => column.name === name);
  if (at < 0 || table.columns[at].type === "date") return false;
  const numbers = numbersOf(table, at);
  const values = valuesOf(table, at);
  if (values.some((value) => /^\d+(st|nd|rd|th)\b/.test(value))) return false;
  // Rents may look like years, and scores like row numbers, so the name and the place count too.
  const isYears = holdsYears(numbers) && /year|season|date/.test(name);
  const isRunning = at === 0 && numbers.every((one, row) => one === row + 1);
  if (numbers.length > 0) return !isYears && !isRunning;
  const amounts = values.filter(
    (value) => /^(\P{L}*\d|#)/u.test(value) && !/^(1[5-9]|20)\d\d(\D|$)/.test(value),
  );
  return amounts.length * 2 > values.length;
}

const repeats = (table: Table, at: number): boolean =>
  valuesOf(table, at).length < table.rows.filter((row) => row[at] !== null).length;

const firstFilled = (...lists: string[][]): string[] =>
  lists.find(({ length }) => length > 0) ?? [];

/**
 * For each form that is allowed, the schema of each of its fields. Where the question names a column
 * that suits a field, the others are not offered for it.
 */
export function formsFor(
  table: Table,
  question: string,
  filters: Filter[],
): Record<string, object>[] {
  const asked = wordsOf(question);
  const names = table.columns.map(({ name }) => name);
  const measures = names.filter((name) => isMeasure(table, name));
  const labels = table.columns.flatMap(({ name, type, quantities }, at) =>
    (type === "number" ? holdsYears(numbersOf(table, at)) : !quantities || !measures.includes(name))
      ? name
      : [],
  );
  const ordered = table.columns.flatMap(({ name, type, quantities, doubt }) =>
    type !== "text" || quantities || doubt || measures.includes(name) ? name : [],
  );
  const repeating = names.filter((_, at) => repeats(table, at));
  const open = openFilters(filters);
  const given = filters.filter(({ isDefault }) => isDefault);
  const subject = columnsAskedFor(asked, names);

  /** A column that is named only to be compared with a number may not be the one that is meant. */
  function named(among: string[]): string[] {
    const found = columnsNamed(asked, among);
    return found.every((name) => filters.some(({ column }) => column === name)) ? [] : found;
  }
  // "Total" names a column of that name only if no other word names one.
  const likely = (among: string[]) =>
    firstFilled(
      named(among),
      among.filter((name) => asked.includes(name) && STOP_WORDS.has(name)),
      among,
    );
  // "Who …?" and "Which port …?" are not answered by a sum.
  const wantsName =
    subject.length > 0
      ? subject.every((name) => labels.includes(name) && !measures.includes(name)) &&
        !asked.includes("how")
      : /^(who|which)$/.test(asked[0]);
  const showable = wantsName ? labels : asked.includes("how") ? [] : [...named(names), ...labels];
  const shown = firstFilled(subject, [...new Set(showable)], names);
  // Nobody asks for the value that they have just given.
  const isGiven = (name: string) => {
    const own = filters.filter(({ column, sign }) => column === name && /^!?=$/.test(sign));
    return own.length === 1 && own[0].isDefault && / = |-\d\d-\d\d%'$/.test(own[0].sql);
  };
  const unknown = names.filter((name) => !isGiven(name));
  const mayBeAsked = (name: string) => !isGiven(name) || open.some(({ column }) => column === name);
  const notSubject = (among: string[]) =>
    firstFilled(
      among.filter((name) => !subject.includes(name)),
      among,
    );

  function form(find: string[], fields: Record<string, string[]>, isPossible = true) {
    if (!isPossible || Object.values(fields).some(({ length }) => length === 0)) return [];
    const choices = Object.entries(fields).map(([field, values]) => [field, { enum: values }]);
    const items = { enum: open.map(({ label }) => label) };
    const maxItems = Math.min(MAX_FILTERS, new Set(open.map(({ phrase }) => phrase)).size);
    const where = open.length > 0 && { where: { type: "array", items, maxItems } };
    return [{ find: { enum: find }, ...Object.fromEntries(choices), ...where }];
  }
  const numberForms = [
    ...form(["count"], { column: ["rows", ...columnsNamed(asked, measures)] }),
    ...form(["sum"], { column: ["rows", ...likely(measures)] }),
    ...form(["count different"], { column: likely(repeating) }),
    ...form(["average"], { column: likely(measures) }),
    ...form(["difference"], {
      column: [...(given.length > 1 ? ["rows"] : []), ...likely(ordered)],
    }),
  ];
  const hasRow = filters.length > 0;
  const neighbour = firstFilled(
    subject,
    [...new Set([...given.map(({ column }) => column), ...named(names)])],
    names,
  );
  return [
    ...form(["value"], {
      column: firstFilled(
        subject.filter(mayBeAsked),
        unknown.filter((name) => wantsName && labels.includes(name)),
        wantsName ? labels : [],
        unknown,
        names,
      ),
    }),
    ...(wantsName ? [] : numberForms),
    ...form(["highest", "lowest", "most", "least"], {
      column: shown,
      by: likely(notSubject(ordered)),
    }),
    ...form(
      ["most", "least"],
      { column: shown.filter((name) => repeating.includes(name)), by: ["rows"] },
      named(notSubject(measures)).length === 0,
    ),
    ...form(["first", "last"], { column: shown }),
    ...form(["after", "before"], { column: neighbour }, hasRow),
    ...form(["same"], { column: neighbour, by: likely(notSubject(repeating)) }, hasRow),
    ...form(["yes or no"], {}, hasRow && !wantsName),
  ];
}

/** Values of one column are alternatives. All other filters must hold together. */
function conditionsOf(filters: Filter[]): string[] {
  const groups = new Map<string, string[]>();
  for (const { sign, column, label, sql } of filters) {
    const key = sign === "=" ? column : label;
    groups.set(key, [...(groups.get(key) ?? []), sql]);
  }
  return [...groups.values()].map((all) => (all.length > 1 ? `(${all.join(" OR ")})` : all[0]));
}

export function sqlFor({ find, column, by, where }: Form, table: Table, offered: Filter[]): string {
  const filters = chosenFilters(offered, where);
  const from = (chosen: Filter[], ...more: string[]): string => {
    const conditions = [...conditionsOf(chosen), ...more];
    return `FROM ${table.name}${conditions.length > 0 ? ` WHERE ${conditions.join(" AND ")}` : ""}`;
  };
  const rows = from(filters);
  const total = (name: string) => (isMeasure(table, name) ? `SUM(${name})` : "COUNT(*)");
  const isDate = table.columns.some(({ name, type }) => name === column && type === "date");
  const isUp = ["highest", "most", "last", "after"].includes(find);
  const [order, extreme, sign] = isUp ? ["DESC", "MAX", ">"] : ["ASC", "MIN", "<"];

  switch (find) {
    case "count": {
      // "How many parcels weigh over 5 kg?" counts the parcels, and does not add their weights.
      const isFiltered = filters.some((filter) => filter.column === column);
      return `SELECT ${isFiltered ? "COUNT(*)" : total(column)} ${rows}`;
    }
    case "sum":
      return `SELECT ${total(column)} ${rows}`;
    case "count different":
      return `SELECT COUNT(DISTINCT ${column}) ${rows}`;
    case "average":
      return `SELECT AVG(${column}) ${rows}`;
    case "difference": {
      const pair = filters.filter(
        (one) =>
          one.sign === "=" &&
          filters.some(
            (other) => other !== one && other.sign === "=" && other.column === one.column,
          ),
      );
      const value = isDate ? `julianday(${column})` : column;
      if (pair.length < 2) return `SELECT MAX(${value}) - MIN(${value}) ${rows}`;
      const shared = filters.filter((one) => !pair.includes(one));
      const part = column === "rows" || isMeasure(table, column) ? total(column) : `MAX(${value})`;
      const [one, other] = pair.map((filter) => `(SELECT ${part} ${from([filter, ...shared])})`);
      return `SELECT ABS(${one} - ${other})`;
    }
    case "most":
    case "least": {
      const at = table.columns.findIndex(({ name }) => name === column);
      const isGrouped =
        by === "rows" || (by !== column && isMeasure(table, by) && repeats(table, at));
      if (!isGrouped)
        return sqlFor({ find: isUp ? "highest" : "lowest", column, by, where }, table, offered);
      const groups = `${from(filters, `${column} IS NOT NULL`)} GROUP BY ${column}`;
      const best = `SELECT ${total(by)} ${groups} ORDER BY ${total(by)} ${order} NULLS LAST LIMIT 1`;
      return `SELECT ${column} ${groups} HAVING ${total(by)} = (${best})`;
    }
    // With no LIMIT, so that a tie gives every winner.
    case "highest":
    case "lowest":
      return `SELECT DISTINCT ${column} ${from(filters, `${by} ${sign}= (SELECT ${extreme}(${by}) ${rows})`)}`;
    case "first":
    case "last":
      return `SELECT ${column} ${rows} ORDER BY rowid ${order} LIMIT 1`;
    case "after":
    case "before":
      return `SELECT ${column} FROM ${table.name} WHERE rowid = (SELECT ${extreme}(rowid) ${rows}) ${isUp ? "+" : "-"} 1`;
    case "same":
      return `SELECT DISTINCT ${column} ${from([], `${by} IN (SELECT ${by} ${rows})`, `rowid NOT IN (SELECT rowid ${rows})`)}`;
    case "yes or no":
      return `SELECT CASE WHEN COUNT(*) > 0 THEN 'yes' ELSE 'no' END ${rows}`;
    default:
      return `SELECT DISTINCT ${column} ${rows}`;
  }
}
