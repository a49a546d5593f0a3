// Matches that need no ranking: a whole title, and words that only another column holds.
import { rowsOf, type Course } from "../course.ts";
import type { Query } from "./read.ts";
import { gistOf } from "./tokens.ts";

interface Hit {
  course: Course;
  score: number;
}

export const certain = (course: Course): Hit => ({ course, score: 1 });

/** Puts whole titles first. If there is nothing at all, it looks for the words in the other columns. */
export function withExactMatches({ titled, fitting, topic }: Query, ranked: Hit[]): Hit[] {
  const first = new Set(titled);
  const hits = [...titled.map(certain), ...ranked.filter(({ course }) => !first.has(course))];
  const wanted = gistOf(topic);
  if (hits.length > 0 || wanted.length === 0) return hits;
  const mentions = (course: Course) => {
    const keys = new Set([...new Set(rowsOf(course).flatMap(Object.values))].flatMap(gistOf));
    return wanted.every((key) => keys.has(key));
  };
  return fitting.filter(mentions).map((course) => ({ course, score: 0.5 }));
}
