// A row for every hand-in, whatever is wrong with it.
import { basename } from "node:path";
import { messageOf } from "../../../lib/kit/system/errors.ts";
import type { Lesson } from "../../../lib/kit/lesson/notebook.ts";
import { parseNotebook } from "../../lessons/open.ts";
import type { HandIn } from "./hand-ins.ts";
import type { Student } from "./names.ts";
import { lessonsIn, placesIn, planSteps } from "./plan.ts";
import { markSteps, type Limits, type Marked } from "./run.ts";

export interface Row extends Marked {
  student: Student;
  file: string;
  /** Unset if the file could not be graded. */
  lesson?: string;
}

export interface Grading extends Limits {
  lessons: Lesson[];
  /** The lessons to grade, if not all. */
  only?: Lesson[];
  jobs: number;
  onRow?: (row: Row) => void;
}

export const countRight = ({ marks }: Marked): number =>
  Object.values(marks).filter(({ status }) => status === "right").length;

export async function gradeAll(handIns: HandIn[], grading: Grading): Promise<Row[]> {
  // Whole copies of the course hold the same untouched lessons, which need to run only once.
  const runs = new Map<string, Promise<Marked>>();
  const rows: Row[][] = [];
  const queue = handIns.entries();
  async function work(): Promise<void> {
    for (const [index, handIn] of queue) {
      rows[index] = await gradeOne(handIn, grading, runs);
      rows[index].forEach((row) => grading.onRow?.(row));
    }
  }
  await Promise.all(Array.from({ length: grading.jobs }, work));
  return rows.flat();
}

async function gradeOne(handIn: HandIn, grading: Grading, runs: Map<string, Promise<Marked>>) {
  const { student, file } = handIn;
  try {
    const notebook = parseNotebook(handIn.read(), basename(file));
    const lessons = lessonsIn(notebook, file, grading.lessons);
    if (lessons.length === 0) throw new Error("It is none of the course's lessons.");
    const rows: Row[] = [];
    for (const lesson of lessons.filter((it) => grading.only?.includes(it) ?? true)) {
      const places = await placesIn(lesson);
      const steps = planSteps(notebook, lesson, places.flat());
      const key = JSON.stringify([lesson.number, steps]);
      if (!runs.has(key)) runs.set(key, markSteps(steps, lesson, places, grading));
      rows.push({ student, file, lesson: lesson.slug, ...(await runs.get(key)!) });
    }
    return rows;
  } catch (error) {
    return [{ student, file, marks: {}, notes: [messageOf(error)] }];
  }
}
