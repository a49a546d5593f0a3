import { rm, stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { AppError } from "../core/errors.ts";

/** The holder touches its lock every second, so one this old belongs to a killed process. */
const STALE_MS = 10_000;
const NEVER = Number.MAX_SAFE_INTEGER;
const PATIENCE_MS = 60_000;

const modified = (path: string): Promise<number | undefined> =>
  stat(path).then(
    ({ mtimeMs }) => mtimeMs,
    () => undefined,
  );

/** The function that releases the lock, or undefined if someone else holds it. */
async function tryLock(path: string, stale: number): Promise<(() => Promise<void>) | undefined> {
  try {
    // A laptop that slept wakes with a lock that looks stale. That is no reason to crash.
    const release = await lock(path, { stale, update: 1000, realpath: false, onCompromised() {} });
    return () => release().catch(() => {});
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
  }
}

/**
 * Left to the library, two waiters can both find a lock stale, and the slower then removes the
 * quicker one's new lock. So they take turns, and look again when it is theirs.
 */
async function removeIfStale(path: string): Promise<void> {
  const isStale = async (): Promise<boolean> =>
    Date.now() - ((await modified(`${path}.lock`)) ?? Infinity) > STALE_MS;
  const release = (await isStale()) && (await tryLock(`${path}.takeover`, STALE_MS));
  if (!release) return;
  try {
    if (await isStale()) await rm(`${path}.lock`, { recursive: true, force: true });
  } finally {
    await release();
  }
}

/** Runs `work` while no other process holds the lock on `path`, which need not exist. */
export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  // Patience runs out only if nothing moves. A queue of other writers is worth waiting in.
  let lastWrite = await modified(path);
  let deadline = Date.now() + PATIENCE_MS;
  for (let pause = 20; Date.now() < deadline; pause = Math.min(pause * 1.5, 1000)) {
    const release = await tryLock(path, NEVER);
    if (release) return work().finally(release);
    await removeIfStale(path);
    await sleep(pause * Math.random());
    const written = await modified(path);
    if (written !== lastWrite) [lastWrite, deadline] = [written, Date.now() + PATIENCE_MS];
  }
  throw new AppError("busy", `Another program has held ${path} for a minute. Try again later.`);
}
