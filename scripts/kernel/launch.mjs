// What the kernelspec starts: node launch.mjs CONNECTION_FILE
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { inTrueCase } from "./environment.mjs";

/** @param {string} folder */
function isCourse(folder) {
  try {
    const { name } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    return name === "local-agents-workbook" && existsSync(join(folder, "node_modules", "tslab"));
  } catch {
    return false;
  }
}

/**
 * One kernelspec serves every copy of the course, and each must run on its own packages.
 * @param {string} folder
 * @returns {string} the kernel folder of the installed copy that holds `folder`, else this one
 */
function kernelFor(folder) {
  const kernel = join(folder, "scripts", "kernel");
  if (existsSync(join(kernel, "boot.mjs")) && isCourse(folder)) return realpathSync(kernel);
  return dirname(folder) === folder ? import.meta.dirname : kernelFor(dirname(folder));
}

process.chdir(inTrueCase(process.cwd()));
await import(pathToFileURL(join(inTrueCase(kernelFor(process.cwd())), "boot.mjs")).href);
