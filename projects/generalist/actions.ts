// The tools and subgraphs that the model can choose, each with the examples that teach it.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { evaluate } from "../../lib/kit/arithmetic/evaluate.ts";
import { messageOf } from "../../lib/kit/system/errors.ts";
import { isQuoted } from "./answer.ts";
import { withResults } from "./ask.ts";
import type { Action, Outcome } from "./planner.ts";
import { describeRun, runJavaScript, type Report } from "./sandbox/index.ts";
import { buildSearchGraph } from "./search/graph.ts";
import type { Source } from "./search/sources.ts";
import { buildSheetGraph } from "./sheets/graph.ts";
import type { Spreadsheet } from "./sheets/table.ts";

// With nothing to work on, a small model makes up its numbers and calculates with those.
const HAS_NUMBER =
  /\d|\b(two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|dozen|half|pi)\b/i;
const HAS_DATA =
  /["“`:]|\s['‘]|\b(letters?|words?|digits?|primes?|fibonacci|backwards|reversed?|sort|code)\b/i;

export const calculate: Action = {
  suits: (known) => HAS_NUMBER.test(known),
  name: "calc",
  description: "arithmetic",
  examples: [
    [
      withResults(["Tickets: 7 for adults, 4 for children."], "What do 3 adults and a child pay?"),
      { use: "calc", with: "3 * 7 + 4", then: "answer" },
    ],
  ],
  async run(expression) {
    // The calculator's errors are worded for a user, but here it is the model that can fix them.
    const value = await evaluate(expression).catch((error: unknown) => {
      throw new Error(messageOf(error));
    });
    return { result: `${expression} = ${value}`, value };
  },
};

/** One line of output can stand as an answer. An error goes back to the model with the output. */
export function outcomeOf(report: Report): Outcome {
  const result = describeRun(report);
  if (report.error) throw new Error(result);
  return { result, value: /^.{1,200}$/.test(report.output.trim()) ? plain(result) : undefined };
}

/** A list without its brackets, and 496.99999999999994 as the 497 that was meant. */
function plain(line: string): string {
  if (/^-?\d+\.\d*(0{6}|9{6})\d{1,3}$/.test(line))
    return String(Number(Number(line).toPrecision(13)));
  try {
    const value: unknown = JSON.parse(line);
    return Array.isArray(value) && value.every((item) => typeof item !== "object")
      ? value.join(", ")
      : line;
  } catch {
    return line;
  }
}

export const javascript: Action = {
  suits: (known) => HAS_NUMBER.test(known) || HAS_DATA.test(known),
  name: "run_javascript",
  description: "code, for text, dates, lists and counting",
  examples: [
    [
      withResults([], 'How many times is "s" in "assess"?'),
      {
        use: "run_javascript",
        with: "[...'assess'].filter(c => c === 's').length",
        then: "answer",
      },
    ],
    [
      withResults([], "What is the sum of the even numbers from 1 to 30?"),
      {
        use: "run_javascript",
        with: "let s = 0; for (let n = 1; n <= 30; n++) if (n % 2 === 0) s += n; s",
        then: "answer",
      },
    ],
  ],
  async run(code) {
    const report = await runJavaScript(code);
    if (report.error || report.output.trim()) return outcomeOf(report);
    throw new Error("The code printed nothing. Print the answer with console.log.");
  },
};

export function searchIn(model: BaseChatModel, source: Source): Action {
  const graph = buildSearchGraph(model, source);
  return {
    name: "search",
    description: "look up a fact about a person, place or thing",
    examples: [
      [
        withResults([], "How many paddles has the wheel of Alder Mill?"),
        { use: "search", with: "Alder Mill wheel paddles", then: "answer" },
      ],
    ],
    async run(query, question) {
      const { answer, passages, tried } = await graph.invoke({ question, query });
      const searched = `Searched for: ${tried.join("; ")}`;
      if (passages.length === 0) throw new Error(`Nothing was found. ${searched}`);
      const proof = answer && passages.find(({ text }) => isQuoted(answer, text));
      const used = proof ? [proof] : passages;
      const sources = [...new Set(used.map(({ from }) => `Source: ${from}`))];
      return {
        result: used.map(({ text }) => text).join("\n"),
        value: answer,
        notes: [searched, ...sources],
      };
    },
  };
}

export function querySpreadsheet(model: BaseChatModel, { tables, assumed }: Spreadsheet): Action {
  const graph = buildSheetGraph(model, tables);
  return {
    name: "query_spreadsheet",
    description: "ask the attached spreadsheet a question, in words",
    retriesItself: true,
    async run(question) {
      const { sql, errors, result, value, assumed: inQuery } = await graph.invoke({ question });
      if (result === undefined) throw new Error(`No query worked. ${errors.at(-1)}`);
      const notes = [
        `Query: ${sql}`,
        ...[...assumed, ...inQuery].map((note) => `Assumed: ${note}`),
      ];
      // The planner is not shown the query, or it would copy SQL into its next move.
      return { result: value ? `"${question}" gives ${value}` : result, value, notes };
    },
  };
}
