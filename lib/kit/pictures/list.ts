// Finds the pictures in a folder, without opening any.
import { readdirSync, realpathSync, statSync, type Dirent } from "node:fs";
import { join, sep } from "node:path";
import { codeOf, WorkbookError } from "../system/errors.ts";
import { cannotOpen, isPictureName, type PictureError } from "./read.ts";

export const MAX_PICTURES = 100_000;

/** Hidden files, macOS's "._" companions, a NAS's thumbnails and Windows' bin. */
const IGNORED = /^\.|^@eaDir$|^\$RECYCLE\.BIN$/i;

export interface PictureFile {
  /** The path within the folder, with "/" on every system. */
  id: string;
  path: string;
  /** Differs whenever the file may have changed. */
  stamp: string;
}

export interface Listing {
  files: PictureFile[];
  /** Subfolders and links that could not be followed, by id. */
  faults: Map<string, PictureError>;
}

/** The folder's one true path, so that two ways of naming it share an index. */
export function realFolder(folder: string): string {
  const fix = "Set IMAGES_DIR to a folder of pictures, or remove it to use the samples.";
  try {
    if (statSync(folder).isDirectory()) return realpathSync(folder);
  } catch (error) {
    const fault = codeOf(error) === "ENOENT" ? "does not exist" : "cannot be opened";
    throw new WorkbookError(`The picture folder ${folder} ${fault}.`, fix);
  }
  throw new WorkbookError(`${folder} is a file, not a folder.`, fix);
}

// Synchronous on purpose: for many small calls that is several times as fast as the thread pool.
export function listPictures(folder: string, limit = MAX_PICTURES): Listing {
  const top = realFolder(folder);
  const { files, faults }: Listing = { files: [], faults: new Map() };
  const visited = new Set<string>();
  // Linked folders wait until the end, so that a picture is known by its real place if it has one.
  const linked: { real: string; prefix: string }[] = [];

  function visitFolder(real: string, prefix: string): void {
    if (visited.has(real) || files.length > limit) return;
    visited.add(real);
    const entries = readdirSync(real, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (IGNORED.test(entry.name)) continue;
      const id = prefix + entry.name;
      const path = join(real, entry.name);
      try {
        visit(entry, id, path);
      } catch (error) {
        if (entry.isDirectory() || isPictureName(id)) faults.set(id, cannotOpen(id, error));
      }
    }
  }

  function visit(entry: Dirent, id: string, path: string): void {
    if (entry.isDirectory()) return visitFolder(path, `${id}/`);
    if (entry.isFile() && !isPictureName(id)) return;
    const stats = statSync(path);
    if (stats.isDirectory()) {
      const real = realpathSync(path);
      const leadsUp = top.startsWith(real.endsWith(sep) ? real : real + sep);
      if (!leadsUp) linked.push({ real, prefix: `${id}/` });
    } else if (stats.isFile() && isPictureName(id)) {
      // The change time catches an edit that kept the size and restored the modification time.
      files.push({ id, path, stamp: `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` });
    }
  }

  linked.push({ real: top, prefix: "" });
  for (const { real, prefix } of linked) {
    try {
      visitFolder(real, prefix);
    } catch (error) {
      if (real === top) throw cannotOpen(folder, error);
      faults.set(prefix, cannotOpen(prefix, error));
    }
  }

  if (files.length > limit) {
    const problem = `${folder} holds more than ${limit.toLocaleString("en")} pictures.`;
    throw new WorkbookError(problem, "Set IMAGES_DIR to one of its subfolders.");
  }
  if (files.length + faults.size === 0) {
    throw new WorkbookError(
      `There are no pictures in ${folder} or its subfolders.`,
      "Put JPEG, PNG or WebP files there, or set IMAGES_DIR to another folder.",
    );
  }
  return { files, faults };
}
