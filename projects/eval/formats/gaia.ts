// GAIA's metadata.jsonl has its own names for the same things, and "?" for a withheld answer.
export const isGaia = (entry: Record<string, unknown>): boolean => "final answer" in entry;

export function fromGaia(entry: Record<string, unknown>): Record<string, unknown> {
  return {
    id: entry.task_id,
    kind: entry.level === undefined ? undefined : `level ${entry.level}`,
    question: entry.question,
    files: entry.file_name || undefined,
    expected: entry["final answer"] === "?" ? undefined : entry["final answer"],
  };
}
