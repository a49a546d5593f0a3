import type { ToolExample } from "../chat/tool-traits.ts";

/** Worked examples for a search of the catalogue. `subject` says what its rows are. */
export function courseExamples(subject: string): ToolExample[] {
  const search = (question: string, query: string): ToolExample => ({ question, with: { query } });
  const forCourses = [
    search("And for postgraduates?", "postgraduate weaving"),
    search("I would like to learn how bees live", "how bees live"),
    search("How many modules are there in all?", ""),
    search("How many of them are on knots?", "knots"),
  ];
  return [
    search(`Are there any ${subject} about weaving?`, "weaving"),
    ...(subject === "courses" ? forCourses : []),
    search(`Find ${subject} on pottery`, "pottery"),
  ];
}
