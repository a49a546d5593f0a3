// The results of an unfinished run, kept so that it can carry on after a stop.
import { appendFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import { shortHash } from "../../lib/kit/system/hash.ts";
import { parseObject } from "../../lib/kit/system/json.ts";
import type { Case } from "./cases.ts";
import type { Result } from "./run.ts";

const VERSION = 1;

export const digest = (value: unknown): string => shortHash(JSON.stringify(value));

/** Results are filed under their case's content, so a case that was edited runs again. */
export function openJournal(path: string) {
  const kept = new Map<unknown, Result>();
  for (const line of readLines(path)) {
    // A line that a kill cut short does not parse, and its case runs again.
    const entry = parseObject(line);
    if (entry && entry.version !== VERSION) {
      throw new WorkbookError(`${path} is from a newer course.`, "Update, or add --fresh.");
    }
    if (entry) kept.set(entry.case, entry.result as Result);
  }
  return {
    find: (one: Case): Result | undefined => kept.get(digest(one)),
    add(one: Case, result: Result): void {
      mkdirSync(dirname(path), { recursive: true });
      appendFileSync(path, `\n${JSON.stringify({ version: VERSION, case: digest(one), result })}`);
    },
  };
}

export const dropJournal = (path: string): void => rmSync(path, { force: true });

function readLines(path: string): string[] {
  try {
    return readFileSync(path, "utf8").split("\n");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}
