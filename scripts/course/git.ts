// What reset and update ask of git, where the course is a clone.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { codeOf, WorkbookError } from "../../lib/kit/system/errors.ts";

const MAX_OUTPUT_BYTES = 500 * 2 ** 20;

export const isClone = (dir: string): boolean => existsSync(join(dir, ".git"));

export function git(dir: string, ...args: string[]): Buffer {
  const run = spawnSync("git", args, { cwd: dir, maxBuffer: MAX_OUTPUT_BYTES });
  if (run.status === 0) return run.stdout;
  if (codeOf(run.error) === "ENOENT") {
    throw new WorkbookError("git is not installed.", "Install it, or update from a zip file.");
  }
  const reason = run.error?.message ?? run.stderr.toString().trim();
  throw new WorkbookError(`git ${args[0]} failed: ${reason}\n`, "Fix that, and try again.");
}

/** The answer to a question that may have none. */
export function askGit(dir: string, ...args: string[]): string | undefined {
  try {
    return git(dir, ...args)
      .toString()
      .trim();
  } catch {
    return undefined;
  }
}

/** The branch that newer versions arrive on. A fork calls the course's repository "upstream". */
export function courseBranch(dir: string): string | undefined {
  return ["upstream/HEAD", "upstream/main", "@{upstream}"]
    .map((name) => askGit(dir, "rev-parse", "--symbolic-full-name", name))
    .find(Boolean);
}

/** The last commit of the course in this clone: the learner's own commits, pushed or not, are not. */
export function courseCommit(dir: string): string | undefined {
  if (!isClone(dir)) return undefined;
  const branch = courseBranch(dir);
  if (!branch) return askGit(dir, "rev-parse", "HEAD");
  const moves = (askGit(dir, "reflog", "show", "--format=%gs", branch) ?? "").split("\n");
  const pushes = [...moves, ""].findIndex((move) => move !== "update by push");
  const beforePushes = pushes > 0 && askGit(dir, "merge-base", "HEAD", `${branch}@{${pushes}}`);
  return beforePushes || askGit(dir, "merge-base", "HEAD", branch);
}
