// A version of the course, held in memory: read from a folder, a zip file, a tarball or git.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { unzipSync } from "fflate";
import { extract } from "tar";
import { messageOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import {
  courseFilesIn,
  folderTree,
  KEPT,
  MAX_BYTES,
  notACourse,
  tooLarge,
  type Files,
  type Tree,
} from "../../site/generate/course-files.ts";
import { DROPPED, keptCopy } from "../workbook/dropped-files.mjs";
import { git } from "./git.ts";

export { modeFor, type Files } from "../../site/generate/course-files.ts";

/** What an archive of a folder in use may hold besides the course. */
const BULK = /(^|\/)(node_modules|\.cache|\.git|__MACOSX)\//;

/** npm's tarballs carry some files under another name. */
function readTree(tree: Tree): Files {
  const alias = (path: string) =>
    DROPPED.includes(path) ? tree.read(`${KEPT}/${basename(keptCopy(path))}`) : undefined;
  return courseFilesIn({ ...tree, read: (path) => tree.read(path) ?? alias(path) });
}

export const readFolder = (dir: string, name?: string): Files => readTree(folderTree(dir, name));

function readZip(zip: Uint8Array, name: string): Files {
  let entries: Record<string, Uint8Array>;
  let bytes = 0;
  try {
    entries = unzipSync(zip, {
      filter(file) {
        if (file.name.endsWith("/") || BULK.test(file.name)) return false;
        if ((bytes += file.originalSize) > MAX_BYTES) throw tooLarge(name);
        return true;
      },
    });
  } catch (error) {
    if (error instanceof WorkbookError) throw error;
    throw notACourse(name, `cannot be unpacked (${messageOf(error)})`);
  }
  const found = new Map(Object.entries(entries).map(([path, data]) => [zipPath(path), data]));
  const paths = [...found.keys()];
  // A zip of a folder has that folder around everything.
  const around = paths.find((path) => /^[^/]+\/package\.json$/.test(path))?.split("/")[0];
  const top = found.has("package.json") ? "" : `${around}/`;
  return readTree({
    name,
    read: (path) => (found.has(top + path) ? Buffer.from(found.get(top + path)!) : undefined),
    list(path) {
      const start = `${top}${path}/`;
      const inside = paths.filter((it) => it.startsWith(start));
      const names = inside.map((it) => it.slice(start.length).split("/")[0]);
      return names.length > 0 ? [...new Set(names)] : undefined;
    },
  });
}

/** Many zips hold UTF-8 names without saying so, and those arrive a byte to a character. */
export function zipPath(name: string): string {
  const decoded = Buffer.from(name, "latin1").toString("utf8");
  const wasUtf8 = Buffer.from(decoded).toString("latin1") === name;
  return (wasUtf8 ? decoded : name).normalize().replaceAll("\\", "/");
}

export const readCommit = (dir: string, commit: string, name: string = dir): Files =>
  readZip(git(dir, "archive", "--format=zip", "-0", commit), name);

export const isGitUrl = (source: string): boolean =>
  /^([a-z+]{3,}:\/\/|[\w.-]+@[\w.-]+:)/i.test(source);

/** `source` is a git URL, or the full path of a folder, a zip file or a tarball. */
export function readSource(source: string): Files {
  if (isGitUrl(source)) return inScratch((dir) => cloneInto(dir, source));
  if (!existsSync(source)) throw notACourse(source, "does not exist");
  const stats = statSync(source);
  if (stats.isDirectory()) return readFolder(source);
  if (stats.size > MAX_BYTES) throw tooLarge(source);
  const archive = readFileSync(source);
  if (archive.toString("latin1", 0, 2) === "PK") return readZip(archive, source);
  return inScratch((dir) => untarInto(dir, source));
}

function cloneInto(dir: string, source: string): Files {
  const [url, ref] = source.replace(/^git\+/, "").split("#");
  git(dir, "clone", "--bare", "--depth=1", ...(ref ? [`--branch=${ref}`] : []), "--", url, ".");
  return readCommit(dir, "HEAD", source);
}

function untarInto(dir: string, name: string): Files {
  let bytes = 0;
  try {
    extract({
      file: name,
      cwd: dir,
      sync: true,
      strict: true,
      filter: (path, entry) =>
        "type" in entry &&
        entry.type === "File" &&
        !BULK.test(path) &&
        (bytes += entry.size) <= MAX_BYTES,
    });
  } catch (error) {
    throw notACourse(name, `cannot be unpacked (${messageOf(error)})`);
  }
  if (bytes > MAX_BYTES) throw tooLarge(name);
  const tops = [".", ...readdirSync(dir)].map((it) => join(dir, it));
  return readFolder(tops.find((it) => existsSync(join(it, "package.json"))) ?? dir, name);
}

function inScratch<T>(work: (dir: string) => T): T {
  const dir = mkdtempSync(join(tmpdir(), "workbook-update-"));
  try {
    return work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
