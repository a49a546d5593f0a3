// The notes on disk. A reader needs no lock, because a write replaces the whole file in one step.
import { mkdir, open, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeFile } from "atomically";
import { AppError, messageOf } from "../core/errors.ts";
import type { Note } from "../core/note.ts";
import { formatStore, parseStore, VERSION } from "./format.ts";
import { withLock } from "./lock.ts";

const NAME = "notes.json";
const MAX_BYTES = 50_000_000;

type Notes = readonly Note[];

interface Job {
  change(notes: Notes): Notes;
  resolve(notes: Notes): void;
  reject(error: unknown): void;
}

export interface Store {
  folder: string;
  read(): Promise<Notes>;
  /** Reads, changes and writes under the lock. If `change` throws, nothing is written. */
  update(change: (notes: Notes) => Notes): Promise<Notes>;
  describe(): Promise<{ file: string; bytes: number; version: number }>;
}

export function openStore(folder: string): Store {
  const file = join(folder, NAME);
  let known: { bytes: Buffer; notes: Notes } | undefined;
  const waiting: Job[] = [];
  let queue = Promise.resolve();

  /** Comparing bytes is far quicker than parsing them, and unlike a timestamp it cannot be wrong. */
  async function read(): Promise<Notes> {
    const bytes = await readBytes(file);
    if (!bytes) return [];
    if (!known?.bytes.equals(bytes)) known = { bytes, notes: parseStore(bytes, file) };
    return known.notes;
  }

  async function write(notes: Notes): Promise<void> {
    const bytes = formatStore(notes);
    if (bytes.length > MAX_BYTES) {
      throw new AppError("too_large", "The store is full, at 50 MB. Delete some notes first.");
    }
    await removeLeftovers(folder);
    await writeFile(file, bytes, { mode: 0o600 });
    known = { bytes, notes };
  }

  /** Every change that came in while we waited for the lock shares one write. */
  async function flush(): Promise<void> {
    const batch: Job[] = [];
    try {
      await mkdir(folder, { recursive: true });
      const after = await withLock(file, async () => {
        const before = await read();
        batch.push(...waiting.splice(0));
        const results = applyAll(batch, before);
        const last = results[results.length - 1];
        if (last !== before) await write(last);
        return results;
      });
      batch.forEach((job, index) => job.resolve(after[index]));
    } catch (error) {
      for (const job of batch.length > 0 ? batch : waiting.splice(0)) job.reject(error);
    }
  }

  const update: Store["update"] = (change) =>
    new Promise<Notes>((resolve, reject) => {
      if (waiting.push({ change, resolve, reject }) === 1) queue = queue.then(flush);
    }).catch(explain);

  function explain(error: NodeJS.ErrnoException): never {
    if (!error.syscall) throw error;
    const fix = "Check WORKSPACE_DIR, its permissions and the free space.";
    throw new AppError("internal", `${file} cannot be used (${messageOf(error)}). ${fix}`);
  }

  return {
    folder,
    read: () => read().catch(explain),
    update,
    describe: async () => ({ file, bytes: (await readBytes(file))?.length ?? 0, version: VERSION }),
  };
}

/** The notes after each job. One that throws is rejected, and the rest go on without it. */
function applyAll(jobs: Job[], notes: Notes): Notes[] {
  return jobs.map(({ change, reject }) => {
    try {
      notes = change(notes);
    } catch (error) {
      reject(error);
    }
    return notes;
  });
}

async function readBytes(file: string): Promise<Buffer | undefined> {
  const handle = await open(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
  });
  if (!handle) return undefined;
  try {
    if ((await handle.stat()).size <= MAX_BYTES) return await handle.readFile();
    throw new AppError("too_large", `${file} is over 50 MB. Move it away, or shorten it.`);
  } finally {
    await handle.close();
  }
}

/** A write that was killed leaves its temporary file behind. */
async function removeLeftovers(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (name.startsWith(`${NAME}.tmp-`)) await rm(join(folder, name), { force: true });
  }
}
