// The plumbing under picture search: reading files, and keeping a folder's index up to date.
import type { Collection } from "chromadb";
import { clipId, clipName, usesStandIn } from "../vectors/picture-model.ts";
import { openCollection } from "../vectors/collections.ts";
import { WorkbookError } from "../system/errors.ts";
import { settings } from "../system/settings.ts";
import { listPictures, realFolder } from "./list.ts";
import type { Skipped } from "./skipped.ts";
import { skippedFile, syncPictures, type EmbedPictures, type SyncReport } from "./sync.ts";

export { readPicture } from "./read.ts";
export { ASSORTED_SUBJECTS } from "./subjects.ts";

const MAX_NAMED = 20;

export interface PictureIndex {
  collection: Collection;
  /** A record's id is its path within this folder. */
  folder: string;
  report: SyncReport;
}

/** The up-to-date collection for a folder and the model in use. Only new pictures are embedded. */
export async function indexPictures(
  dir: string,
  embed: EmbedPictures,
  onProgress?: (done: number, total: number) => void,
): Promise<PictureIndex> {
  const folder = realFolder(dir);
  const listing = listPictures(folder);
  const collection = await openCollection({
    kind: "images",
    model: await clipId(),
    source: folder,
  });
  if (usesStandIn() && !settings.clipModel && !settings.unattended) {
    tellOnce(`Picture search uses ${clipName()}, since CLIP could not be downloaded.`);
  }

  const report = await syncPictures(collection, listing, { embed, onProgress });
  const skipped = describeSkipped(report.skipped, skippedFile(collection));
  if (report.unchanged + report.embedded + report.reused === 0) {
    throw new WorkbookError(`No picture in ${folder} can be read.`, skipped);
  }
  if (skipped) tellOnce(skipped);
  return { collection, folder, report };
}

/** A file's name may hold line breaks and terminal codes. */
export const oneLine = (name: string): string => name.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, "\uFFFD");

function describeSkipped(skipped: Skipped[], fullList: string): string {
  const lines = skipped
    .slice(0, MAX_NAMED)
    .map(({ id, reason, fix }) => `Skipped: ${oneLine(id)} ${reason}. ${fix}`);
  const more = skipped.length - lines.length;
  return [...lines, ...(more > 0 ? [`Skipped ${more} more, listed in ${fullList}`] : [])].join(
    "\n",
  );
}

const told = new Set<string>();

function tellOnce(message: string): void {
  if (!told.has(message)) console.error(message);
  told.add(message);
}
