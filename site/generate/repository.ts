// What git knows about the course, where its folder is a clone.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { outputOf } from "../../lib/kit/system/run-program.ts";

/** A course that only lies inside some other repository has no `.git` of its own. */
const askGit = (dir: string, ...args: string[]): string =>
  (existsSync(join(dir, ".git")) && outputOf("git", ["-C", dir, ...args])) || "";

/** Empty if the folder is no clone. */
export const trackedFiles = (dir: string): Set<string> =>
  new Set(askGit(dir, "ls-files", "-z").normalize().split("\0").filter(Boolean));

/** The web address of the remote `origin`, with no user name or token. Empty if it has none. */
export function remoteAddress(dir: string): string {
  const remote = askGit(dir, "config", "remote.origin.url");
  const address = remote.replace(/^[\w.-]+@([\w.-]+):\/?/, "ssh://$1/");
  if (!URL.canParse(address)) return "";
  const { protocol, host, hostname, pathname } = new URL(address);
  // A name with no domain is this machine, or an alias in someone's SSH settings.
  if (!["https:", "ssh:"].includes(protocol) || !/\.[a-z]+$/i.test(hostname)) return "";
  return `https://${protocol === "ssh:" ? hostname : host}${pathname.replace(/(\.git)?\/*$/, "")}`;
}
