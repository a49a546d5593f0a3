// What a notebook does for its cells, for a script: it shows results, and errors without the noise.
import { inspect } from "node:util";
import { messageOf, WorkbookError } from "../../../lib/kit/system/errors.ts";
import { connectOllama } from "./chat/connection.ts";
import { ensureChroma } from "./services/index.ts";

process.on("uncaughtException", (error) => {
  console.error(error instanceof WorkbookError ? `\n${error.problem}\n${error.fix}` : error);
  process.exit(1);
});

/** Looks for the servers now, so that a missing one does not come as a surprise minutes later. */
export async function checkServers(...needs: ("ollama" | "chroma")[]): Promise<void> {
  if (needs.includes("ollama")) console.log(`Replies are by ${(await connectOllama()).model}.`);
  if (!needs.includes("chroma")) return;
  await ensureChroma().catch((error: unknown) => {
    console.error(
      `${messageOf(error)}\nWithout it, this script stops at the first step that needs Chroma.`,
    );
  });
}

export function section(title: string): void {
  console.log(`\n## ${title}\n`);
}

/** Shows a value as a notebook shows the last one of a cell. */
export async function print(result: unknown): Promise<void> {
  const value = await result;
  if (value === undefined) return;
  console.log(`${typeof value === "string" ? value : inspect(value, { depth: 4 })}\n`);
}
