// Code looks at a task before the model does. It chooses the moves that need no thought, such as
// transcribing a recording, and which few actions the model is then offered.
import { readFile } from "node:fs/promises";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { decodeText } from "../../lib/kit/system/decode.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { calculate, javascript, outcomeOf, querySpreadsheet, searchIn } from "./actions.ts";
import { withResults } from "./ask.ts";
import type { Attachment } from "./files/attach.ts";
import type { Action, Move, Outcome } from "./planner.ts";
import { runJavaScript, runPython } from "./sandbox/index.ts";
import { textSource, webSource } from "./search/sources.ts";
import { readSpreadsheet, sqlName } from "./sheets/read.ts";
import type { Conventions, Spreadsheet } from "./sheets/table.ts";

export interface Task extends Conventions {
  question: string;
  files: Attachment[];
}

export interface Toolkit {
  actions: Action[];
  opening: Move[];
}

/** A longer text is searched, and the model reads only what was found. */
const WHOLE_TEXT_CHARACTERS = 2400;
const ASKS_FOR_WEB = /\b(wikipedia|online|on the (web|internet)|look up|search for)\b/i;
const ASKS_FOR_MOVE = /\b(moves?|play|wins?|mate|checkmate)\b/i;
const ASKS_WHAT_TO_PLAY = /\b(best|winning|strongest) (next )?move|\bmates? in\b/i;
/** A saved game is judged at its end, so a question about its course is not for the engine. */
const LOOKS_BACK = /\b(was|were|did|move \d+|\d+(st|nd|rd|th))\b|\b\d+\.+ ?[a-z]/i;
const ASKS_ABOUT_CHESS = /\b(chess|fen|position|piece|pawn|knight|bishop|rook|queen|king)s?\b/i;
const HAS_FEN = /([pnbrqk1-8]{1,8}\/){7}[pnbrqk1-8]/i;

/** How one file is opened: the action's name, and what it does. */
type Reader = [name: string, read: () => Promise<Outcome>];

export async function toolkitFor(model: BaseChatModel, task: Task): Promise<Toolkit> {
  const { question, files } = task;
  const search = searchIn(model, webSource);
  if (files.length === 0 && HAS_FEN.test(question) && ASKS_FOR_MOVE.test(question)) {
    const actions = [{ name: "best_move", run: () => bestMove(question) }];
    return { actions, opening: [{ use: "best_move", with: question, then: "answer" }] };
  }
  if (files.length === 0) return { actions: [calculate, javascript, search], opening: [] };

  const needsWeb = ASKS_FOR_WEB.test(question);
  const actions: Action[] = needsWeb ? [calculate, search] : [calculate];
  const opening: Move[] = [];
  const sheets = files.filter(({ kind }) => kind === "spreadsheet");
  const others = files.filter(({ kind }) => kind !== "spreadsheet");
  // With several sources, no one of them has the whole answer.
  const then = needsWeb || others.length + Math.min(sheets.length, 1) > 1 ? "plan" : "answer";

  const reads = new Map<string, Reader[1]>();
  for (const file of others) {
    const [name, read] = await readerOf(model, file, question);
    const label = reads.has(file.name) ? `${file.name} (${reads.size + 1})` : file.name;
    reads.set(label, files.length > 1 ? labelled(label, read) : read);
    opening.push({ use: name, with: label, then });
    actions.push({ name, run: (chosen) => reads.get(chosen)!() });
  }
  const script = others.find(({ kind }) => kind === "python" || kind === "javascript");
  if (script) actions.push(...(await callInto(script, question)));
  if (sheets.length > 0) {
    const query = querySpreadsheet(model, await readAll(sheets, task));
    actions.push(query);
    // With other sources, what to ask the spreadsheet may depend on them, so the model chooses.
    if (then === "answer") opening.push({ use: query.name, with: question, then });
  }
  return { actions, opening };
}

const labelled = (label: string, read: Reader[1]) => async (): Promise<Outcome> => {
  const outcome = await read();
  return { ...outcome, result: `${label}: ${outcome.result}` };
};

async function readerOf(model: BaseChatModel, file: Attachment, question: string): Promise<Reader> {
  const { kind, name, path } = file;
  const media = () => import("./media/index.ts");
  const reading = (getText: () => Promise<string>) => async (): Promise<Outcome> => {
    const text = await getText();
    if (text.length <= WHOLE_TEXT_CHARACTERS) return { result: text };
    return searchIn(model, textSource(text, name)).run(question, question);
  };
  switch (kind) {
    case "python":
    case "javascript":
      // Which part of the output is wanted is for the model to say, so this gives no value.
      return [
        `run_${kind}_file`,
        async () => ({ result: `Output:\n${(await runScript(file)).result}` }),
      ];
    case "sound":
      return ["listen", reading(async () => (await media()).listenTo(path))];
    case "video":
      return ["watch", reading(async () => (await media()).watchVideo(path, question))];
    case "picture": {
      const { findBoard } = await import("./chess/index.ts");
      if (await findBoard(path)) {
        if (ASKS_FOR_MOVE.test(question)) return ["best_move", () => bestMove(question, path)];
        if (ASKS_ABOUT_CHESS.test(question)) return ["read_board", () => readBoard(path, question)];
      }
      return ["look", reading(async () => (await media()).lookAtPicture(path, question))];
    }
    default:
      return (await savedChess(file, question)) ?? ["read_document", reading(() => textOf(file))];
  }
}

