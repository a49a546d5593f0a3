import { withLock } from "./lock.ts";
import { settings } from "./settings.ts";

/** Installs something at `path` unless it is ready. Any number of processes may ask at once. */
export async function installOnce(
  path: string,
  isReady: () => boolean | Promise<boolean>,
  install: () => Promise<unknown>,
): Promise<void> {
  if (await isReady()) return;
  const onWait = () => settings.unattended || console.error("  Waiting for another set-up…");
  // The process that held the lock before may have done the work.
  await withLock(path, async () => (await isReady()) || install(), onWait);
}
