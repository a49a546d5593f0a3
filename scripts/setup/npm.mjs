// Runs npm and reads its lockfile, with no package's help.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { npmCommand } from "../../lib/kit/services/npm.mjs";

/**
 * @typedef {object} Locked
 * @property {string} path Its folder, such as "node_modules/zod".
 * @property {string} name
 * @property {string} version
 * @property {string} [integrity]
 * @property {boolean} [optional]
 * @property {boolean} [inBundle]
 * @property {string[]} [os]
 * @property {string[]} [cpu]
 */

/**
 * @param {string} root
 * @returns {Locked[]}
 */
export function lockedPackages(root) {
  const { packages } = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
  return Object.entries(packages)
    .filter(([path, entry]) => path.includes("node_modules/") && !entry.link)
    .map(([path, entry]) => ({ path, name: path.split("node_modules/").at(-1), ...entry }));
}

/**
 * The name that `npm pack` gives a package's tarball.
 * @param {Locked} locked
 */
export const tarballName = ({ name, version }) =>
  `${name.replace("@", "").replace("/", "-")}-${version}.tgz`;

/**
 * Runs npm with its errors on stderr and nothing on stdout, which may be reserved for JSON.
 * @param {string[]} args
 * @param {string} cwd
 * @returns {Promise<"done" | "failed" | "interrupted">}
 */
export function runNpm(args, cwd) {
  const quiet = ["--loglevel=error", "--no-audit", "--no-fund", "--no-update-notifier"];
  const [program, ...first] = npmCommand();
  const npm = spawn(program, [...first, ...args, ...quiet], {
    cwd,
    stdio: ["ignore", "ignore", "inherit"],
  });
  // Left alone after Ctrl-C, npm works on for minutes and then undoes it all, under the next run.
  const kill = () => npm.kill("SIGKILL");
  process.on("SIGINT", kill).on("SIGTERM", kill);
  return new Promise((resolve) => {
    npm.on(
      "error",
      (error) => (console.error(`Could not run npm: ${error.message}`), resolve("failed")),
    );
    npm.on("exit", (code, signal) => resolve(signal ? "interrupted" : code ? "failed" : "done"));
    npm.on("close", () => process.off("SIGINT", kill).off("SIGTERM", kill));
  });
}
