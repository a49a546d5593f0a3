// SVAMP: arithmetic in words. A row has a story, a question about it, and a number.
export const isSvamp = (entry: Record<string, unknown>): boolean =>
  typeof entry.body === "string" && typeof entry.question === "string" && "equation" in entry;

export function fromSvamp(entry: Record<string, unknown>): Record<string, unknown> {
  return {
    id: entry.id,
    kind: typeof entry.type === "string" ? entry.type.toLowerCase() : undefined,
    question: `${String(entry.body).trim()} ${entry.question}`,
    number: entry.answer,
  };
}
