// Lesson 11: search over your own documents, and its tool.
import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { embed } from "./embeddings.ts";
import { nearestPassages, type Passage } from "./kit/documents/store.ts";
import { checkSearch, clip } from "./kit/search.ts";
import { settings } from "./kit/settings.ts";

export { ingest, type IngestReport } from "./kit/documents/ingest.ts";
export { deleteDocument, listDocuments, type Passage } from "./kit/documents/store.ts";

export const minScore = (): number => settings.documentsCutoff ?? 0.15;

export async function findPassages(query: string, limit = 5): Promise<Passage[]> {
  checkSearch(query, limit);
  const nearest = await nearestPassages(await embed(query), limit);
  return nearest.filter(({ score }) => score >= minScore());
}

export const source = ({ id, page }: Passage): string => (page ? `[${id} p.${page}]` : `[${id}]`);

export const searchDocuments = tool(
  async ({ query }) => {
    const passages = await findPassages(query);
    const found = passages.map((passage) => `${source(passage)}\n${passage.text}`);
    return found.join("\n\n") || `No passage in the documents matches "${clip(query, 80)}".`;
  },
  {
    name: "search_documents",
    description: "Search the user's documents. Each passage comes with its [file and page].",
    schema: z.object({ query: z.string().describe("The question, as a full sentence") }),
  },
);
