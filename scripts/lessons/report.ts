import type { Result } from "./exercises.ts";

export function printResult({ name, ok, detail }: Result): void {
  console.log(`${ok ? "ok    " : "FAILED"} ${name}`);
  if (detail) console.log(detail.replace(/^/gm, "       "));
}

/** Prints the last line of a run, and sets the exit code to match. */
export function printTotal(passed: number, failed: number): void {
  console.log(`\n${passed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
}
