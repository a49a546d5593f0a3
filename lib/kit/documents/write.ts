// Writes one revision of a document: its pages are read, chunked and stored a few at a time.
import type { Collection } from "chromadb";
import { shortHash } from "../system/hash.ts";
import { upsertRecords } from "../vectors/collections.ts";
import type { PageOutcome } from "./gaps.ts";
import type { Page } from "./page.ts";
import type { Entry, PassageMetadata } from "./store.ts";
import { packVectors, unpackVectors, vectorOf } from "./vectors.ts";

/** Each batch is stored at once, so an interrupted run loses no more than this. */
const BATCH = 32;

export interface Written {
  pages: number;
  passages: number;
  /** How many passages needed a new vector. */
  embedded: number;
  outcomes: PageOutcome[];
}

interface PassageRecord {
  id: string;
  document: string;
  metadata: PassageMetadata;
}

export const fingerprint = (content: string | Buffer): string => shortHash(content, 32);

/** `onProgress` counts pages, or the passages of a file that has no pages. */
export async function writePassages(
  collection: Collection,
  { key, revision }: Pick<Entry, "key" | "revision">,
  source: AsyncIterable<Page>,
  chunk: (text: string) => string[],
  onProgress: (done: number, total: number) => void,
): Promise<Written> {
  const written: Written = { pages: 0, passages: 0, embedded: 0, outcomes: [] };
  const batch: PassageRecord[] = [];
  for await (const { text, ...about } of source) {
    const { page = 0, pages = 0 } = about;
    written.pages = pages;
    // A cut through a text with no spaces can fall inside an emoji, and Chroma refuses half of one.
    const chunks = chunk(text).map((one) => one.replace(/\p{Cs}/gu, ""));
    written.outcomes.push({ ...about, isEmpty: chunks.length === 0 });
    for (const [i, document] of chunks.entries()) {
      const metadata = { key, revision, hash: fingerprint(document), page };
      batch.push({ id: `${revision}-${written.passages++}`, document, metadata });
      if (batch.length === BATCH) written.embedded += await store(collection, batch.splice(0));
      if (!page) onProgress(i + 1, chunks.length);
    }
    if (page) onProgress(page, pages);
  }
  if (batch.length > 0) written.embedded += await store(collection, batch);
  return written;
}

/** A text that any document has or had in the collection keeps its vector. Counts the others. */
async function store(collection: Collection, batch: PassageRecord[]): Promise<number> {
  const { embeddings, metadatas } = await collection.get({
    where: { hash: { $in: batch.map(({ metadata }) => metadata.hash) } },
    include: ["embeddings", "metadatas"],
  });
  const vectors = new Map(embeddings.map((vector, i) => [metadatas[i]?.hash, vector]));
  const known = vectors.size;
  for (const stored of metadatas) unpackVectors((stored as PassageMetadata | null)?.vectors);
  for (const { document, metadata } of batch) {
    if (!vectors.has(metadata.hash)) vectors.set(metadata.hash, await vectorOf(document));
    metadata.vectors = await packVectors(document);
  }
  const records = batch.map((one) => ({ ...one, embedding: vectors.get(one.metadata.hash)! }));
  await upsertRecords(collection, records);
  return vectors.size - known;
}
