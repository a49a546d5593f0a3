// A lock between processes: a folder that holds one file, named after the process that has it.
// A waiter removes a dead holder's file by that name, so it can never remove a newer holder's.
// Lock libraries remove the whole lock, and two waiters can then both get in.
import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AppError } from "../core/errors.ts";

const HEARTBEAT_MS = 1000;
/** A date may come from a wrong clock, so a waiter also watches this long for a heartbeat. */
const WATCH_MS = 3 * HEARTBEAT_MS;
const STALE_MS = 10_000;
const PATIENCE_MS = 60_000;

/** Runs `work` while no other process holds the lock on `path`, which need not exist. */
export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const modified = () => fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  let lastWrite = modified();
  let deadline = performance.now() + PATIENCE_MS;
  for (let pause = 20; performance.now() < deadline; pause = Math.min(pause * 1.5, 500)) {
    const release = tryLock(path);
    if (release) {
      try {
        return await work();
      } finally {
        release();
      }
    }
    await sleep(pause * Math.random());
    // Patience runs out only if nothing moves. A queue of other writers is worth waiting in.
    if (modified() !== lastWrite) {
      lastWrite = modified();
      deadline = performance.now() + PATIENCE_MS;
    }
  }
  throw new AppError("busy", `Another program has held ${path} for a minute. Try again later.`);
}

/** The function that releases the lock, or undefined if it is taken. */
function tryLock(path: string): (() => void) | undefined {
  const lock = `${path}.lock`;
  fs.mkdirSync(dirname(lock), { recursive: true });
  const name = claim(lock) ?? (removeIfAbandoned(lock) ? claim(lock) : undefined);
  if (!name) return undefined;
  watched.delete(lock);
  const touch = (): void => fs.utimes(lock, new Date(), new Date(), () => {});
  const heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    remove(lock, [name]);
  };
}

/** The name of our file, if it is now alone in the lock. */
function claim(lock: string): string | undefined {
  const name = [machine(), process.pid, startOf(process.pid), randomUUID()].join("_");
  return unlessRaced(() => {
    fs.mkdirSync(lock);
    fs.writeFileSync(join(lock, name), "");
    // A waiter may have removed our folder while it was empty, and made its own.
    if (fs.readdirSync(lock).length === 1) return name;
    remove(lock, [name]);
  });
}

function remove(lock: string, names: string[]): void {
  for (const name of names) fs.rmSync(join(lock, name), { force: true, recursive: true });
  unlessRaced(() => fs.rmdirSync(lock)); // Fails if a new holder's file is there.
}

/** How each lock that we wait for looked when it last changed. */
const watched = new Map<string, { look: string; since: number; isReported?: boolean }>();

function removeIfAbandoned(lock: string): boolean {
  const names = unlessRaced(() => fs.readdirSync(lock));
  const date = unlessRaced(() => fs.statSync(lock).mtimeMs);
  if (!names || date === undefined) return false;
  const look = `${names} ${date}`;
  if (watched.get(lock)?.look !== look) watched.set(lock, { look, since: performance.now() });
  const watch = watched.get(lock)!;
  const isSilent = performance.now() - watch.since > WATCH_MS;
  const isStale = Math.abs(Date.now() - date) > STALE_MS;
  const isGone = (name: string): boolean => hasEnded(name) ?? (isStale && isSilent);
  if (names.length > 0 ? names.every(isGone) : isStale) {
    remove(lock, names);
    return true;
  }
  if (isSilent && !watch.isReported) {
    watch.isReported = true;
    const holder = names[0]?.split("_")[1];
    const who = holder ? `Process ${holder}` : "Another process";
    console.error(`${who} holds ${lock} and is paused, busy or gone. Waiting for it…`);
  }
  return false;
}

/** Whether a holder has ended, or undefined if only its heartbeat can tell. */
function hasEnded(name: string): boolean | undefined {
  const [itsMachine, pid, start] = name.split("_");
  if (itsMachine !== machine()) return undefined;
  try {
    process.kill(Number(pid), 0); // Sends nothing.
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ESRCH") return true;
  }
  // Ids are reused, so the process with this id may be another one.
  const now = startOf(Number(pid));
  return now && start ? now !== start : undefined;
}

/** When a process started. Only Linux tells. */
function startOf(pid: number): string {
  const fields = fromProc(`${pid}/stat`).split(") ").at(-1)!.split(" ");
  return fields[0] === "Z" ? "ended" : (fields[19] ?? "");
}

/** Process ids mean nothing on another machine or in another container that shares the folder. */
function machine(): string {
  const container = fromProc("self/ns/pid", fs.readlinkSync);
  const parts = [hostname(), fromProc("sys/kernel/random/boot_id"), container];
  return createHash("sha256").update(parts.join()).digest("hex").slice(0, 12);
}

function fromProc(path: string, read: (path: string) => unknown = fs.readFileSync): string {
  try {
    return String(read(`/proc/${path}`));
  } catch {
    return "";
  }
}

/** Undefined if another process made, filled or removed the folder first. */
function unlessRaced<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    const { code = "", syscall, path = "" } = error as NodeJS.ErrnoException;
    // Windows refuses every use of a folder while its removal is under way.
    const isBeingRemoved =
      process.platform === "win32" &&
      ["EPERM", "EBUSY"].includes(code) &&
      (syscall !== "mkdir" || fs.readdirSync(dirname(path)).includes(basename(path)));
    if (!isBeingRemoved && !["EEXIST", "ENOENT", "ENOTEMPTY"].includes(code)) throw error;
  }
}
