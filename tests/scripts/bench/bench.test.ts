// That a benchmark compares like with like. No test looks at a time.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root, withSettings } from "../../../lib/kit/system/settings.ts";
import { BENCHMARKS } from "../../../scripts/bench/list.ts";
import { median, percentile } from "../../../scripts/bench/measure.ts";
import { turns } from "../../../scripts/bench/turns.ts";

test("a percentile sorts by value, and stays within its numbers", () => {
  assert.equal(median([100, 9, 20]), 20);
  assert.deepEqual(
    [0, 0.95, 1].map((share) => percentile([100, 9, 20], share)),
    [9, 100, 100],
  );
});

test("on the stub each agent calls the model twice a turn, whatever TOOL_CALLS says", async () => {
  for (const TOOL_CALLS of ["constrained", "native"]) {
    const figures = await withSettings({ TOOL_CALLS }, () => turns(1));
    const calls = ["fetch loop", "plain", "finished"].map(
      (name) => figures[`${name}, model calls`],
    );
    assert.deepEqual(calls, [2, 2, 2]);
  }
});

test("the manual gives the method of every benchmark", () => {
  const page = readFileSync(join(root, "site", "docs", "benchmarks.md"), "utf8");
  assert.deepEqual(
    Object.keys(BENCHMARKS).filter((name) => !page.includes(`\`${name}\``)),
    [],
  );
});
