// Finds the files that a path stands for, without opening any.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { codeOf, WorkbookError } from "../system/errors.ts";

export const MAX_FILES = 10_000;

/** Hidden files, Word's lock files, and what Windows and npm leave in folders. */
const IGNORED = /^\.|^~\$|^(Thumbs\.db|desktop\.ini|\$RECYCLE\.BIN|node_modules|__MACOSX)$/i;

export interface Skipped {
  name: string;
  /** Whole sentences that name the file, the cause and what to do. */
  reason: string;
}

export interface DocumentFile {
  /** The path within the folder, with "/" on every system, or a lone file's name. */
  name: string;
  /** Its one true path, so that two ways of naming a file are one document. */
  path: string;
}

/** A name goes into citations and terminals, so it must stay on one line. */
export const printable = (name: string): string =>
  name.normalize("NFC").replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, "\uFFFD");

export function listFiles(given: string): {
  top: string;
  files: DocumentFile[];
  faults: Skipped[];
} {
  if (!existsSync(given)) {
    throw new WorkbookError(`There is no file or folder at ${given}.`, "Check the path.");
  }
  const files: DocumentFile[] = [];
  const faults: Skipped[] = [];
  const top = realpathSync.native(given);
  const visited = new Set<string>();

  function visit(written: string, name: string): void {
    if (files.length > MAX_FILES) return;
    try {
      const path = realpathSync.native(written);
      const isFolder = statSync(path).isDirectory();
      // A link to a folder is not followed: it could lead anywhere, or round in a circle.
      if (isFolder && path !== written) {
        faults.push({ name, reason: `${name} is a link to a folder. Add that folder itself.` });
        return;
      }
      if (visited.has(path)) return;
      visited.add(path);
      if (!isFolder) return void files.push({ name, path });
      for (const entry of readdirSync(path).sort()) {
        if (IGNORED.test(entry)) continue;
        visit(join(path, entry), printable(path === top ? entry : `${name}/${entry}`));
      }
    } catch (error) {
      faults.push({ name, reason: `${name} cannot be opened (${codeOf(error)}).` });
    }
  }

  visit(top, printable(basename(given)));
  if (files.length > MAX_FILES) {
    throw new WorkbookError(`${given} holds more than ${MAX_FILES} files.`, "Add its subfolders.");
  }
  return { top, files, faults };
}
