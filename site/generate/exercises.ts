// A lesson's hints and solutions, which live beside its notebook.
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Exercises } from "../../lib/kit/lesson/exercise.ts";
import type { Lesson } from "../../lib/kit/lesson/notebook.ts";
import { readSolutions, type Solution } from "../../lib/kit/lesson/solutions.ts";

export interface ExerciseHelp {
  title: string;
  hints: string[];
  /** Absent in a student's copy of the course. */
  solution?: Solution;
}

export async function readExerciseHelp(lesson: Lesson): Promise<Map<string, ExerciseHelp>> {
  const dir = join(dirname(lesson.path), "exercises");
  const file = join(dir, `${lesson.number}.ts`);
  const saved = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (saved === undefined) return new Map();
  // Node keeps a module for good, so the dev server would miss an edit without the query.
  const module: { exercises: Exercises } = await import(`${pathToFileURL(file).href}?${saved}`);
  const solutions = readSolutions(lesson.number, dir);
  return new Map(
    Object.entries(module.exercises).map(([id, { title, hints }]) => [
      id,
      { title, hints: [...hints], solution: solutions?.get(id) },
    ]),
  );
}
