// Brings a collection up to date with a folder. Chroma's records are the only account of what is
// indexed, so a killed run resumes and a wiped server refills with no further bookkeeping.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { RawImage } from "@xenova/transformers";
import type { Collection, Metadata } from "chromadb";
import {
  batches,
  deleteRecords,
  storedMetadata,
  upsertRecords,
  usingChroma,
  whileUpdating,
} from "../vectors/collections.ts";
import { sha256Of } from "../system/download.ts";
import { settings } from "../system/settings.ts";
import type { Listing, PictureFile } from "./list.ts";
import { cannotOpen, checkPicture, PictureError, readPicture } from "./read.ts";
import { readSkipped, writeSkipped, type Skipped } from "./skipped.ts";

/** Pictures per run of the model. Larger batches take more memory and are no faster on a CPU. */
export const BATCH = 8;

export type EmbedPictures = (pictures: RawImage[]) => Promise<number[][]>;

export interface SyncOptions {
  embed: EmbedPictures;
  read?: (path: string) => Promise<RawImage>;
  onProgress?: (done: number, total: number) => void;
}

export interface SyncReport {
  unchanged: number;
  embedded: number;
  /** Renamed, copied or touched: the same bytes had a vector already. */
  reused: number;
  removed: number;
  skipped: Skipped[];
}

type HashedFile = PictureFile & { hash: string };

export const skippedFile = (collection: Collection): string =>
  join(settings.workspaceDir, "indexes", `${collection.name}.skipped.json`);

export async function syncPictures(
  collection: Collection,
  listing: Listing,
  options: SyncOptions,
): Promise<SyncReport> {
  const plan = await usingChroma(() => compare(collection, listing));
  if (plan.todo.length + plan.gone.length === 0 && !plan.skippedDiffers) return plan.report;
  // Whoever held the lock may have done the work, so compare again.
  return whileUpdating(collection, async () =>
    carryOut(collection, await compare(collection, listing), options),
  );
}

interface Plan {
  stored: Map<string, Metadata>;
  todo: PictureFile[];
  gone: string[];
  report: SyncReport;
  skippedDiffers: boolean;
}

async function compare(collection: Collection, { files, faults }: Listing): Promise<Plan> {
  const stored = await storedMetadata(collection);
  const remembered = await readSkipped(skippedFile(collection));
  const failed = new Map(remembered.map((one) => [one.id, one]));
  const report: SyncReport = { unchanged: 0, embedded: 0, reused: 0, removed: 0, skipped: [] };
  const todo: PictureFile[] = [];
  const gone = new Set(stored.keys());
  for (const file of files) {
    const failure = failed.get(file.id);
    if (failure?.stamp === file.stamp) {
      report.skipped.push(failure);
      continue;
    }
    gone.delete(file.id);
    if (stored.get(file.id)?.stamp === file.stamp) report.unchanged++;
    else todo.push(file);
  }
  for (const [id, { reason, fix }] of faults) report.skipped.push({ id, reason, fix });
  const skippedDiffers = !isDeepStrictEqual(report.skipped.sort(byId), remembered);
  return { stored, todo, gone: [...gone], report, skippedDiffers };
}

const byId = (a: Skipped, b: Skipped): number => (a.id < b.id ? -1 : 1);

async function carryOut(
  collection: Collection,
  { stored, todo, gone, report }: Plan,
  { embed, read = readPicture, onProgress }: SyncOptions,
): Promise<SyncReport> {
  const idByHash = new Map([...stored].map(([id, { hash }]) => [hash, id]));

  /** Does `work` on each file, and keeps the results of those that it does not fault. */
  async function attempt<F extends PictureFile, T>(files: F[], work: (file: F) => Promise<T>) {
    const results = files.map(async (file) => {
      try {
        return [await work(file)];
      } catch (error) {
        if (!(error instanceof PictureError)) throw error;
        const { reason, fix, lasting } = error;
        report.skipped.push({ id: file.id, reason, fix, ...(lasting && { stamp: file.stamp }) });
        if (stored.has(file.id)) gone.push(file.id);
        return [];
      }
    });
    return (await Promise.all(results)).flat();
  }

  let done = 0;
  try {
    for (const batch of batches(todo, BATCH)) {
      onProgress?.(done, todo.length);
      const files = await attempt(batch, withHash);
      const vectors = await vectorsByHash(
        collection,
        files.flatMap(({ hash }) => idByHash.get(hash) ?? []),
      );
      const unseen = files.filter(({ hash }) => !vectors.has(hash));
      const decoded = await attempt(unseen, async ({ hash, path }) => ({
        hash,
        picture: await read(path),
      }));
      if (decoded.length > 0) {
        const fresh = await embed(decoded.map(({ picture }) => picture));
        decoded.forEach(({ hash }, i) => vectors.set(hash, fresh[i]));
      }

      const records = files.flatMap(({ id, stamp, hash }) => {
        const embedding = vectors.get(hash);
        return embedding ? [{ id, embedding, metadata: { stamp, hash } }] : [];
      });
      await upsertRecords(collection, records);
      for (const { id, metadata } of records) idByHash.set(metadata.hash, id);
      report.embedded += decoded.length;
      report.reused += files.length - unseen.length;
      done += batch.length;
    }
  } finally {
    if (todo.length > 0) onProgress?.(done, todo.length);
    await writeSkipped(skippedFile(collection), report.skipped.sort(byId));
  }

  // Last of all, because a renamed picture takes its vector from the record with its old name.
  await deleteRecords(collection, gone);
  return { ...report, removed: gone.length };
}

async function withHash(file: PictureFile): Promise<HashedFile> {
  await checkPicture(file.path);
  const hash = await sha256Of(file.path).catch((error: unknown) => {
    throw cannotOpen(file.path, error);
  });
  return { ...file, hash };
}

/** Keyed by the hash that each record holds now: an earlier batch may have replaced it. */
async function vectorsByHash(
  collection: Collection,
  ids: string[],
): Promise<Map<unknown, number[]>> {
  if (ids.length === 0) return new Map();
  const { embeddings, metadatas } = await collection.get({
    ids: [...new Set(ids)],
    include: ["embeddings", "metadatas"],
  });
  return new Map(embeddings.map((embedding, i) => [metadatas[i]?.hash, embedding]));
}
