// A summary of a whole document, by lesson 14's map-reduce: each part is summarised alone, and then
// the summaries are, until one is left.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { chunk } from "../../../lib/chunks.ts";
import { wasCutOff, withoutThinking } from "../../../lib/kit/chat/reply.ts";
import { withFindings, type ToolTraits } from "../../../lib/kit/chat/tool-traits.ts";
import { textOf } from "../../../lib/kit/documents/context.ts";
import { sentencesOf, termsOf } from "../../../lib/kit/documents/terms.ts";
import type { Tool } from "../../agent/actions.ts";
import { isGrounded } from "../../agent/grounding.ts";
import { listDocuments } from "./documents.ts";

/** About 1,500 tokens of English, and inside the window in most other languages. */
const PART_CHARACTERS = 6000;
/** About 150 pages. */
const MAX_CHARACTERS = 500_000;
/** However much the model writes, each round is then a quarter of the one before, or less. */
const MAX_SUMMARY_CHARACTERS = 1100;

export interface Summarising {
  model: BaseChatModel;
  onNotice?: (text: string) => void;
  signal?: AbortSignal;
}

/** A sentence with a number or a name that the text lacks is left out. */
async function summarisePart(text: string, length: string, { model, signal }: Summarising) {
  const order = `Text:\n${text}\n\nSummarise the whole text in ${length}. Use only what it says.`;
  const reply = await model.invoke(order, { signal });
  const sentences = sentencesOf(withoutThinking(reply.text));
  if (wasCutOff(reply)) sentences.pop();
  const summary = sentences.filter((sentence) => isGrounded(sentence, text)).join(" ");
  return chunk(summary, MAX_SUMMARY_CHARACTERS, 0)[0] ?? "";
}

export async function summarise(text: string, options: Summarising): Promise<string> {
  const parts = chunk(text, PART_CHARACTERS, 0);
  if (parts.length <= 1) return text.trim() && summarisePart(text, "four sentences", options);
  const summaries: string[] = [];
  for (const part of parts) {
    options.onNotice?.(`Summarising part ${summaries.length + 1} of ${parts.length}…`);
    summaries.push(await summarisePart(part, "two sentences", options));
  }
  return summarise(summaries.join("\n\n"), options);
}

/** The documents whose names share the most words with `name`. If none shares one, that is all. */
function documentsNamed(name: string, ids: string[]): string[] {
  if (ids.includes(name)) return [name];
  const wanted = termsOf(name);
  const shared = ids.map((id) => [...termsOf(id)].filter((term) => wanted.has(term)).length);
  return ids.filter((_, i) => shared[i] === Math.max(...shared));
}

async function summaryOf(name: string, options: Summarising): Promise<string> {
  const ids = documentsNamed(
    name,
    (await listDocuments()).map(({ id }) => id),
  );
  if (ids.length === 0) return "There are no documents yet. Add one with --ingest.";
  if (ids.length > 1) return `Which document? Name one, such as ${ids.slice(0, 5).join(" or ")}.`;
  const text = await textOf(ids[0]);
  if (text.length > MAX_CHARACTERS) {
    return `${ids[0]} has ${text.length} characters, and a summary can cover ${MAX_CHARACTERS}. Add a chapter as a file of its own.`;
  }
  const summary = await summarise(text, options);
  return summary ? `${summary} [${ids[0]}]` : `The model wrote no summary that ${ids[0]} supports.`;
}

export const summaryTool = (options: Summarising): Tool =>
  tool(
    async ({ name }) => {
      const answer = await summaryOf(name, options);
      return withFindings(answer, { found: [name], answer });
    },
    {
      name: "summarize_document",
      description: "Summarise a whole document.",
      schema: z.object({ name: z.string() }),
      responseFormat: "content_and_artifact",
      metadata: {
        fromRequestOnly: true,
        examples: [{ question: "Give me the gist of the lease", with: { name: "lease" } }],
      } satisfies ToolTraits,
    },
  );
