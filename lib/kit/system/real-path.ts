import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** One spelling for a path, which need not exist: without links, and with C:\ for VS Code's c:\. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}
