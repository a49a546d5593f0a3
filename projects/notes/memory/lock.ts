import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { AppError } from "../core/errors.ts";

/** The holder touches its lock every second, so one this old belongs to a killed process. */
const STALE_MS = 10_000;
const PATIENCE_MS = 60_000;

/** Runs `work` while no other process holds the lock on `path`, which need not exist. */
export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  // A laptop that slept wakes with a lock that looks stale. That is no reason to crash.
  const options = { stale: STALE_MS, update: 1000, realpath: false, onCompromised() {} };
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
    const release = await lock(path, options).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ELOCKED") throw error;
    });
    if (release) return work().finally(() => release().catch(() => {}));
    await sleep(10 + Math.random() * 40);
  }
  throw new AppError("busy", `Another program has held ${path} for a minute. Try again later.`);
}
