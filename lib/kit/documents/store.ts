// The document index, in two Chroma collections: the passages, and one entry for each document.
// A passage counts only while its document's entry names its revision. A new revision is written
// beside the old one and takes over in a single write, so a kill never leaves half a document.
import type { Collection, Where } from "chromadb";
import {
  openCollection,
  storedMetadata,
  usingChroma,
  whileUpdating,
} from "../vectors/collections.ts";
import { WorkbookError } from "../system/errors.ts";
import type { Match } from "../vectors/search.ts";
import { settings } from "../system/settings.ts";
import { unpackVectors } from "./vectors.ts";

export const ENTRY_VERSION = 1;

// A type, since an interface would not pass for Chroma's metadata.
export type Entry = {
  version: number;
  /** Stands for the file's path. */
  key: string;
  /** The name that citations use. */
  id: string;
  /** Relative for a file inside the course, else absolute. Release 0.1.0 wrote all as relative. */
  path: string;
  /** Empty until the first revision is whole, and while the document is being deleted. */
  revision: string;
  /** Of the file's bytes. */
  hash: string;
  /** 0 for a file that has no pages. */
  pages: number;
  passages: number;
  /** What to say about its scanned and empty pages, or "". */
  gaps: string;
  /** The version of the readers. 0 or absent if the file must be read again although unchanged. */
  reader?: number;
};

export type PassageMetadata = {
  key: string;
  revision: string;
  /** Of the passage's text. */
  hash: string;
  /** 0 in a file that has no pages. */
  page: number;
  /** Of its paragraphs and sentences. A passage that release 0.1.0 stored has none. */
  vectors?: string;
};

export interface Passage extends Match {
  page?: number;
  /** Its own id in Chroma. `id` names its document. */
  chunkId?: string;
}

export interface DocumentInfo {
  id: string;
  pages?: number;
  passages: number;
}

export interface Store {
  entries: Collection;
  passages: Collection;
}

export async function openStore(): Promise<Store> {
  const open = (kind: string) => openCollection({ kind, model: settings.embedModel, source: "" });
  return { entries: await open("documents"), passages: await open("passages") };
}

function checked(entry: unknown): Entry {
  if ((entry as Entry | null)?.version === ENTRY_VERSION) return entry as Entry;
  throw new WorkbookError(
    "The document index is damaged, or comes from a newer version of the course.",
    "It was left as it is. Update the course, or set WORKSPACE_DIR to a new folder.",
  );
}

export async function readEntries({ entries }: Store): Promise<Entry[]> {
  return [...(await storedMetadata(entries)).values()].map(checked);
}

export function writeEntry({ entries }: Store, entry: Entry): Promise<void> {
  // Chroma wants a vector with every record. Nothing searches these.
  return entries.upsert({ ids: [entry.key], embeddings: [[1]], metadatas: [entry] });
}

/** Deletes the passages of every revision but the entry's own. */
export async function dropOtherRevisions(store: Store, { key, revision }: Entry): Promise<void> {
  await store.passages.delete({ where: { $and: [{ key }, { revision: { $ne: revision } }] } });
}

/** Hides the document first, and forgets it last, so that an interrupted removal can be redone. */
export async function removeEntry(store: Store, entry: Entry): Promise<void> {
  await writeEntry(store, { ...entry, revision: "" });
  await store.passages.delete({ where: { key: entry.key } });
  await store.entries.delete({ ids: [entry.key] });
}

export async function listDocuments(): Promise<DocumentInfo[]> {
  const entries = await usingChroma(async () => readEntries(await openStore()));
  return entries
    .filter(({ revision }) => revision)
    .map(({ id, pages, passages }) => ({ id, ...(pages > 0 && { pages }), passages }))
    .sort((a, b) => a.id.localeCompare(b.id, "en"));
}

/** Takes a document out of the index, and says whether it was there. The file is not touched. */
export async function deleteDocument(id: string): Promise<boolean> {
  const store = await openStore();
  return whileUpdating(store.passages, async () => {
    const entry = (await readEntries(store)).find((one) => one.id === id.normalize("NFC"));
    if (entry) await removeEntry(store, entry);
    return entry !== undefined;
  });
}

/**
 * The passages nearest to a vector, and then any others that `alsoIds` names. It takes no lock, so it
 * answers while a file is being added.
 */
export async function nearestPassages(
  vector: number[],
  nResults: number,
  alsoIds: string[] = [],
): Promise<Passage[]> {
  const nearest = await queryPassages(vector, nResults);
  const ids = alsoIds.filter((id) => !nearest.some(({ chunkId }) => chunkId === id));
  return ids.length > 0 ? [...nearest, ...(await queryPassages(vector, ids.length, ids))] : nearest;
}

function queryPassages(vector: number[], nResults: number, ids?: string[]): Promise<Passage[]> {
  return usingChroma(async () => {
    const store = await openStore();
    const met = new Map<string, string>();
    let where: Where | undefined;
    for (;;) {
      const query = { queryEmbeddings: [vector], nResults, where, ids };
      const rows = (await store.passages.query<PassageMetadata>(query)).rows()[0];
      const hits = rows.flatMap(({ id, metadata, document, distance }) =>
        metadata && document
          ? [{ ...metadata, chunkId: id, text: document, score: 1 - (distance ?? 1) }]
          : [],
      );
      for (const { revision, key } of hits) met.set(revision, key);
      if (met.size === 0) return [];

      const { metadatas } = await store.entries.get({ ids: [...new Set(met.values())] });
      const current = new Map(metadatas.map(checked).map(({ revision, id }) => [revision, id]));
      if (hits.every(({ revision }) => current.has(revision))) {
        return hits.map(({ revision, score, text, page, chunkId, vectors }) => {
          unpackVectors(vectors);
          return { id: current.get(revision)!, score, text, ...(page > 0 && { page }), chunkId };
        });
      }
      where = { revision: { $nin: [...met.keys()].filter((one) => !current.has(one)) } };
    }
  });
}
