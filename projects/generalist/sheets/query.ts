// Tables as a model sees them, and its SQL run against them. Errors say what would work.
import { WorkbookError } from "../../../lib/kit/errors.ts";
import { packageFolder } from "../extras/index.ts";
import { runInJail, type Limits } from "../sandbox/jail.ts";
import type { Cell, Column, Table } from "./table.ts";

const LIMITS: Limits = { seconds: 20, megabytes: 512, characters: 100_000 };
const FEW_VALUES = 6;
const MAX_DESCRIPTION = 5000;

export interface Rows {
  columns: string[];
  rows: Cell[][];
}

/** A fault in the query, which another query may avoid. */
export class QueryError extends Error {}

const quoted = (value: Cell): string => `'${String(value).slice(0, 40).replaceAll("'", "''")}'`;

/** A column's values, with those that the question mentions first. */
function valuesOf({ rows }: Table, at: number, question: string): string[] {
  const asked = question.toLowerCase();
  const all = [...new Set(rows.map((row) => String(row[at] ?? "")))].filter(Boolean);
  const named = all.filter((value) => value.length > 2 && asked.includes(value.toLowerCase()));
  return [...new Set([...named, ...all.slice(0, FEW_VALUES + 1)])];
}

/** The model sees names and a few values, never the rows, so a table's length costs nothing. */
export function describeTables(tables: Table[], question = ""): string {
  const describe = (table: Table, shown: number): string => {
    const columns = table.columns.map(({ name, type }, at) => {
      if (type === "number") return `${name} REAL`;
      const values = valuesOf(table, at, question);
      const isCategory =
        type === "text" && values.length <= shown && values.length < table.rows.length;
      const examples = isCategory ? values : values.slice(0, Math.min(shown, 1));
      const listed = [...examples.map(quoted), ...(isCategory ? [] : ["..."])].join(", ");
      return `${name} ${type.toUpperCase()}${shown ? ` (${listed})` : ""}`;
    });
    return `Table ${table.name}: ${columns.join(", ")}`;
  };
  for (const shown of [FEW_VALUES, 1, 0]) {
    const text = tables.map((table) => describe(table, shown)).join("\n");
    if (text.length <= MAX_DESCRIPTION) return text;
  }
  throw new WorkbookError(
    "The spreadsheet has more columns than the model can be told about.",
    "Save a copy with only the sheets and columns that matter.",
  );
}

const LITERAL = /'(?:[^']|'')*'/g;
const NAME = "[\\p{L}\\p{M}\\p{N}_]+";

/** Runs one SELECT, in a copy of the tables that has no files or network to reach. */
export async function runQuery(tables: Table[], sql: string): Promise<Rows> {
  const bare = sql.replace(LITERAL, "''");
  if (!/^\s*(select|with)\b/i.test(sql) || /;\s*\S/.test(bare)) {
    throw new QueryError("Write one SELECT statement.");
  }
  const words = new Set(bare.toLowerCase().match(new RegExp(NAME, "gu")));
  const used = tables.filter(({ name }) => words.has(name));
  if (used.length === 0)
    throw new QueryError(`Select FROM ${tables.map(({ name }) => name).join(" or ")}.`);
  for (const column of used.flatMap(({ columns }) => columns)) refuseDoubt(column, bare, words);
  for (const table of used) refuseUnknownValues(table, used, sql);

  // SQLite takes a misspelt "name" for a string. In backticks it has to be a column.
  const names = new Set(used.flatMap((table) => [table, ...table.columns].map(({ name }) => name)));
  const code = sql.replace(/'(?:[^']|'')*'|(=\s*)?"([^"`]*)"/g, (all, equals, name) =>
    name === undefined || (equals && !names.has(name)) ? all : `${equals ?? ""}\`${name}\``,
  );
  const job = {
    code,
    name: "query",
    tables: used,
    limits: LIMITS,
    engine: await packageFolder("sql"),
  };
  const { output, error } = await runInJail("sql", job);
  if (error?.startsWith("no such column")) {
    const columns = used.flatMap((table) => table.columns.map(({ name }) => name));
    throw new QueryError(`${error}. The columns are ${[...new Set(columns)].join(", ")}.`);
  }
  if (error) throw new QueryError(error);
  const [columns, ...rows] = output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { columns, rows };
}

/** SQLite would add up "about 5" as 0 without a word. Only the file's owner can mend that. */
function refuseDoubt({ name, doubt }: Column, sql: string, words: Set<string>): void {
  if (!doubt || !words.has(name)) return;
  const onlyCounted = new RegExp(`count\\((distinct )?${name}\\)|${name} = ''`, "gi");
  const isCode = doubt.includes("among its numbers");
  const rest = isCode
    ? sql.replace(onlyCounted, "").replace(new RegExp(`^\\s*select ${name} from`, "i"), "")
    : sql;
  if (rest.toLowerCase().match(new RegExp(NAME, "gu"))?.includes(name)) {
    throw new WorkbookError(doubt, "No answer is given from a column that may be misread.");
  }
}

/** A misspelt value is no error to SQL: it counts 0 rows, and 0 looks like an answer. */
function refuseUnknownValues(table: Table, used: Table[], sql: string): void {
  const comparisons = new RegExp(`(${NAME})"?\\s*(?:=|!=|<>)\\s*'((?:[^']|'')*)'`, "gu");
  for (const [, written, literal] of sql.matchAll(comparisons)) {
    const [name, wanted] = [written.toLowerCase(), literal.replaceAll("''", "'").toLowerCase()];
    const at = table.columns.findIndex((column) => column.name === name);
    if (at < 0 || table.columns[at].type === "number") continue;
    const holds = ({ columns, rows }: Table): boolean => {
      const index = columns.findIndex((column) => column.name === name);
      return rows.some((row) => String(row[index]).toLowerCase() === wanted);
    };
    if (used.some(holds)) continue;
    const values = valuesOf(table, at, wanted).slice(0, FEW_VALUES).map(quoted).join(", ");
    throw new QueryError(`No row has ${name} = '${literal}'. Values of ${name} include ${values}.`);
  }
}

const MAX_ROWS = 30;

/** One column comes as a list, and one value as itself. */
export function describeRows({ columns, rows }: Rows): string {
  // Sums of decimals pick up dust in their last digits.
  const show = (cell: Cell) =>
    typeof cell === "number" && !Number.isInteger(cell) ? Number(cell.toPrecision(13)) : cell;
  const lines = rows.slice(0, MAX_ROWS).map((row) => row.map(show).join(" | "));
  if (rows.length > MAX_ROWS) lines.push(`… and ${rows.length - MAX_ROWS} more rows`);
  return columns.length === 1 ? lines.join(", ") : [columns.join(" | "), ...lines].join("\n");
}
