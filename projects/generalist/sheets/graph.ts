// The spreadsheet subgraph: inspect, write a query, run it, read the error, try again.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { END, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { z } from "zod";
import { askFor, type Example } from "../ask.ts";
import { describeRows, describeTables, QueryError, runQuery } from "./query.ts";
import type { Table } from "./table.ts";

const MAX_QUERIES = 3;

const INSTRUCTION =
  "Write one SQLite query whose result is the answer to the question. Dates are YYYY-MM-DD.";

const EXAMPLES: Example[] = [
  [
    "Table trips: day DATE, driver TEXT, van TEXT ('Red', ...), km REAL, fuel REAL\nQuestion: How many km did the red van go?",
    { sql: "SELECT SUM(km) FROM trips WHERE van = 'Red'" },
  ],
  [
    "Question: Which driver used the most fuel in all?",
    { sql: "SELECT driver FROM trips GROUP BY driver ORDER BY SUM(fuel) DESC LIMIT 1" },
  ],
  [
    "Question: How many trips were there in June 2019?",
    { sql: "SELECT COUNT(*) FROM trips WHERE day LIKE '2019-06%'" },
  ],
  [
    "Question: Of the trips over 50 km, who drove the one with the least fuel?",
    { sql: "SELECT driver FROM trips WHERE km > 50 ORDER BY fuel ASC LIMIT 1" },
  ],
];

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
  const inspect = ({ question }: State) => ({ description: describeTables(tables, question) });

  async function write({ question, description, errors }: State) {
    // The first try may use all of SQL. A model that has slipped is held to the real names.
    const pattern = errors.length > 0 ? patternFor(tables) : undefined;
    // Shown its failed query, a small model copies it. So it is shown only what was wrong.
    const faults = errors.map((error) => error.slice(error.lastIndexOf("\nError: ") + 1));
    const { sql = "" } = await askFor(model, {
      instruction: INSTRUCTION,
      examples: EXAMPLES,
      message: [description, ...faults, `Question: ${question}`].join("\n"),
      shapes: [{ sql: { type: "string", pattern } }],
    });
    return { sql };
  }

  async function run({ sql, errors }: State) {
    try {
      const found = await runQuery(tables, sql);
      if (found.rows.flat().every((cell) => cell === null))
        throw new QueryError("It found no rows.");
      const result = describeRows(found);
      return {
        result,
        assumed: found.assumed ?? [],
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
