import assert from "node:assert/strict";
import { test } from "node:test";
import { FIGURE_MIME } from "../../../lib/kit/figures/data.ts";
import { readSolutions } from "../../../lib/kit/lesson/solutions.ts";
import { proveExercises } from "../../../scripts/lessons/exercises.ts";

const [solution] = readSolutions("01")?.values() ?? [];

test(
  "a proof fails unless all three verdicts are as they should be",
  { skip: !solution },
  async () => {
    const { id, code } = solution;
    const shown = (status) =>
      status ? [{ data: { [FIGURE_MIME]: { version: 1, kind: "check", id, status } } }] : [];
    async function prove(starter, mistake, solved) {
      const cells = [{ metadata: { workbook: { exercise: id } }, outputs: shown(starter) }];
      const run = async (source) => ({ outputs: shown(source === code ? solved : mistake) });
      return (await proveExercises("01", cells, run))[0];
    }
    assert.equal((await prove("not-attempted", "wrong", "right")).ok, true);
    for (const [verdicts, detail] of [
      [["right", "wrong", "right"], /The starter should be/],
      [["not-attempted", "right", "right"], /The common mistake should be/],
      [["not-attempted", "threw", "right"], /The common mistake should be/],
      [["not-attempted", "wrong", "wrong"], /The solution should be/],
      [["not-attempted", "wrong", undefined], /The solution did not reach check/],
    ]) {
      const result = await prove(...verdicts);
      assert.equal(result.ok, false);
      assert.match(result.detail, detail);
    }
  },
);
