import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "./errors.ts";

/** The holder touches its lock all the time, so one this old belongs to a killed process. */
const STALE_MS = 20_000;

/** Runs `work` while no other process holds the lock on `path`, which need not exist. */
export async function withLock<T>(
  path: string,
  work: () => Promise<T>,
  onWait?: () => void,
): Promise<T> {
  const { lock } = await import("proper-lockfile");
  await mkdir(dirname(path), { recursive: true });
  for (let tries = 0; ; tries++) {
    // A laptop that slept wakes with a lock that looks stale. That is no reason to crash.
    const options = { stale: STALE_MS, update: 2000, realpath: false, onCompromised() {} };
    const release = await lock(path, options).catch((error: unknown) => {
      if (codeOf(error) !== "ELOCKED") throw error;
    });
    if (release) {
      try {
        return await work();
      } finally {
        await release().catch(() => {});
      }
    }
    if (tries === 10) onWait?.();
    await sleep(200);
  }
}
