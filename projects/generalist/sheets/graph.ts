// The spreadsheet subgraph: inspect, write a query, run it, read the error, try again.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { END, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { z } from "zod";
import { askForJson } from "../ask.ts";
import { filtersFor, type Filter } from "./filters.ts";
import { Form, formsFor, sqlFor } from "./form.ts";
import { unknownNames } from "./mentions.ts";
import { describeColumns, EXAMPLES, INSTRUCTION } from "./prompt.ts";
import { describeRows, fitDescription, QueryError, runQuery } from "./query.ts";
import type { Table } from "./table.ts";

const MAX_QUERIES = 3;

const SQL_WORDS = `SELECT DISTINCT FROM JOIN ON WHERE AND OR NOT IN IS NULL LIKE BETWEEN GROUP BY
  HAVING ORDER ASC DESC LIMIT UNION ALL CASE WHEN THEN ELSE END`.split(/\s+/);
const SQL_FUNCTIONS = "COUNT SUM AVG MIN MAX ROUND ABS LENGTH strftime julianday".split(" ");

/** SQL in which every word is a keyword or a real name. Ollama lets the model write nothing else. */
export function patternFor(tables: Table[]): string {
  const names = tables.flatMap((table) => [table, ...table.columns].map(({ name }) => name));
  const word = `(${[...SQL_WORDS, ...SQL_FUNCTIONS, ...new Set(names)].join("|")}|[0-9]+|'[^'"\\\\]*')`;
  return `^SELECT [(]?${word}([ (),.*/+<>=!-]+${word})*[)]*$`;
}

export const SheetState = new StateSchema({
  question: z.string(),
  description: z.string().default(""),
  /** For each table, the conditions that the question could mean. */
  filters: z.custom<Filter[][]>().default([]),
  form: Form.optional(),
  sql: z.string().default(""),
  /** One for each query that failed: the query, and what was wrong with it. */
  errors: z.array(z.string()).default([]),
  result: z.string().optional(),
  /** The result, if it is one value or one list. */
  value: z.string().optional(),
  assumed: z.array(z.string()).default([]),
});
type State = typeof SheetState.State;

export function buildSheetGraph(model: BaseChatModel, tables: Table[]) {
  function inspect({ question }: State) {
    const columns = fitDescription([true, false], (withSamples) =>
      tables.map((table) => describeColumns(table, withSamples)),
    );
    const filters = tables.map((table) => filtersFor(table, question));
    return { filters, description: columns };
  }

  async function write({ question, description, filters, errors }: State) {
    const forms = tables.flatMap((table, at) =>
      formsFor(table, question, filters[at]).map((form) =>
        tables.length > 1 ? { ...form, table: { const: table.name } } : form,
      ),
    );
    // Shown its failed query, a small model copies it. So it is shown only what was wrong.
    const faults = errors.map((error) => error.slice(error.lastIndexOf("\nError: ") + 1));
    const reply = await askForJson(model, {
      instruction: INSTRUCTION,
      examples: EXAMPLES,
      message: [description, ...faults, `Question: ${question}`].join("\n"),
      // What no form can say, such as a join, the model may write in SQL.
      shapes: [...forms, { sql: { type: "string", pattern: patternFor(tables) } }],
    });
    const { data: form } = Form.safeParse(reply);
    if (!form) return { form, sql: String(reply.sql ?? "") };
    const at = Math.max(
      0,
      tables.findIndex(({ name }) => name === form.table),
    );
    return { form, sql: sqlFor(form, tables[at], filters[at]) };
  }

  async function run({ question, sql, errors }: State) {
    try {
      const found = await runQuery(tables, sql);
      if (found.rows.flat().every((cell) => cell === null))
        throw new QueryError("It found no rows.");
      const result = describeRows(found);
      return {
        result,
        assumed: [
          ...(found.assumed ?? []),
          ...unknownNames(tables, question).map(
            (name) => `No cell has "${name}", so the query ignores that word.`,
          ),
        ],
        value: found.columns.length === 1 && !result.includes("…") ? result : undefined,
      };
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
      return { errors: [...errors, `Wrong: ${sql}\nError: ${error.message}`] };
    }
  }

  function next({ result, errors }: State): "write" | typeof END {
    const isStuck = errors.length >= MAX_QUERIES || new Set(errors).size < errors.length;
    return result !== undefined || isStuck ? END : "write";
  }

  return new StateGraph(SheetState)
    .addNode("inspect", inspect)
    .addNode("write", write)
    .addNode("run", run)
    .addEdge(START, "inspect")
    .addEdge("inspect", "write")
    .addEdge("write", "run")
    .addConditionalEdges("run", next, ["write", END])
    .compile();
}
