// Vectors from Ollama, for an EMBED_MODEL such as "ollama:nomic-embed-text".
import { WorkbookError } from "../system/errors.ts";
import { parseObject } from "../system/json.ts";
import { ollamaFetch } from "../services/ollama/fetch.ts";
import { ensureOllama } from "../services/index.ts";

export type Role = "query" | "document";

/** Nomic's models were trained with these words before each text, and Ollama does not add them. */
const NOMIC: Record<Role, string> = { query: "search_query: ", document: "search_document: " };

const prefix = (model: string, role: Role): string =>
  /(^|\/)nomic-embed-text/i.test(model) ? NOMIC[role] : "";

export async function embedWithOllama(model: string, text: string, role: Role): Promise<number[]> {
  const response = await ollamaFetch(`${await ensureOllama()}/api/embed`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    // A passage always fits. An overlong course is known by its start, as with the default model.
    body: JSON.stringify({ model, input: prefix(model, role) + text, truncate: true }),
  });
  const reply = parseObject(await response.text());
  const vector: unknown = Array.isArray(reply?.embeddings) && reply.embeddings[0];
  const length = Array.isArray(vector) ? Math.hypot(...vector) : 0;
  if (!Array.isArray(vector) || !(length > 0)) {
    throw new WorkbookError(
      `Ollama gave no vector from ${model} (${reply?.error ?? `status ${response.status}`}).`,
      "Set EMBED_MODEL to an embedding model, such as ollama:nomic-embed-text, or remove it.",
    );
  }
  return vector.map((value: number) => value / length);
}