/** A position in a FEN or PGN file goes to the engine, as one in the question does. */
async function savedChess(file: Attachment, question: string): Promise<Reader | undefined> {
  const asksEngine = ASKS_WHAT_TO_PLAY.test(question) && !LOOKS_BACK.test(question);
  if (file.ending !== "txt" || !asksEngine) return undefined;
  const { savedPosition } = await import("./chess/record.ts");
  const fen = savedPosition(await textOf(file), file.name);
  return fen ? ["best_move", () => bestMove(`${question}\n${fen}`)] : undefined;
}

async function bestMove(question: string, path?: string): Promise<Outcome> {
  const { solveChess } = await import("./chess/index.ts");
  const { move, report } = await solveChess({ question, path });
  return { result: report, value: move, notes: [report] };
}

/** A model cannot count its way through a FEN, so the pieces are also listed by square. */
async function readBoard(path: string, question: string): Promise<Outcome> {
  const { Chess } = await import("chess.js");
  const { readDiagram, turnIn } = await import("./chess/index.ts");
  const { fen, doubtful, assumed } = await readDiagram(path, { turn: turnIn(question) });
  if (doubtful.length > 0) {
    const problem = `Some squares are doubtful: ${doubtful.map(({ square }) => square).join(", ")}.`;
    throw new WorkbookError(problem, `The likeliest reading is ${fen}. Try a clearer picture.`);
  }
  const names = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
  // With no side to move, the reading is only the first field of a FEN.
  const pieces = new Chess(`${fen.split(" ")[0]} w - - 0 1`, { skipValidation: true })
    .board()
    .flat()
    .flatMap((one) =>
      one ? `${one.color === "w" ? "white" : "black"} ${names[one.type]} on ${one.square}` : [],
    );
  return {
    result: pieces.sort().join(", "),
    value: /\bFEN\b/.test(question) ? fen : undefined,
    notes: assumed,
  };
}

async function textOf({ name, path, ending }: Attachment): Promise<string> {
  const { pagesOf } = await import("../../lib/kit/documents/read.ts");
  // That reader goes by the name, so it is given the true ending.
  const trueName = name.toLowerCase().endsWith(`.${ending}`) ? name : `${name}.${ending}`;
  const pages: string[] = [];
  for await (const { text } of pagesOf(await readFile(path), trueName)) pages.push(text);
  const text = pages.join("\n\n").trim();
  if (text) return text;
  throw new WorkbookError(
    `${name} has no text. It may be a scan.`,
    "Attach the page as a picture.",
  );
}

const codeOf = async ({ name, path }: Attachment): Promise<string> =>
  decodeText(await readFile(path), name);

async function runScript(file: Attachment, addition = ""): Promise<Outcome> {
  const run = file.kind === "python" ? runPython : runJavaScript;
  const code = `${await codeOf(file)}\n${addition}`;
  const runnable = file.ending.endsWith("ts") ? await withoutTypes(code) : code;
  return outcomeOf(await run(runnable, { name: file.name }));
}

async function withoutTypes(code: string): Promise<string> {
  const { transform } = await import("esbuild");
  return (await transform(code, { loader: "ts" })).code;
}

/** If the question names one of a script's functions, the model may call it. */
async function callInto(script: Attachment, question: string): Promise<Action[]> {
  const words = new Set(question.match(/\w+/g));
  const functions = [...(await codeOf(script)).matchAll(/^(?:def|function) (\w+)\(.*?\)/gm)];
  const named = functions
    .filter(([, name]) => words.has(name))
    .map(([line]) => line.replace(/^\w+ /, ""));
  if (named.length === 0) return [];
  const print = script.kind === "python" ? "print" : "console.log";
  const example = withResults(["Output:\n9"], "What does area return for 4 and 5?");
  return [
    {
      name: "call",
      description: `call a function of the attached code: ${named.join(", ")}`,
      examples: [[example, { use: "call", with: "area(4, 5)", then: "answer" }]],
      async run(expression) {
        const value = (await runScript(script, `${print}("\\n=>", ${expression})`)).result
          .split("\n=> ")
          .at(-1)!
          .replace(/^=> /, "");
        return { result: `${expression} returns ${value}`, value };
      },
    },
  ];
}

/** Several spreadsheets become one database, so that a query can join them. */
async function readAll(files: Attachment[], conventions: Conventions): Promise<Spreadsheet> {
  const all: Spreadsheet = { tables: [], assumed: [] };
  const taken = new Set<string>();
  for (const { name, path } of files) {
    const { tables, assumed } = readSpreadsheet(await readFile(path), name, conventions);
    all.tables.push(
      ...tables.map((table) => ({
        ...table,
        name: taken.has(table.name) ? sqlName(`${name} ${table.name}`, "sheet", taken) : table.name,
      })),
    );
    for (const table of tables) taken.add(table.name);
    all.assumed.push(...assumed);
  }
  return all;
}
