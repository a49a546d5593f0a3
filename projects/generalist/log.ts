// What a node changed, as a line or two of the --verbose log.
import type { Move, PlannerStep } from "./planner.ts";
import type { Passage } from "./search/sources.ts";

const DESCRIBE: Record<string, (value: never) => string> = {
  move: (move: Move) => `${move.use} ${JSON.stringify(move.with)}, then ${move.then}`,
  step: ({ status, result }: PlannerStep) => (status === "done" ? result : `${status}: ${result}`),
  steps: (steps: PlannerStep[]) => `step ${steps.length}`,
  errors: (errors: string[]) => errors.at(-1) ?? "",
  tried: (queries: string[]) => JSON.stringify(queries.at(-1)),
  passages: (passages: Passage[]) => passages.map(({ text }) => text).join("\n"),
  query: (query: string) => query && `search again for ${JSON.stringify(query)}`,
  answer: (answer: string) => `answer: ${answer}`,
  value: () => "",
  assumed: () => "",
  filters: () => "",
  form: (form: object) => JSON.stringify(form),
};

/** A subgraph's nodes are indented by their depth. */
export function describeUpdate(
  node: string,
  update: Record<string, unknown>,
  depth: number,
): string {
  const label = `${"  ".repeat(depth)}${node}`.padEnd(11);
  const lines = Object.entries(update)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => (DESCRIBE[key] ?? String)(value as never))
    .filter(Boolean);
  return (
    label + (lines.join("\n") || "nothing more").replaceAll("\n", `\n${" ".repeat(label.length)}`)
  );
}
