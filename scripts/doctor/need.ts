import { WorkbookError } from "../../lib/kit/system/errors.ts";

/** Fails a check, with its problem and its fix. */
export function need(
  condition: unknown,
  problem: string,
  fix = "Run `npm run setup`.",
): asserts condition {
  if (!condition) throw new WorkbookError(problem, fix);
}
