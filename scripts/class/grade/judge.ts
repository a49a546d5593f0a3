// Loaded into the kernel before any of a student's code. Verdicts go to a file that only this
// closure knows, so nothing that a notebook prints, declares or saves can stand in for one.
import * as fs from "node:fs";
import { judge, loadCheckers } from "../../../lib/kit/lesson/exercise.ts";

export const JUDGE = "workbook.judge";

export async function installJudge(lesson: string, dir: string, file: string): Promise<void> {
  // Copies, since a notebook can import the same checkers and replace them.
  const exercises = Object.entries(await loadCheckers(lesson, dir));
  const checkers = new Map(exercises.map(([id, exercise]) => [id, { ...exercise }]));
  const { writeFileSync } = fs;
  const { stringify } = JSON;
  Object.defineProperty(globalThis, Symbol.for(JUDGE), {
    async value(id: string, answer: unknown): Promise<void> {
      writeFileSync(file, stringify({ id, ...(await judge(checkers.get(id)!, answer)) }));
    },
  });
}
