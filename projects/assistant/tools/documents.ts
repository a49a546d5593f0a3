// Lesson 11's search as the assistant's tool: it gives sources, which the agent reads and cites.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { tool } from "@langchain/core/tools";
import * as documents from "../../../lib/documents.ts";
import {
  withFindings,
  type Findings,
  type Source,
  type ToolTraits,
} from "../../../lib/kit/chat/tool-traits.ts";
import { textAround } from "../../../lib/kit/documents/context.ts";
import { findKeywords } from "../../../lib/kit/documents/keywords.ts";
import { settings } from "../../../lib/kit/system/settings.ts";
import { bestExtracts } from "../extracts.ts";

/** A tool's result, from the extracts of its sources. */
export function withSources(sources: Source[], question: string, place: string): string {
  const text = sources.map((one) => `${one.citation}\n${documents.flat(one.text)}`).join("\n\n");
  const found = [...new Set(sources.map(({ citation }) => citation))];
  const findings: Findings = { found, sources, question, place };
  return withFindings(text || `Nothing ${place} matches.`, findings);
}

export const searchDocuments = tool(
  async ({ query }) => {
    const passages = await documents.findPassages(query);
    const sources: Source[] = [];
    for (const [place, passage] of passages.entries()) {
      const text = place === 0 ? await textAround(passage) : passage.text;
      sources.push({ citation: documents.source(passage), text });
    }
    const extracts = await bestExtracts(sources, query, (await findKeywords(query)).share);
    return withSources(extracts, query, "in the documents");
  },
  {
    name: documents.searchDocuments.name,
    description: "Answer a question from the user's documents.",
    schema: documents.searchDocuments.schema,
    responseFormat: "content_and_artifact",
    metadata: {
      fromRequestOnly: true,
      examples: [
        {
          question: "When does the gym close on weekdays?",
          with: { query: "When does the gym close on weekdays?" },
          reading: {
            text: "The gym, built in 1998, is open from 7 to 21 on weekdays. The pool closes at 19.",
            answer: "On weekdays the gym closes at 21.",
          },
        },
        {
          question: "And on Sundays?",
          with: { query: "When does the gym close on Sundays?" },
          reading: { text: "The pool closes at 16 on Sundays.", answer: "The text does not say." },
        },
        { question: "Does my lease allow pets?", with: { query: "Does my lease allow pets?" } },
      ],
    } satisfies ToolTraits,
  },
);

/** A workspace gets its id with its first index. Until then there is no need to start Chroma. */
export async function listDocuments(): ReturnType<typeof documents.listDocuments> {
  return existsSync(join(settings.workspaceDir, "id.json")) ? documents.listDocuments() : [];
}
