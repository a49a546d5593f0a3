import { ownExamples, GENERAL_EXAMPLES, type Example } from "./few-shot.ts";
import { calc } from "../../lib/calc.ts";
import { writeText } from "../../lib/files.ts";
import { searchImages } from "../../lib/images.ts";
import { courseExamples } from "../../lib/kit/tables/course-examples.ts";

export type { Example };

/**
 * The examples of the course's four tools. `subject` says what the rows of COURSES_FILE are.
 * @deprecated Each tool carries its own, so an agent needs no list.
 */
export function workedExamples(subject = "courses"): Example[] {
  const searches = courseExamples(subject).map((one) => ({ ...one, use: "search_courses" }));
  return [
    ...GENERAL_EXAMPLES,
    ...searches,
    ...[calc, searchImages, writeText].flatMap(ownExamples),
  ];
}
