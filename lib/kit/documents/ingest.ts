// Brings the index up to date with a file or a folder.
import { basename, resolve, sep } from "node:path";
import { whileUpdating } from "../vectors/collections.ts";
import { messageOf, WorkbookError } from "../system/errors.ts";
import { describeGaps, describeNoText, ocrFault } from "./gaps.ts";
import { listFiles, printable, type DocumentFile, type Skipped } from "./list.ts";
import { isGone, movedEntries, pathOf, storedPath } from "./location.ts";
import { pagesOf, readBytes, type Page } from "./read.ts";
import * as index from "./store.ts";
import { fingerprint, writePassages, type Written } from "./write.ts";

/** Raise it when the readers or the chunks change, so that unchanged files are read again. */
const READER_VERSION = 4;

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
  /** Files that were not read, and pages that were not or were read by OCR, of files that were. */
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
    await followMove(run, top, files);
    const byPath = new Map([...entries.values()].map((one) => [pathOf(one), one.key]));
    for (const file of files) {
      const key = byPath.get(file.path) ?? newKey(file, entries);
      await ingestFile(run, file, key).catch((error: unknown) => {
        if (!(error instanceof Unreadable)) throw error;
        const kept = entries.get(key)?.revision ? " Its earlier text stays indexed." : "";
        skipped.push({ name: file.name, reason: error.message + kept });
      });
    }
    // Last of all, because a renamed file takes its vectors from the passages under its old name.
    for (const entry of [...entries.values()]) {
      if (pathOf(entry).startsWith(top + sep) && isGone(entry)) await drop(run, entry);
    }
    const names = new Set(files.map(({ name }) => name));
    for (const entry of [...entries.values()].filter((one) => names.has(one.id) && isGone(one))) {
      const reason = `An earlier ${entry.id} is no longer at ${pathOf(entry)}, and stays indexed. If it has moved, take it out with --delete-document.`;
      skipped.push({ name: entry.id, reason });
    }
    if (files.length + skipped.length + report.removed.length === 0) {
      throw new WorkbookError(`There are no files in ${top}.`, "Name a folder of documents.");
    }
    return report;
  });
}

/** An entry keeps its key when it moves, so the key of its old path may be taken. */
function newKey(file: DocumentFile, entries: Run["entries"]): string {
  let key = fingerprint(storedPath(file.path));
  while (entries.has(key)) key = fingerprint(key);
  return key;
}

/** Points a moved folder's entries at its new place, so that edits and deletions there count. */
async function followMove(run: Run, top: string, files: DocumentFile[]): Promise<void> {
  const { store, entries } = run;
  const hashes = new Map<DocumentFile, string>();
  const all = [...entries.values()];
  const gone = new Set(all.filter(isGone).map((one) => basename(one.path)));
  for (const file of files.filter(({ path }) => gone.has(basename(path)))) {
    hashes.set(file, await readBytes(file.path, file.name).then(fingerprint, () => ""));
  }
  const taken = new Set(all.map(pathOf));
  for (const [old, path] of movedEntries(all, top, hashes)) {
    const entry = { ...old, path: storedPath(path) };
    if (taken.has(path)) await drop(run, old);
    else {
      await index.writeEntry(store, entry);
      entries.set(entry.key, entry);
    }
  }
}

async function ingestFile(run: Run, file: DocumentFile, key: string): Promise<void> {
  const { chunk, store, entries, report } = run;
  const bytes = await readBytes(file.path, file.name).catch(unreadable);
  const hash = fingerprint(bytes);
  const movedFrom = [...entries.values()].filter((one) => one.hash === hash && isGone(one));

  let entry = entries.get(key);
  if (entry?.revision && entry.hash === hash && entry.reader === READER_VERSION) {
    report.unchanged.push(entry.id);
  } else {
    // Never the present revision, which searches go on using until this one is whole.
    const revision = fingerprint(`${READER_VERSION} ${key} ${hash} ${entry?.revision ?? ""}`);
    const others = [...entries.values()].filter((one) => !movedFrom.includes(one));
    const before = entry ?? { ...newEntry(file, key, others), hash };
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
    const { pages, passages, embedded, outcomes } = written;
    const gaps = describeGaps(outcomes, before.id);
    const reader = ocrFault(outcomes) ? 0 : READER_VERSION;
    entry = {
      ...before,
      path: storedPath(file.path),
      revision,
      hash,
      pages,
      passages,
      gaps,
      reader,
    };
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
    // Also a fault in a reader, such as PDFium running out of memory, is the fault of one file.
    if (error instanceof WorkbookError) unreadable(error);
    throw new Unreadable(
      `${name} cannot be read (${messageOf(error)}). Export it again, or split it.`,
    );
  }
}

function withText(written: Written, name: string): Written {
  if (written.passages > 0) return written;
  throw new Unreadable(describeNoText(written.outcomes, name));
}

/** Two files of one name are told apart by the folders that they are in. */
function newEntry(file: DocumentFile, key: string, others: index.Entry[]): index.Entry {
  const taken = new Set(others.map(({ id }) => id));
  const steps = printable(file.path).split(sep);
  const longer = steps.map((_, i) => steps.slice(-i - 1).join("/"));
  const path = storedPath(file.path);
  const names = [file.name, ...longer.filter((one) => one.length > file.name.length)];
  const id = names.find((one) => !taken.has(one)) ?? `${file.name} (${key.slice(0, 6)})`;
  const empty = { revision: "", hash: "", pages: 0, passages: 0, gaps: "" };
  return { version: index.ENTRY_VERSION, key, id, path, ...empty };
}

async function drop({ store, entries, report }: Run, entry: index.Entry): Promise<void> {
  await index.removeEntry(store, entry);
  entries.delete(entry.key);
  if (entry.revision) report.removed.push(entry.id);
}
