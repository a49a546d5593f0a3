// How the class did on each exercise. It counts people, so a second hand-in does not count twice.
import { studentKey } from "./names.ts";
import type { Row } from "./rows.ts";
import { isBetter, STATUSES, type Mark, type Status } from "./run.ts";

export interface ExerciseSummary {
  id: string;
  lesson: string;
  people: number;
  counts: Record<Status, number>;
  /** People for whom this is the lesson's first exercise that is not right. */
  stopped: number;
  /** What the checker or the error said, most common first. */
  reasons: { text: string; count: number }[];
}

export function summarise(rows: Row[]): ExerciseSummary[] {
  const lessons = [...new Set(rows.flatMap(({ lesson }) => lesson ?? []))].sort();
  return lessons.flatMap((lesson) => {
    const people = bestMarks(rows.filter((row) => row.lesson === lesson));
    // Hand-ins from before an exercise was replaced have the retired one in its place.
    const ids = [...new Set(people.flatMap(Object.keys))];
    const stops = people.map((marks) =>
      Object.keys(marks).find((id) => marks[id].status !== "right"),
    );
    return ids.map((id) => {
      const marks = people.flatMap((person) => person[id] ?? []);
      const count = (status: Status) => [status, marks.filter((it) => it.status === status).length];
      return {
        id,
        lesson,
        people: marks.length,
        counts: Object.fromEntries(STATUSES.map(count)),
        stopped: stops.filter((stop) => stop === id).length,
        reasons: commonReasons(marks),
      };
    });
  });
}

function bestMarks(rows: Row[]): Record<string, Mark>[] {
  const people = new Map<string, [id: string, Mark][]>();
  for (const { student, marks } of rows) {
    const best = people.get(studentKey(student)) ?? Object.entries(marks);
    for (const [place, [id, mark]] of Object.entries(marks).entries()) {
      if (isBetter(mark.status, best[place][1].status)) best[place] = [id, mark];
    }
    people.set(studentKey(student), best);
  }
  return [...people.values()].map((best) => Object.fromEntries(best));
}

export function firstLine(text: string): string {
  const [line] = text.trim().split("\n");
  return line.length > 240 ? `${line.slice(0, 240)}…` : line;
}

function commonReasons(marks: Mark[]): ExerciseSummary["reasons"] {
  const counts = new Map<string, number>();
  for (const { status, reason } of marks) {
    if (status !== "wrong" && status !== "error" && status !== "too slow") continue;
    counts.set(firstLine(reason), (counts.get(firstLine(reason)) ?? 0) + 1);
  }
  return [...counts].map(([text, count]) => ({ text, count })).sort((a, b) => b.count - a.count);
}

/** All that tie for stopping the most people. None if everyone finished. */
export function hardest(summaries: ExerciseSummary[]): ExerciseSummary[] {
  const most = Math.max(1, ...summaries.map(({ stopped }) => stopped));
  return summaries.filter(({ stopped }) => stopped === most);
}
