import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, diskError, WorkbookError } from "./errors.ts";
import { settings } from "./settings.ts";

/** About what an empty Chroma database needs. An empty file would fit on a full disk too. */
const PROBE_BYTES = 256 * 1024;

/** The workspace's folder, once a file has been written there. */
export function checkWorkspace(): string {
  const folder = settings.workspaceDir;
  const probe = join(folder, `.probe-${randomUUID()}`);
  try {
    mkdirSync(folder, { recursive: true });
    try {
      writeFileSync(probe, Buffer.alloc(PROBE_BYTES));
    } finally {
      rmSync(probe, { force: true });
    }
    return folder;
  } catch (cause) {
    const problem = `${folder} cannot be written to (${codeOf(cause)}).`;
    const fix = "Set WORKSPACE_DIR to a folder of your own.";
    throw diskError(cause, folder) ?? new WorkbookError(problem, fix, { cause });
  }
}
