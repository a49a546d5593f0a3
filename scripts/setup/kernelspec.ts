import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { writeFileSync } from "atomically";
import { settings } from "../../lib/kit/system/settings.ts";
import { KERNEL_NAME, kernelSpec, type KernelSpec } from "../kernel/spec.ts";

/** Where Jupyter and VS Code look for this user's kernels. */
export function userJupyterDir(): string {
  const { JUPYTER_DATA_DIR, APPDATA, XDG_DATA_HOME } = process.env;
  if (JUPYTER_DATA_DIR) return JUPYTER_DATA_DIR;
  if (process.platform === "darwin") return join(homedir(), "Library", "Jupyter");
  if (process.platform === "win32")
    return join(APPDATA ?? join(homedir(), "AppData", "Roaming"), "jupyter");
  return join(XDG_DATA_HOME || join(homedir(), ".local", "share"), "jupyter");
}

export const kernelspecFile = (jupyterDir = userJupyterDir()): string =>
  join(jupyterDir, "kernels", KERNEL_NAME, "kernel.json");

/** Registers the kernel, and says whether it is new there. */
export function installKernelspec(jupyterDir?: string): boolean {
  const spec = kernelSpec();
  // An editor does not inherit this terminal's variables, and must still find what set-up made.
  if (process.env.WORKBOOK_CACHE) spec.env = { ...spec.env, WORKBOOK_CACHE: settings.cacheDir };
  const file = kernelspecFile(jupyterDir);
  const text = `${JSON.stringify(spec, null, 2)}\n`;
  const isNew = !existsSync(file);
  if (isNew || readFileSync(file, "utf8") !== text) writeFileSync(file, text);
  return isNew;
}

export function installedKernelspec(): KernelSpec | undefined {
  try {
    return JSON.parse(readFileSync(kernelspecFile(), "utf8")) as KernelSpec;
  } catch {
    return undefined;
  }
}
