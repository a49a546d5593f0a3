// What a search found, and the few lines of it that the model gets to read.
import { chunk } from "../../lib/chunks.ts";
import { closeReading } from "../../lib/documents.ts";
import { embed } from "../../lib/embeddings.ts";
import type { ToolStep } from "../agent/turn.ts";
import { contentWords, wordsNotIn } from "./words.ts";

export interface Source {
  /** Such as [handbook.pdf p.3] or [https://example.org/page]. */
  citation: string;
  text: string;
}

export const READING_TOOLS = ["search_documents", "search_web", "fetch_page"];

const EXTRACT_CHARACTERS = 400;
const MAX_EXTRACTS = 6;

/** A page is one source whatever it holds, so that its text cannot pose as another's citation. */
export function sourcesIn(step: ToolStep): Source[] {
  if (!READING_TOOLS.includes(step.name) || step.failed) return [];
  // Each source starts with its citation, so a result without one has found nothing.
  if (!step.result.startsWith("[")) return [];
  const blocks = step.name === "fetch_page" ? [step.result] : step.result.split("\n\n");
  return blocks.map((block) => {
    const [citation, ...lines] = block.split("\n");
    return { citation, text: lines.join("\n") };
  });
}

/** The parts nearest to the question, best first. On a CPU, reading is most of an answer's time. */
export async function bestExtracts(sources: Source[], question: string): Promise<Source[]> {
  const wanted = await embed(question);
  const asked = contentWords(question).length;
  const scored = new Map<string, Source & { score: number }>();
  for (const { citation, text: whole } of sources) {
    for (const text of chunk(whole, EXTRACT_CHARACTERS, 100)) {
      if (scored.has(text)) continue;
      // An embedding blurs a rare name or a code, so shared words count for a little too.
      const shared = (asked - wordsNotIn(question, text).length) / (asked || 1);
      const score = (await closeReading(wanted, text)) + 0.1 * shared;
      scored.set(text, { citation, text, score });
    }
  }
  return [...scored.values()].sort((a, b) => b.score - a.score).slice(0, MAX_EXTRACTS);
}
