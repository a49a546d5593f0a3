import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { allRecords, stopService, type ServiceRecord } from "../../lib/kit/services/background.ts";
import { realPath } from "../../lib/kit/system/real-path.ts";
import { root } from "../../lib/kit/system/settings.ts";

/**
 * Ends the servers that this checkout started, and returns those that were running. Given a
 * workspace, it ends only that one's Chroma and JupyterLab.
 */
export async function stopServices(workspace?: string): Promise<ServiceRecord[]> {
  // Checkouts can share a cache. One that was moved or deleted cannot stop its own servers.
  const isOurs = (record: ServiceRecord) =>
    workspace
      ? record.folder && realPath(dirname(record.folder)) === realPath(workspace)
      : realPath(record.root) === realPath(root) || !existsSync(record.root);
  const records = allRecords().filter(isOurs);
  const wasRunning = await Promise.all(records.map(stopService));
  return records.filter((_, i) => wasRunning[i]);
}
