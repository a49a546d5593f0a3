import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../../lib/kit/system/settings.ts";
import { compare, mcNemar, readReport } from "../../../projects/eval/compare.ts";

const scored = (results) =>
  Object.entries(results).map(([question, passed], index) => {
    const fault = passed ? undefined : `${question} was wrong`;
    return { id: `${index}`, kind: "any", question, passed, fault, seconds: 2 };
  });
const before = scored({ a: true, b: false, c: true, gone: true });
const after = scored({ added: true, a: true, b: true, c: false });

test("cases are paired by question, though a new line has renumbered them", () => {
  const result = compare(before, after);
  assert.deepEqual([result.total, result.before, result.after, result.unpaired], [3, 2, 2, 2]);
  assert.deepEqual([result.fixed, result.broken], [[before[1]], [after[3]]]);
  assert.throws(() => compare(before, scored({ other: true })), /share no question/);
  const twice = [true, false].map((passed, id) => ({ ...before[0], id: `${id}`, passed }));
  assert.deepEqual(compare(twice, twice).broken, []);
});

test("the p-value is that of tossing a coin for each changed case", () => {
  assert.equal(mcNemar(0, 0), 1);
  assert.equal(mcNemar(6, 0).toFixed(6), (2 / 64).toFixed(6));
  assert.equal(mcNemar(2, 8).toFixed(6), ((2 * (1 + 10 + 45)) / 1024).toFixed(6));
  assert.ok(mcNemar(2000, 2001) > 0.99);
});

test("the command compares saved reports, also one that a shell redirected", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "eval-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [first, second] = ["a.json", "b.json"].map((name) => join(folder, name));
  const report = (cases, version = 1) => JSON.stringify({ version, cases });
  writeFileSync(first, `\ufeff\r\n> workbook eval\r\n\r\n${report(before)}\r\n`, "utf16le");
  writeFileSync(second, report(after));
  const args = ["--import", "tsx", "projects/eval/cli.ts", "--compare", first, second];
  const { stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
  assert.match(stdout, /BROKEN {2}c\n +c was wrong\n1 fixed and 1 broken\. That could be chance/);
  writeFileSync(second, report(after, 2));
  assert.throws(() => readReport(second), /b\.json is not a report/);
});
