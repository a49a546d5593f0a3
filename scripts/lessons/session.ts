// A kernel with a workspace of its own, so that a run leaves the learner's progress alone.
import { existsSync } from "node:fs";
import { mkdtemp, readFile, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dropCollections } from "../../lib/kit/vectors/collections.ts";
import { settings } from "../../lib/kit/system/settings.ts";
import { startKernel, type Kernel } from "../kernel/client.ts";
import { stopServices } from "../services/stop-services.ts";

export async function withWorkspace<T>(work: (workspace: string) => Promise<T>): Promise<T> {
  const workspace = await realpath(await mkdtemp(join(tmpdir(), "workbook-run-")));
  try {
    return await work(workspace);
  } finally {
    // Tidying up must not hide the result of the run.
    if (settings.chromaUrl) await dropIndexes(workspace).catch(() => {});
    await stopServices(workspace).catch(() => {});
    await rm(workspace, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

export function startUnattended(
  cwd: string,
  workspace: string,
  env: Record<string, string | undefined>,
): Promise<Kernel> {
  return startKernel({ cwd, env: { ...env, WORKSPACE_DIR: workspace, WORKBOOK_UNATTENDED: "1" } });
}

/** A shared Chroma outlives the workspace, which has an id only once it has used Chroma. */
async function dropIndexes(workspace: string): Promise<void> {
  const file = join(workspace, "id.json");
  if (!existsSync(file)) return;
  const { id } = JSON.parse(await readFile(file, "utf8")) as { id: string };
  if (id) await dropCollections(id);
}
