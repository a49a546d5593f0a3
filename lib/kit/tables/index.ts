// The catalogue: reading its file, keeping its index, and wording a search's result.
export { courseCodesIn, readCourses } from "./course-file.ts";
export { courseExamples } from "./course-examples.ts";
export { courseCollection } from "./course-index.ts";
export { summary } from "./course-text.ts";
export { certain, withExactMatches } from "./query/exact.ts";
export { NEAREST, report } from "./report.ts";
