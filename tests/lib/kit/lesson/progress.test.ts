import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { readProgress, updateProgress } from "../../../../lib/kit/lesson/progress.ts";

const folder = mkdtempSync(join(tmpdir(), "progress-"));
after(() => rmSync(folder, { recursive: true }));
const fixture = join(import.meta.dirname, "fixtures", "progress-v1.json");
const attempt = ({ attempts }) => ({ attempts: attempts + 1 });

function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test("reads version 1, also as Notepad saves it", async () => {
  const progress = await readProgress(fixture);
  assert.deepEqual(progress.exercises["05-route"], { attempts: 3, solved: true, sawHint: true });
  const resaved = `\uFEFF${readFileSync(fixture, "utf8").replaceAll("\n", "\r\n")}`;
  assert.deepEqual(await readProgress(saved("notepad.json", resaved)), progress);
  const wide = Buffer.from(resaved, "utf16le");
  assert.deepEqual(await readProgress(saved("powershell.json", wide)), progress);
});

test("updates that overlap are all kept, in a workspace that did not exist", async () => {
  const file = join(folder, "new", "progress.json");
  await Promise.all(["a", "a", "b", "a"].map((id) => updateProgress(id, attempt, file)));
  assert.deepEqual((await readProgress(file)).exercises, {
    a: { attempts: 3, solved: false },
    b: { attempts: 1, solved: false },
  });
});

test("a damaged file is reported and kept, however often it happens", async () => {
  const damaged = ['{"version": 1, "exer', "", "null", '{"version":1,"exercises":{"a":null}}'];
  for (const [index, content] of damaged.entries()) {
    const file = saved("damaged.json", content);
    await assert.rejects(readProgress(file), /is damaged/);
    const remark = await updateProgress("a", attempt, file);
    assert.ok(remark.includes(`kept as damaged.json.damaged-${index + 1}`));
    assert.equal(readFileSync(`${file}.damaged-${index + 1}`, "utf8"), content);
    assert.equal((await readProgress(file)).exercises.a.attempts, 1);
  }
});

test("a newer version's file is left alone", async () => {
  const file = saved("newer.json", '{"version": 2}');
  await assert.rejects(updateProgress("a", attempt, file), /newer version/);
  assert.equal(readFileSync(file, "utf8"), '{"version": 2}');
});
