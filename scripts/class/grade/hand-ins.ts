// Finds the notebooks in a folder of hand-ins: loose, in a folder for each student, or zipped.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { unzipSync } from "fflate";
import { messageOf } from "../../../lib/kit/system/errors.ts";
import { zipPath } from "../../course/files.ts";
import { MAX_NOTEBOOK_BYTES } from "../../lessons/open.ts";
import { platformStudent, studentOf, type Student } from "./names.ts";

export interface HandIn {
  student: Student;
  /** Its path within the folder. */
  file: string;
  /** Throws if there is no notebook to read, and says why. */
  read: () => Uint8Array;
}

interface Entry {
  parts: string[];
  read: () => Uint8Array;
  /** A zip that would not open may hold a notebook, so it needs a row. */
  isBroken?: boolean;
}

const NOTEBOOK = /\.ipynb(\.json|\.txt)?$/i;
/** Tools' own folders, the copies that `npm run reset` and `update` keep, and our own results. */
const IGNORED = /^(\.|__MACOSX$|node_modules$|workspace$|Thumbs\.db$|desktop\.ini$)/;
const NOT_HANDED_IN = /^(grades(-\d+)?\.(csv|html)|index\.html)$/;
const OTHER_ARCHIVE = /\.(7z|rar|tar|tgz|tar\.gz)$/i;
const MAX_ZIP_BYTES = 500 * 2 ** 20;
const MAX_ZIP_DEPTH = 2;

const failing = (reason: string) => (): never => {
  throw new Error(reason);
};

export function findHandIns(dir: string, slugs: string[]): HandIn[] {
  const entries = walk(dir, []).filter(({ parts }) => !NOT_HANDED_IN.test(parts.join("/")));
  const depth = wrapperDepth(entries, slugs);
  const all = entries.map(({ parts, read, isBroken }) => ({
    student: studentOf(parts.slice(depth), slugs),
    file: parts.join("/"),
    read,
    wanted: isBroken || NOTEBOOK.test(parts.at(-1)!),
  }));
  const found = all.filter(({ wanted }) => wanted);
  const seen = new Set(found.map(({ student }) => JSON.stringify(student)));
  // Someone who handed in only a PDF must not vanish from the list.
  for (const other of all) {
    if (seen.has(JSON.stringify(other.student))) continue;
    seen.add(JSON.stringify(other.student));
    const archive = all.find(
      ({ student, file }) => OTHER_ARCHIVE.test(file) && isDeepStrictEqual(student, other.student),
    );
    const reason = archive
      ? "Only zip files are opened. Unpack this one, and grade again."
      : "No notebook was handed in.";
    found.push({ ...(archive ?? other), read: failing(reason) });
  }
  return found.sort((a, b) => a.file.localeCompare(b.file, "en", { numeric: true }));
}

/** Unpacking a download often leaves one folder around everyone's work. It names no student. */
function wrapperDepth(entries: Entry[], slugs: string[], depth = 0): number {
  const [first, ...others] = new Set(entries.map(({ parts }) => parts[depth]));
  const inside = entries.map(({ parts }) => parts[depth + 1]);
  const isOnesOwn = (name?: string) =>
    !name || name === "notebooks" || slugs.some((slug) => name === `${slug}.ipynb`);
  if (!first || others.length > 0 || platformStudent(first) || inside.some(isOnesOwn)) return depth;
  return wrapperDepth(entries, slugs, depth + 1);
}

function walk(path: string, parts: string[]): Entry[] {
  return readdirSync(path, { withFileTypes: true }).flatMap((entry): Entry[] => {
    if (IGNORED.test(entry.name)) return [];
    const inner = join(path, entry.name);
    const here = [...parts, entry.name.normalize()];
    if (entry.isDirectory()) {
      const found = walk(inner, here);
      return found.length > 0 ? found : [{ parts: here, read: failing("The folder is empty.") }];
    }
    if (!entry.isFile()) return [{ parts: here, read: failing("It is a link, not a file.") }];
    const read = tooLarge(entry.name, statSync(inner).size) ?? (() => readFileSync(inner));
    return expand({ parts: here, read }, 0);
  });
}

function tooLarge(name: string, size: number): (() => never) | undefined {
  const limit = /\.zip$/i.test(name) ? MAX_ZIP_BYTES : MAX_NOTEBOOK_BYTES;
  return size > limit ? failing(`It is larger than ${limit / 2 ** 20} MB.`) : undefined;
}

/** A zip is read in memory, one file at a time, so no name in it can write to the disk. */
function expand(entry: Entry, depth: number): Entry[] {
  if (!/\.zip$/i.test(entry.parts.at(-1)!) || depth >= MAX_ZIP_DEPTH) return [entry];
  const sizes = new Map<string, number>();
  try {
    unzipSync(entry.read(), { filter: (file) => !sizes.set(file.name, file.originalSize) });
  } catch (error) {
    const read = failing(`The zip file cannot be opened: ${messageOf(error)}`);
    return [{ ...entry, read, isBroken: true }];
  }
  const inside = [...sizes].flatMap(([name, size]) => {
    const parts = zipPath(name).split("/");
    if (parts.some((part) => !part || (part !== "." && IGNORED.test(part)))) return [];
    const read = () => unzipSync(entry.read(), { filter: (file) => file.name === name })[name];
    const file = { parts: [...entry.parts, ...parts], read: tooLarge(name, size) ?? read };
    return expand(file, depth + 1);
  });
  return inside.length > 0 ? inside : [entry];
}
