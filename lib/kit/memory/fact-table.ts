// Facts as rows. The text is the record; a vector is only a cache, made again for another model.
import { WorkbookError } from "../system/errors.ts";
import { settings } from "../system/settings.ts";
import { embedAs } from "../vectors/embedder.ts";
import type { Database } from "./database.ts";

export interface Fact {
  /** Never used twice, so a number from an old listing cannot name another fact. */
  id: number;
  text: string;
  /** When it was stored or last corrected, in ISO 8601. */
  saved: string;
}

const MAX_FACT_CHARACTERS = 500;
const MAX_FACTS = 5000;

export const listFacts = (database: Database): Fact[] =>
  database.all<Fact>("SELECT id, text, saved FROM facts ORDER BY id");

/** Whether that number was once a fact here. Another workspace's numbers may never have been. */
export const wasDeleted = (database: Database, id: number): boolean =>
  database.all(
    `SELECT 1 FROM sqlite_sequence WHERE name = 'facts' AND seq >= ?1
     AND NOT EXISTS (SELECT 1 FROM facts WHERE id = ?1)`,
    id,
  ).length > 0;

const comparable = (text: string): string => text.toLowerCase().replace(/[.! ]+$/, "");

function checkedFact(written: string): string {
  const text = Buffer.from(written)
    .toString()
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  if (!text) throw new WorkbookError("The fact is empty.", "Say what to remember.");
  if (text.length <= MAX_FACT_CHARACTERS) return text;
  throw new WorkbookError(
    `A fact may have ${MAX_FACT_CHARACTERS} characters, and that has ${text.length}.`,
    "Split it up, or keep it in a document.",
  );
}

/** Stores a fact. If the very same words are there already, it gives that one. */
export function addFact(database: Database, written: string): Fact {
  const text = checkedFact(written);
  return database.write(() => {
    const facts = listFacts(database);
    const same = facts.find((fact) => comparable(fact.text) === comparable(text));
    if (same) return same;
    if (facts.length >= MAX_FACTS) {
      throw new WorkbookError(`The limit of ${MAX_FACTS} facts is reached.`, "Forget some.");
    }
    const sql = "INSERT INTO facts (text, saved) VALUES (?, ?) RETURNING id, text, saved";
    return database.all<Fact>(sql, text, new Date().toISOString())[0];
  });
}

/** Deletes a fact, unless another process has changed it since it was read. */
export function deleteFact(database: Database, { id, text }: Fact): void {
  const sql = "DELETE FROM facts WHERE id = ? AND text = ? RETURNING id";
  if (database.write(() => database.all(sql, id, text)).length > 0) return;
  throw new WorkbookError(`Fact ${id} is no longer there.`, "List the facts, and try again.");
}

/** One write, so that a kill leaves the old fact or the new one, and never neither. */
export const replaceFact = (database: Database, old: Fact, text: string): Fact =>
  database.write(() => {
    deleteFact(database, old);
    return addFact(database, text);
  });

/** Every fact with its embedding. A fact is embedded once for each model. */
export async function embeddedFacts(database: Database): Promise<(Fact & { vector: number[] })[]> {
  const model = settings.embedModel;
  const rows = database.all<Fact & { vector: string | null }>(
    "SELECT id, text, saved, iif(model = ?, vector, NULL) AS vector FROM facts ORDER BY id",
    model,
  );
  const fresh = new Map<number, string>();
  for (const { id, text, vector } of rows) {
    if (!vector) fresh.set(id, toBase64(await embedAs("query", text)));
  }
  if (fresh.size > 0) {
    const sql = "UPDATE facts SET model = ?, vector = ? WHERE id = ?";
    database.write(() => fresh.forEach((vector, id) => database.run(sql, model, vector, id)));
  }
  return rows.map((row) => ({ ...row, vector: fromBase64(fresh.get(row.id) ?? row.vector!) }));
}

const toBase64 = (vector: number[]): string =>
  Buffer.from(Float32Array.from(vector).buffer).toString("base64");

const fromBase64 = (text: string): number[] =>
  Array.from(new Float32Array(Uint8Array.from(Buffer.from(text, "base64")).buffer));
