import { existsSync } from "node:fs";
import { join } from "node:path";
import { tool } from "@langchain/core/tools";
import * as documents from "../../../lib/documents.ts";
import { settings } from "../../../lib/kit/system/settings.ts";

const { name, description, schema } = documents.searchDocuments;

/** Lesson 11's tool, with no blank line inside a passage: one always starts a true citation. */
export const searchDocuments = tool(
  async ({ query }) => {
    const found = (await documents.findPassages(query)).map(
      (passage) => `${documents.source(passage)}\n${passage.text.trim().replace(/\n\s*\n/g, "\n")}`,
    );
    return found.join("\n\n") || "No passage in the documents matches.";
  },
  { name, description, schema },
);

/** A workspace gets its id with its first index. Until then there is no need to start Chroma. */
export async function listDocuments(): ReturnType<typeof documents.listDocuments> {
  return existsSync(join(settings.workspaceDir, "id.json")) ? documents.listDocuments() : [];
}
