import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeBaseline } from "./baseline.ts";
import { modeFor, readFolder, type Files } from "./files.ts";

/** Lays out a course in a new or empty folder. `source` is where `npm run update` will look. */
export function writeCopy(target: string, files: Files, source?: string): void {
  // Built to one side, so that a failure leaves nothing which would block the next try.
  const draft = `${target}.partial-${process.pid}`;
  try {
    for (const [path, content] of files) {
      mkdirSync(dirname(join(draft, path)), { recursive: true });
      writeFileSync(join(draft, path), content, { mode: modeFor(content) });
    }
    writeBaseline(draft, { files: readFolder(draft), source });
    if (!existsSync(target)) renameSync(draft, target);
    else for (const name of readdirSync(draft)) renameSync(join(draft, name), join(target, name));
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
