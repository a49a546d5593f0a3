// Brings the index up to date with a file or a folder.
import { statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { whileUpdating } from "../vectors/collections.ts";
import { codeOf, WorkbookError } from "../system/errors.ts";
import { root } from "../system/settings.ts";
import { listFiles, printable, type DocumentFile, type Skipped } from "./list.ts";
import { pagesOf, readBytes, type Page } from "./read.ts";
import * as index from "./store.ts";
import { fingerprint, writePassages, type Written } from "./write.ts";

/** Raise it when the readers or the chunks change, so that unchanged files are read again. */
const READER_VERSION = 3;

const RUN_OCR = "If it is a scan, run it through OCR (such as OCRmyPDF) and add the result.";

export interface IngestOptions {
  /** Within the file `name`: its pages, or its passages if it has no pages. */
  onProgress?: (done: number, total: number, name: string) => void;
}

export interface IngestReport {
  /** The ids of the documents that were new or edited. */
  added: string[];
  unchanged: string[];
  /** Moved, or no longer in the folder. */
  removed: string[];
  /** Files that were not read, and pages that were not, of files that were. */
  skipped: Skipped[];
  /** How many passages were stored, and how many of those needed a new vector. */
  passages: number;
  embedded: number;
}

interface Run extends IngestOptions {
  chunk(text: string): string[];
  store: index.Store;
  entries: Map<string, index.Entry>;
  report: IngestReport;
}

/** A fault of one file, which does not stop the others. Faults of Chroma or the model do. */
class Unreadable extends Error {}

function unreadable(error: unknown): never {
  throw error instanceof WorkbookError ? new Unreadable(error.message) : error;
}

/** `chunk` cuts a page into passages. */
export async function ingestFiles(
  path: string,
  chunk: Run["chunk"],
  options: IngestOptions,
): Promise<IngestReport> {
  const { top, files, faults: skipped } = listFiles(resolve(path));
  const store = await index.openStore();
  return whileUpdating(store.passages, async () => {
    const entries = new Map((await index.readEntries(store)).map((one) => [one.key, one]));
    const report = { added: [], unchanged: [], removed: [], skipped, passages: 0, embedded: 0 };
    const run: Run = { ...options, chunk, store, entries, report };
    for (const file of files) {
      await ingestFile(run, file).catch((error: unknown) => {
        if (!(error instanceof Unreadable)) throw error;
        const kept = entries.get(keyOf(file))?.revision ? " Its earlier text stays indexed." : "";
        skipped.push({ name: file.name, reason: error.message + kept });
      });
    }
    // Last of all, because a renamed file takes its vectors from the passages under its old name.
    for (const entry of [...entries.values()]) {
      if (resolve(root, entry.path).startsWith(top + sep) && isGone(entry)) await drop(run, entry);
    }
    if (files.length + skipped.length + report.removed.length === 0) {
      throw new WorkbookError(`There are no files in ${top}.`, "Name a folder of documents.");
    }
    return report;
  });
}

const keyOf = (file: DocumentFile): string => fingerprint(relative(root, file.path));

async function ingestFile(run: Run, file: DocumentFile): Promise<void> {
  const { chunk, store, entries, report } = run;
  const bytes = await readBytes(file.path, file.name).catch(unreadable);
  const key = keyOf(file);
  const hash = fingerprint(bytes);
  const revision = fingerprint(`${READER_VERSION} ${key} ${hash}`);
  const movedFrom = [...entries.values()].filter((one) => one.hash === hash && isGone(one));

  let entry = entries.get(key);
  if (entry?.revision === revision) report.unchanged.push(entry.id);
  else {
    const others = [...entries.values()].filter((one) => !movedFrom.includes(one));
    const before = entry ?? { ...newEntry(file, others), hash };
    // Listed before its first passage is written, so that no passage is ever without an owner.
    if (!entry) await index.writeEntry(store, before);
    const source = readOrSkip(bytes, file.name);
    const onProgress = (done: number, total: number) => run.onProgress?.(done, total, before.id);
    const written = await writePassages(
      store.passages,
      { key, revision },
      source,
      chunk,
      onProgress,
    )
      .then((result) => withText(result, file.name))
      .catch(async (error: unknown) => {
        if (error instanceof Unreadable && !before.revision) await index.removeEntry(store, before);
        throw error;
      });
    const { pages, passages, embedded } = written;
    entry = { ...before, revision, hash, pages, passages, gaps: describeGaps(written, before.id) };
    await index.writeEntry(store, entry);
    entries.set(key, entry);
    report.added.push(entry.id);
    report.passages += passages;
    report.embedded += embedded;
  }
  // Also for an unchanged file: the run that added it may have been killed just here.
  await index.dropOtherRevisions(store, entry);
  for (const old of movedFrom) await drop(run, old);
  if (entry.gaps) report.skipped.push({ name: entry.id, reason: entry.gaps });
}

async function* readOrSkip(bytes: Buffer, name: string): AsyncGenerator<Page> {
  try {
    yield* pagesOf(bytes, name);
  } catch (error) {
    unreadable(error);
  }
}

function withText(written: Written, name: string): Written {
  if (written.passages > 0) return written;
  throw new Unreadable(`${name} has no text that can be read. ${RUN_OCR}`);
}

/** Two files of one name are told apart by the folders that they are in. */
function newEntry(file: DocumentFile, others: index.Entry[]): index.Entry {
  const taken = new Set(others.map(({ id }) => id));
  const steps = printable(file.path).split(sep);
  const longer = steps.map((_, i) => steps.slice(-i - 1).join("/"));
  const key = keyOf(file);
  const path = relative(root, file.path);
  const names = [file.name, ...longer.filter((one) => one.length > file.name.length)];
  const id = names.find((one) => !taken.has(one)) ?? `${file.name} (${key.slice(0, 6)})`;
  const empty = { revision: "", hash: "", pages: 0, passages: 0, gaps: "" };
  return { version: index.ENTRY_VERSION, key, id, path, ...empty };
}

/** Only "no such file" counts. A file that may not be looked at just now keeps its place. */
function isGone({ path }: index.Entry): boolean {
  try {
    return !statSync(resolve(root, path));
  } catch (error) {
    return codeOf(error) === "ENOENT";
  }
}

async function drop({ store, entries, report }: Run, entry: index.Entry): Promise<void> {
  await index.removeEntry(store, entry);
  entries.delete(entry.key);
  if (entry.revision) report.removed.push(entry.id);
}

function describeGaps({ emptyPages }: Written, id: string): string {
  if (emptyPages.length === 0) return "";
  const starts = emptyPages.filter((page, i) => emptyPages[i - 1] !== page - 1);
  const ends = emptyPages.filter((page, i) => emptyPages[i + 1] !== page + 1);
  const runs = starts.map((start, i) => (start === ends[i] ? start : `${start}-${ends[i]}`));
  const listed = runs.slice(0, 40).join(", ") + (runs.length > 40 ? " and others" : "");
  const pages = `${emptyPages.length > 1 ? "pages" : "page"} ${listed}`;
  return `${id} has no text on ${pages} (scanned or blank). The rest was indexed. ${RUN_OCR}`;
}
