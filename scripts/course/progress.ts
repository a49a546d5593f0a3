// Where a learner stands: the course's exercises, set against what check() has saved.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../lib/kit/system/errors.ts";
import { loadCheckers } from "../../lib/kit/lesson/exercise.ts";
import { isLessonName } from "../../lib/kit/lesson/notebook.ts";
import {
  standingsIn,
  type ExerciseStanding,
  type Progress,
} from "../../lib/kit/lesson/progress.ts";
import { openNotebook } from "../lessons/open.ts";

export interface Standing {
  lesson: string;
  minutes?: number;
  /** Why its notebook cannot be read. */
  problem?: string;
  exercises: Omit<ExerciseStanding, "attempts">[];
}

const BOXES = { solved: "[x]", tried: "[~]", "to do": "[ ]" };

export async function standings(dir: string, saved: Progress): Promise<Standing[]> {
  const names = readdirSync(dir).filter(isLessonName);
  const found: Standing[] = [];
  for (const name of names.sort()) {
    const about = aboutLesson(join(dir, name));
    if (!about) continue;
    const checkers = await loadCheckers(name.slice(0, 2), join(dir, "exercises"));
    const exercises = standingsIn(checkers, saved).map(({ id, title, status }) => ({
      id,
      title,
      status,
    }));
    found.push({ lesson: name.replace(".ipynb", ""), ...about, exercises });
  }
  return found;
}

/** Undefined for a notebook of the learner's own. */
function aboutLesson(path: string): Pick<Standing, "minutes" | "problem"> | undefined {
  try {
    const meta = openNotebook(path).metadata.workbook;
    return meta && { minutes: meta.minutes };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

export function describeStandings(all: Standing[]): string {
  const isSolved = ({ status }: Standing["exercises"][number]) => status === "solved";
  const score = (list: Standing["exercises"]) =>
    `${list.filter(isSolved).length} of ${list.length}`;
  const width = Math.max(...all.map(({ lesson }) => lesson.length));
  const lines = all.flatMap(({ lesson, exercises, minutes, problem }) => {
    const begun = exercises.some(({ status }) => status !== "to do") && !exercises.every(isSolved);
    const remark = problem
      ? `damaged: npm run reset -- ${lesson.slice(0, 2)}`
      : exercises.every(isSolved)
        ? "done"
        : `${minutes} minutes`;
    const details = exercises.map(({ status, title }) => `    ${BOXES[status]} ${title}`);
    return [`${lesson.padEnd(width)}  ${score(exercises)}  ${remark}`, ...(begun ? details : [])];
  });
  const next = all.find(({ exercises }) => !exercises.every(isSolved));
  const advice = next
    ? `Next: "${next.exercises.find((it) => !isSolved(it))!.title}" in notebooks/${next.lesson}.ipynb` +
      "\nEvery lesson runs on its own, so you can start at any of them."
    : "That is the whole course.";
  const total = score(all.flatMap(({ exercises }) => exercises));
  return `${lines.join("\n")}\n\n${total} exercises solved. ${advice}`;
}
