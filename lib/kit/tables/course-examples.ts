import type { ToolExample } from "../chat/tool-traits.ts";

/** Worked examples for a search of the catalogue. `subject` says what its rows are. */
export function courseExamples(subject: string): ToolExample[] {
  const search = (question: string, query: string): ToolExample => ({ question, with: { query } });
  const forCourses = [
    search("And for postgraduates?", "postgraduate weaving"),
    search("I would like to learn how bees live", "how bees live"),
    search("How many modules are there in all?", ""),
  ];
  return [
    search("Which has more, XY123 or XY456?", "XY123 XY456"),
    search(`Are there any ${subject} about weaving?`, "weaving"),
    ...(subject === "courses" ? forCourses : []),
    {
      ...search("Which one is on knots? Keep it in b.md", "knots"),
      next: ["write_text", { filename: "b.md", text: "?" }],
    },
    search(`Find ${subject} on pottery`, "pottery"),
  ];
}
