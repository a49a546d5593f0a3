import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parseProgress } from "../../site/client/progress-store.ts";

const saved = readFileSync(join(import.meta.dirname, "fixtures/progress-v1.json"), "utf8").trim();

test("reads version 1", () => {
  assert.deepEqual(parseProgress(saved), {
    version: 1,
    finished: ["00-setup", "05-graph"],
    answers: { "3f2a9c01be": 2 },
  });
});

test("refuses a record that is cut short, misshapen or newer", () => {
  for (let end = 0; end < saved.length; end++)
    assert.equal(parseProgress(saved.slice(0, end)), undefined);
  for (const change of [
    { version: 2 },
    { finished: "00" },
    { answers: [] },
    { answers: { a: "1" } },
  ]) {
    assert.equal(parseProgress(JSON.stringify({ ...JSON.parse(saved), ...change })), undefined);
  }
});
