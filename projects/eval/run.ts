// Putting cases to an agent, one at a time.
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { join, relative } from "node:path";
import { RunnableLambda } from "@langchain/core/runnables";
// Loading LangGraph is what lets a callback follow a run into every model call that it makes.
import "@langchain/langgraph";
import { writeFile } from "atomically";
import { messageOf } from "../../lib/kit/system/errors.ts";
import { shortHash } from "../../lib/kit/system/hash.ts";
import { root, settings, withSettings } from "../../lib/kit/system/settings.ts";
import { tracer, type Span } from "../../lib/trace.ts";
import type { Outcome } from "../agent/conversation.ts";
import type { Case } from "./cases.ts";
import { faultIn } from "./checks.ts";
import type { Contestant } from "./contestant.ts";
import { CannotScoreError, watchModel } from "./model-watch.ts";
import { endBeforeAnswer, offeredTools } from "./offered-tools.ts";
import { toolLog } from "./tool-log.ts";

export interface Result extends Outcome {
  id: string;
  kind: string;
  question: string;
  passed: boolean;
  fault?: string;
  /** True if the agent threw, and so gave no answer to judge. */
  threw?: boolean;
  /** By the clock, and without the questions in `before`. */
  seconds: number;
  trace: Span[];
}

export const TIME_LIMIT_SECONDS = 600;

const CALLS_MADE = new Error("The case ended when its calls were made.");

/** The course's own cases are about the sample data, whatever the learner has put in its place. */
export const withSampleData = <T>(work: () => Promise<T>): Promise<T> =>
  withSettings(
    {
      COURSES_FILE: join(root, "data", "courses.csv"),
      COURSES_COLUMNS: "code=code",
      COURSES_SUBJECT: "courses",
      IMAGES_DIR: join(root, "images"),
      WEB: "sample",
    },
    work,
  );

/**
 * Asks one case in a new conversation. What the agent saves goes to a folder that is then removed.
 * It throws if the model server fails, because that says nothing about the agent.
 */
export async function runCase(
  start: Contestant,
  one: Case,
  timeLimit = TIME_LIMIT_SECONDS,
): Promise<Result> {
  const { id, kind, question, before = [], offered, calls } = one;
  const trace: Span[] = [];
  const callsSoFar: Outcome["toolCalls"] = [];
  let outcome: Outcome = { answer: "", toolCalls: callsSoFar };
  let verdict: Pick<Result, "fault" | "threw">;
  let started = performance.now();

  const scratch = join(settings.workspaceDir, "eval");
  await mkdir(scratch, { recursive: true });
  const files = [...(one.files ?? []), ...(await asFiles(one.documents ?? [], scratch))];
  const folder = await mkdtemp(join(scratch, "files-"));
  const stop = new AbortController();
  const tooSlow = new Error(`No answer in ${timeLimit} s.`);
  const timer = setTimeout(() => stop.abort(tooSlow), timeLimit * 1000);
  const { signal } = stop;
  const watch = watchModel((failure) => stop.abort(failure));
  const tools = offered && offeredTools(offered, callsSoFar);
  const callsNeeded = Math.max(1, Array.isArray(calls) ? calls.length : 0);
  const logOrEnd = tools
    ? endBeforeAnswer(
        () => callsSoFar.length >= callsNeeded,
        () => stop.abort(CALLS_MADE),
      )
    : toolLog(callsSoFar);
  try {
    const reply = await withSettings({ WORKBOOK_FILES_DIR: folder }, async () => {
      const ask = RunnableLambda.from(start(tools));
      for (const earlier of before) {
        await ask.invoke({ question: earlier, files, signal }, { signal, callbacks: [watch] });
      }
      started = performance.now();
      const callbacks = [watch, tracer(trace), logOrEnd];
      return ask.invoke({ question, files, signal }, { signal, callbacks });
    });
    signal.throwIfAborted();
    // A function may report calls to the offered tools without running them.
    outcome = tools && callsSoFar.length > 0 ? { ...reply, toolCalls: callsSoFar } : reply;
    verdict = { fault: faultIn(one, outcome, await readFiles(folder)) };
  } catch (thrown) {
    const error = signal.aborted ? signal.reason : thrown;
    if (error instanceof CannotScoreError) throw error;
    verdict =
      error === CALLS_MADE
        ? { fault: faultIn(one, outcome) }
        : { fault: describe(error), threw: true };
  } finally {
    clearTimeout(timer);
    await rm(folder, { recursive: true, force: true });
  }
  const seconds = Math.round((performance.now() - started) / 100) / 10;
  return { id, kind, question, passed: !verdict.fault, ...verdict, ...outcome, seconds, trace };
}

/** For notebooks: every case, on the sample data. */
export function runCases(
  start: Contestant,
  cases: Case[],
  onProgress?: (done: number, total: number) => void,
): Promise<Result[]> {
  return withSampleData(async () => {
    const results: Result[] = [];
    for (const one of cases) {
      onProgress?.(results.length, cases.length);
      const result = await runCase(start, one);
      if (result.threw) checkFault(result.fault!);
      results.push(result);
    }
    onProgress?.(results.length, cases.length);
    return results;
  });
}

/** Stops the run for a model that is down, busy or not recorded, where no LangChain call showed it. */
export function checkFault(fault: string): void {
  if (/^(Ollama (does not answer|is too busy|has no model|at )|There is no recorded)/.test(fault)) {
    throw new Error(fault);
  }
}

/** Each is written once, in a folder that is named after its text. */
async function asFiles(
  documents: NonNullable<Case["documents"]>,
  scratch: string,
): Promise<string[]> {
  return Promise.all(
    documents.map(async ({ name, text }) => {
      const path = join(scratch, "texts", shortHash(text), name);
      if (!existsSync(path)) await writeFile(path, text);
      return path;
    }),
  );
}

function describe(error: unknown): string {
  const looped = error instanceof Error && error.name === "GraphRecursionError";
  return looped ? "it was still calling tools at the step limit" : messageOf(error) || "it threw";
}

async function readFiles(folder: string): Promise<Record<string, string>> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files: Record<string, string> = {};
  for (const entry of entries.filter((one) => one.isFile())) {
    const path = join(entry.parentPath, entry.name);
    files[relative(folder, path).replaceAll("\\", "/")] = await readFile(path, "utf8");
  }
  return files;
}
