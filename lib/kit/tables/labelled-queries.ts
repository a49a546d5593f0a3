import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Course } from "./course.ts";
import { readCourses } from "./course-file.ts";
import { root } from "../system/settings.ts";

export interface LabelledQuery {
  kind: "a code" | "own words" | "other words" | "unrelated";
  query: string;
  /** The codes of the courses that answer it. Empty for an unrelated query. */
  answers: string[];
}

type QuerySets = Record<"tuning" | "test", LabelledQuery[]>;

/** The sample catalogue and its model-labelled queries, whatever COURSES_FILE says. */
export function labelledQueries(): QuerySets & { sample: Course[] } {
  const sets = JSON.parse(readFileSync(join(root, "data", "queries.json"), "utf8")) as QuerySets;
  return { ...sets, sample: readCourses(join(root, "data", "courses.csv"), "") };
}
