// What every heavy part has in common: it is announced with its size, and installed once.
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, WorkbookError } from "../../system/errors.ts";
import { installOnce } from "../../system/install-once.ts";
import { formatBytes } from "../../system/meter.ts";
import { settings } from "../../system/settings.ts";

export interface Extra {
  name: string;
  /** Roughly what it downloads. */
  bytes: number;
  isReady(): boolean;
  /** Does nothing when the part is ready. */
  install(): Promise<unknown>;
}

export const extraFolder = (name: string): string => join(settings.cacheDir, "extras", name);

/** Written last, so that an interrupted install does not count. */
const stamp = (folder: string): string => join(folder, ".installed");

export const isInstalled = (folder: string): boolean => existsSync(stamp(folder));

export function announce({ name, bytes }: Pick<Extra, "name" | "bytes">): void {
  if (settings.unattended) return;
  console.error(`Installing ${name}, once: about ${formatBytes(bytes)}, into ${settings.cacheDir}`);
}

/** Has `fill` create the folder unless that was done. */
export function installExtra(
  folder: string,
  part: Pick<Extra, "name" | "bytes"> & { byHand?: string },
  fill: () => Promise<unknown>,
): Promise<void> {
  const install = async (): Promise<void> => {
    announce(part);
    await rm(folder, { recursive: true, force: true });
    try {
      await fill();
    } catch (cause) {
      const again = "Check the connection and run `npm run setup -- --all`.";
      throw new WorkbookError(
        `${part.name} is missing, and could not be installed (${messageOf(cause)}).`,
        part.byHand ? `${again} Or install it yourself: ${part.byHand}.` : again,
        { cause },
      );
    }
    await mkdir(folder, { recursive: true });
    await writeFile(stamp(folder), "");
  };
  return installOnce(folder, () => isInstalled(folder), install);
}
