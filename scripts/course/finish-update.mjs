// Moves a prepared update into place. Half way, the course's code is a mix of two versions that
// may not load, so run.mjs calls this first, and it imports nothing of the course's or npm's.
// An older run.mjs or plan may meet a newer copy of this file: keep its path, name and plan.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

/** Holds each new file under its place in the plan, and `plan.json`, which is written last. */
export const STAGING = ".update";

/** @param {Buffer | undefined} content */
export const fingerprint = (content) =>
  content && createHash("sha256").update(content).digest("hex");

/**
 * @param {string} course
 * @returns {boolean} Whether an update was waiting.
 */
export function finishUpdate(course) {
  const staging = join(course, STAGING);
  const plan = join(staging, "plan.json");
  if (!existsSync(plan)) return false;
  /** @type {{ steps: { path: string, was?: string, isRemoved: boolean }[] }} */
  const { steps } = JSON.parse(readFileSync(plan, "utf8"));
  for (const [index, { path, was, isRemoved }] of steps.entries()) {
    const target = join(course, path);
    const staged = join(staging, String(index));
    // The step is done, or the learner has edited the file since. The next update merges that.
    if (fingerprint(existsSync(target) ? readFileSync(target) : undefined) !== was) continue;
    if (isRemoved) rmSync(target, { force: true });
    else if (existsSync(staged)) {
      mkdirSync(dirname(target), { recursive: true });
      renameSync(staged, target);
    }
  }
  rmSync(plan, { force: true });
  rmSync(staging, { recursive: true, force: true });
  return true;
}
