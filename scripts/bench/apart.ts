import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { root } from "../../lib/kit/system/settings.ts";

/** What a script of this folder prints last, as JSON. It runs in a process with no models loaded. */
export async function runApart<T>(script: string, ...args: string[]): Promise<T> {
  const argv = [join(root, "scripts", "run.mjs"), `scripts/bench/${script}`, ...args];
  const child = spawn(process.execPath, argv, { stdio: ["ignore", "pipe", "inherit"] });
  const [printed, [code]] = await Promise.all([text(child.stdout), once(child, "exit")]);
  if (code === 0) return JSON.parse(printed.trim().split("\n").at(-1)!) as T;
  throw new WorkbookError(`Measuring ${args[0]} failed.`, "Fix the cause above, and run it again.");
}
