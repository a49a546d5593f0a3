// WikiTableQuestions: a row has a question, the path of a CSV file, and the answer as a list.
export const isWikiTables = (entry: Record<string, unknown>): boolean =>
  typeof entry.table === "string" && Array.isArray(entry.answers);

export function fromWikiTables(entry: Record<string, unknown>): Record<string, unknown> {
  return {
    id: entry.id,
    kind: "spreadsheet",
    question: entry.question,
    files: entry.table,
    expected: (entry.answers as unknown[]).join(", "),
  };
}
