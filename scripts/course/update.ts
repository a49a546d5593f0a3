// Takes a newer course and keeps the learner's edits.
import { readFileSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { writeFileSync } from "atomically";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { readBaseline, writeBaseline } from "./baseline.ts";
import { modeFor, readCommit, readSource, type Files } from "./files.ts";
import { fingerprint, finishUpdate, STAGING } from "./finish-update.mjs";
import { askGit, courseBranch, courseCommit, git, isClone } from "./git.ts";
import { mergeFile, type Change } from "./merge-file.ts";

export interface Updated {
  path: string;
  action: Change["action"];
  /** Cells that the notebook now holds in two versions. */
  clashes?: number;
}

export interface UpdateOptions {
  /** A git URL or a full path. Unset means the last one used, or else the clone's own. */
  source?: string;
  /** Gets `before/`, every file that is replaced, and `course/`, every new version not taken. */
  backups: string;
  dryRun?: boolean;
}

export function update(dir: string, options: UpdateOptions): Updated[] {
  if (!options.dryRun) finishUpdate(dir);
  const baseline = readBaseline(dir);
  const source = options.source ?? baseline?.source;
  if (source === resolve(dir)) {
    throw new WorkbookError("That is this course's own folder.", "Name the newer copy.");
  }
  const branch = source ? undefined : fetchCourse(dir);
  const newer = source ? readSource(source) : readCommit(dir, branch!);
  const older: Files = baseline?.files ?? new Map();

  const changes = [...new Set([...older.keys(), ...newer.keys()])].sort().flatMap((path) => {
    const mine = readOwn(join(dir, path));
    const change = mergeFile(path, older.get(path), mine, newer.get(path));
    return change ? [{ path, mine, change }] : [];
  });

  if (!options.dryRun) {
    for (const { path, mine, change } of changes) {
      const [folder, content] =
        change.action === "kept" ? ["course", newer.get(path)] : ["before", mine];
      if (content) writeFileSync(join(options.backups, folder, path), content);
    }
    // Remembered now, so that after a kill the command needs no SOURCE.
    if (source !== baseline?.source) writeBaseline(dir, { ...baseline, files: older, source });
    stage(dir, changes);
    finishUpdate(dir);
    if (branch) followBranch(dir, branch);
    // Last, so that an update which is cut short can simply be run again.
    const commit = baseline && !baseline.commit ? undefined : courseCommit(dir);
    writeBaseline(dir, { files: newer, source, commit });
  }
  return changes.map(({ path, change }) => ({
    path,
    action: change.action,
    clashes: change.action === "merged" ? change.clashes : undefined,
  }));
}

/** Writes the new files to one side, and then the plan. Until that exists, nothing has changed. */
function stage(dir: string, changes: { path: string; mine?: Buffer; change: Change }[]): void {
  const staging = join(dir, STAGING);
  rmSync(staging, { recursive: true, force: true });
  const taken = changes.filter(({ change }) => change.action !== "kept");
  const steps = taken.map(({ path, mine, change }, index) => {
    if ("content" in change) {
      writeFileSync(join(staging, String(index)), change.content, {
        mode: modeFor(change.content),
      });
    }
    return { path, was: fingerprint(mine), isRemoved: change.action === "removed" };
  });
  writeFileSync(join(staging, "plan.json"), JSON.stringify({ version: 1, steps }));
}

function readOwn(path: string): Buffer | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    throw new WorkbookError(`${path} is a folder, but a file in the course.`, "Rename it first.");
  }
  return stats && readFileSync(path);
}

function fetchCourse(dir: string): string {
  if (isClone(dir)) {
    const hasUpstream = askGit(dir, "remote", "get-url", "upstream");
    git(dir, "fetch", ...(hasUpstream ? ["upstream"] : []));
    const branch = courseBranch(dir);
    if (branch) return branch;
  }
  throw new WorkbookError(
    "This copy does not know where its updates come from.",
    "Run `npm run update -- SOURCE`, with the newer course's folder, zip file, tarball or git URL.",
  );
}

/**
 * Moves git along too, so that `git status` shows only the learner's edits. Commits and staged
 * changes of their own are theirs to merge, and then git is left as it is.
 */
function followBranch(dir: string, branch: string): void {
  const holds = (...args: string[]) => askGit(dir, ...args) !== undefined;
  if (!holds("merge-base", "--is-ancestor", "HEAD", branch)) return;
  if (holds("diff", "--cached", "--quiet")) git(dir, "reset", "--quiet", "--mixed", branch);
}
