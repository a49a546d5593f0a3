// Chroma collections that never mix: each belongs to one workspace, one model and one source.
import { join } from "node:path";
import type { Collection, Metadata } from "chromadb";
import { shortHash } from "../system/hash.ts";
import { withLock } from "../system/lock.ts";
import { settings } from "../system/settings.ts";
import { workspaceId } from "../system/workspace-id.ts";
import { connectChroma, usingChroma } from "./chroma-client.ts";

export { chromaAddress, connectChroma, usingChroma } from "./chroma-client.ts";

/** Part of every name, so a change in what is stored starts new collections. */
const VERSION = 1;

/** Records per request. The client does not split, and a server takes 5,461 at most. */
const BATCH = 1000;

/**
 * How many candidates a query keeps in play. With Chroma's 100, one odd record among thousands of
 * near twins (a stock list, a burst of photos) is never reached, however well it matches.
 */
const SEARCH_WIDTH = 10_000;

export interface CollectionKey {
  /** A short lower-case word that starts the name, such as "courses". */
  kind: string;
  /** The model whose vectors it holds. */
  model: string;
  /** What was indexed, such as a file's or a folder's full path. */
  source: string;
}

export interface StoredRecord {
  id: string;
  embedding: number[];
  document?: string;
  metadata?: Metadata;
}

export async function collectionName({ kind, model, source }: CollectionKey): Promise<string> {
  const key = JSON.stringify([VERSION, await workspaceId(), model, source]);
  return `${kind}-${shortHash(key, 24)}`;
}

/** This workspace's cosine collection for a model and a source, created if need be. */
export function openCollection(key: CollectionKey): Promise<Collection> {
  return usingChroma(async () =>
    (await connectChroma()).getOrCreateCollection({
      name: await collectionName(key),
      configuration: { hnsw: { space: "cosine", ef_search: SEARCH_WIDTH } },
      embeddingFunction: null,
      // Not the source: a path holds the learner's name, and a server may be shared.
      metadata: { version: VERSION, workspace: await workspaceId() },
    }),
  );
}

/** Runs `work` while no other process updates this collection. */
export function whileUpdating<T>(collection: Collection, work: () => Promise<T>): Promise<T> {
  const onWait = () => console.error("Waiting for another process to finish indexing…");
  const lock = join(settings.workspaceDir, "locks", collection.name);
  return withLock(lock, () => usingChroma(work), onWait);
}

export function* batches<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let i = 0; i < items.length; i += size) yield items.slice(i, i + size);
}

/** The metadata of every record, by id. */
export async function storedMetadata(collection: Collection): Promise<Map<string, Metadata>> {
  const stored = new Map<string, Metadata>();
  const limit = 5 * BATCH;
  for (let offset = 0; offset === stored.size; offset += limit) {
    const { ids, metadatas } = await collection.get({ include: ["metadatas"], limit, offset });
    ids.forEach((id, i) => stored.set(id, metadatas[i] ?? {}));
  }
  return stored;
}

/** Adds or replaces any number of records. Give all of them a document or metadata, or none. */
export async function upsertRecords(
  collection: Collection,
  records: StoredRecord[],
): Promise<void> {
  for (const batch of batches(records, BATCH)) {
    await collection.upsert({
      ids: batch.map(({ id }) => id),
      embeddings: batch.map(({ embedding }) => embedding),
      ...(batch[0].document != null && { documents: batch.map((one) => one.document ?? "") }),
      ...(batch[0].metadata && { metadatas: batch.map((one) => one.metadata ?? {}) }),
    });
  }
}

export async function deleteRecords(collection: Collection, ids: string[]): Promise<void> {
  for (const batch of batches(ids, BATCH)) await collection.delete({ ids: batch });
}

/** Deletes the collections of the workspace with this id, which a shared server would otherwise keep. */
export async function dropCollections(id: string): Promise<void> {
  const chroma = await connectChroma();
  const limit = (await chroma.countCollections()) + 1;
  for (const { name, metadata } of await chroma.listCollections({ limit })) {
    if (metadata?.workspace === id) await chroma.deleteCollection({ name });
  }
}
