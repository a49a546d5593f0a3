// Plain JavaScript, because it runs before any package is installed.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * The words that start npm. Windows has no npm.exe, and an editor's kernel may have no npm on its PATH.
 * @returns {string[]}
 */
export function npmCommand() {
  const script = [
    process.env.npm_execpath,
    join(dirname(process.execPath), "node_modules/npm/bin/npm-cli.js"),
    join(dirname(process.execPath), "../lib/node_modules/npm/bin/npm-cli.js"),
  ].find((file) => file?.endsWith("npm-cli.js") && existsSync(file));
  return script ? [process.execPath, script] : ["npm"];
}
