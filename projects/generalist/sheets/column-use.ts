// SQLite adds "7:30" as 7 and sorts "95K" above "1.2M", with no warning. So each use of a text
// column in a query is checked: as text it is safe, and otherwise it gets its numbers or is refused.
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import type { Column, Table } from "./table.ts";

/** A fault in the query, which another query may avoid. */
export class QueryError extends Error {}

type Use = "text" | "pattern" | "order" | "arithmetic";

const TOKEN = /'(?:[^']|'')*'|["`][^"`]*["`]|[\p{L}\p{M}\p{N}_]+|[<>!=]=|<>|\|\||\s+|./gsu;
const CLAUSES = /^(select|from|where|group|having|order|limit|on|using|partition)$/;
const TEXT_FUNCTIONS = /^(count|length|lower|upper|trim|group_concat|instr|using)$/;
const NOT_FUNCTIONS = /^(|select|from|join|where|and|or|not|in|on|by|as|over|exists|when|\W+)$/;

/** The name under which a query finds a text column's numbers. No heading can give this name. */
const numbersName = (column: string): string => `${column}__number`;

/** The table as SQLite gets it, with one more column for each text column that has numbers. */
export function withNumberColumns({ name, columns, rows }: Table): Table {
  const twins = columns.filter(({ quantities }) => quantities);
  return {
    name,
    columns: [
      ...columns.map((column) => ({ name: column.name, type: column.type })),
      ...twins.map((column) => ({ name: numbersName(column.name), type: "number" as const })),
    ],
    rows: rows.map((row, at) => [...row, ...twins.map(({ quantities }) => quantities!.values[at])]),
  };
}

interface Scope {
  /** The function whose brackets these are, if any. */
  call: string;
  clause: string;
}

function useOf(before: string, [next = "", second = ""]: string[], scopes: Scope[]): Use {
  const start = scopes.findLastIndex(({ clause }) => clause);
  const calls = scopes.slice(start + 1).map(({ call }) => call);
  const operator = next === "not" ? second : next;
  if (/^(=|==|!=|<>)$/.test(next) && /^[\d-]/.test(second)) return "order";
  if (/^(like|glob)$/.test(operator)) return "pattern";
  if (/^(=|==|!=|<>|in|is)$/.test(operator) || TEXT_FUNCTIONS.test(calls.at(-1) ?? ""))
    return "text";
  const isArithmetic = [before, next].some((token) => /^[-+*/%]$/.test(token));
  if (isArithmetic || calls.some((call) => !/^(|min|max)$/.test(call))) return "arithmetic";
  const isCompared = [before, operator].some((token) => /^([<>]=?|between)$/.test(token));
  if (isCompared || calls.some(Boolean) || scopes[start]?.clause === "order") return "order";
  return "text";
}

/** Whether the alphabet sorts these as their numbers would: INV-007, or 2024-03. */
function sortsAsText(values: string[]): boolean {
  const masks = new Set(values.map((value) => value.replace(/\d/g, "0")));
  const [mask] = masks;
  if (masks.size === 1 && /^\D*(0+\D*$|0000)/.test(mask)) return true;
  return (
    values.filter((value) => /^(\P{L}|\p{Lu}{3} ?)*\d/u.test(value)).length * 2 <= values.length
  );
}

/** Whether this use needs the column's numbers. It throws if the use cannot be trusted. */
function needsNumbers(table: Table, column: Column, use: Use): boolean {
  const { name, doubt, quantities, isUnreadable } = column;
  const refuse = (problem: string): never => {
    throw new WorkbookError(problem, "No answer is given from a column that may be misread.");
  };
  if (isUnreadable) refuse(doubt!);
  if (use === "text" || (use === "pattern" && !doubt)) return false;
  if (quantities && use !== "pattern" && (use === "order" || !quantities.skipsWords)) return true;
  if (doubt) refuse(doubt);
  const at = table.columns.indexOf(column);
  const values = table.rows.flatMap((row) => (row[at] === null ? [] : String(row[at])));
  if (use === "order" && sortsAsText(values)) return false;
  const examples = [...new Set(values)].slice(0, 3).map((value) => `"${value.slice(0, 20)}"`);
  if (!values.some((value) => /\d/.test(value)))
    throw new QueryError(`${name} holds words, such as ${examples[0]}, and no numbers.`);
  return refuse(
    `The column ${name} has text such as ${examples.join(", ")}, which cannot be added or sorted. Write plain numbers, in one unit.`,
  );
}

/** ORDER BY 2 sorts by a column without naming it. */
function withNamedOrder(sql: string): string {
  const selected = /^\s*select (?:distinct )?([^()]*?) from /is.exec(sql)?.[1].split(",") ?? [];
  return sql.replace(/(?<=order by )\d+\b/i, (place) => {
    const name = selected[Number(place) - 1]?.trim() ?? "";
    return /^[\p{L}\p{N}_.]+$/u.test(name) ? name : place;
  });
}

/** The query, with numbers in place of text wherever it calculates, and what that assumes. */
export function checkColumnUse(tables: Table[], sql: string): { sql: string; assumed: string[] } {
  const tokens = withNamedOrder(sql).match(TOKEN) ?? [];
  const places = tokens.flatMap((token, at) => (token.trim() ? at : []));
  const words = places.map((at) => tokens[at].toLowerCase().replace(/^["`]|["`]$/g, ""));
  const scopes: Scope[] = [{ call: "", clause: "" }];
  const assumed = new Set<string>();
  /** Other names for text columns, which AS has given. */
  const aliases = new Map(
    words.flatMap((word, at) => (word === "as" ? [[words[at + 1], words[at - 1]]] : [])),
  );
  words.forEach((word, at) => {
    const before = words[at - (words[at - 1] === "." ? 3 : 1)] ?? "";
    if (word === "(") scopes.push({ call: NOT_FUNCTIONS.test(before) ? "" : before, clause: "" });
    else if (word === ")" && scopes.length > 1) scopes.pop();
    else if (CLAUSES.test(word)) scopes.at(-1)!.clause = word;
    if (before === "as" || /^[(.]$/.test(words[at + 1] ?? "")) return;
    for (const table of tables) {
      const name = aliases.get(word) ?? word;
      const column = table.columns.find((one) => one.name === name && one.type === "text");
      const isOtherTable =
        words[at - 1] === "." && tables.some((one) => one !== table && one.name === words[at - 2]);
      if (!column || isOtherTable || scopes.at(-1)!.clause === "from") continue;
      if (!needsNumbers(table, column, useOf(before, words.slice(at + 1, at + 3), scopes)))
        continue;
      tokens[places[at]] = numbersName(name);
      for (const note of column.quantities!.assumed) assumed.add(`${table.name}: ${note}`);
    }
  });
  return { sql: tokens.join(""), assumed: [...assumed] };
}
