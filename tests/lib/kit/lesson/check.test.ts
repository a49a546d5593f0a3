import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { exercise, expect, judge } from "../../../../lib/kit/lesson/exercise.ts";
import { check, hint, myProgress, quiz, solution, todo } from "../../../../lib/kit/index.ts";
import { readProgress } from "../../../../lib/kit/lesson/progress.ts";
import { root } from "../../../../lib/kit/system/settings.ts";

const folder = mkdtempSync(join(tmpdir(), "check-"));
after(() => rmSync(folder, { recursive: true }));
beforeEach(() => void (process.env.WORKSPACE_DIR = mkdtempSync(join(folder, "workspace-"))));

const doubling = exercise({
  title: "Double",
  hints: [],
  check: async (double: (n: number) => number) => expect((await double(2)) === 4, "Not 4."),
});

const throwing = (value) => () => {
  throw value;
};

test("tells apart right, wrong, threw and not attempted", async () => {
  assert.deepEqual(await judge(doubling, async (n) => n * 2), { status: "right", message: "" });
  assert.deepEqual(await judge(doubling, (n) => n), { status: "wrong", message: "Not 4." });
  assert.deepEqual(await judge(doubling, throwing(new RangeError("Too big."))), {
    status: "threw",
    message: "RangeError: Too big.",
  });
  assert.equal((await judge(doubling, () => todo())).status, "not-attempted");
});

test("whatever is thrown or given is reported", async () => {
  const answers = [...[undefined, "text", Object.create(null)].map(throwing), undefined, 7];
  for (const answer of answers) assert.equal((await judge(doubling, answer)).status, "threw");
});

test("a starter does not pass a checker that wants an error", async () => {
  const refusing = exercise({ title: "", hints: [], check: (f: () => void) => assert.throws(f) });
  assert.equal((await judge(refusing, () => todo())).status, "not-attempted");
});

test("an endless loop and an endless wait both meet the time limit", async () => {
  const spin = () => {
    for (;;);
  };
  for (const answer of [spin, async () => spin(), () => new Promise(() => {})]) {
    const { status, message } = await judge({ ...doubling, seconds: 0.05 }, answer);
    assert.equal(status, "wrong");
    assert.match(message, /still running/);
  }
});

const addNames = (...lists) => Object.keys(Object.fromEntries(lists.flat().map((name) => [name])));

test("progress counts real attempts, notes help, and keeps a solved exercise solved", async () => {
  await check("04-reducer", () => todo());
  assert.deepEqual((await readProgress()).exercises, {});
  assert.equal((await check("04-reducer", addNames)).data.status, "right");
  assert.equal((await check("04-reducer", () => [])).data.status, "wrong");
  assert.match(String(await hint("04-reducer")), /^Hint 1\. /);
  assert.deepEqual((await readProgress()).exercises, {
    "04-reducer": { attempts: 2, solved: true, sawHint: true },
  });
  assert.match(String(await myProgress("04")), /04-reducer.+solved[^]+1 of 3 solved/);
});

test("a retired exercise is still checked and helped, and counts for its replacement", async () => {
  const plan = (stored, texts, idOf) => ({
    embed: [...new Set(texts)].filter((text) => !stored.includes(idOf(text))),
    remove: stored.filter((id) => !texts.map(idOf).includes(id)),
  });
  assert.equal((await check("11-sync", plan)).data.status, "right");
  assert.match(String(await hint("11-sync")), /^Hint 1\. /);
  assert.deepEqual(Object.keys((await readProgress()).exercises), ["11-sync"]);
  const shown = String(await myProgress("11"));
  assert.match(shown, /11-stitch.+solved[^]+1 of 3 solved/);
  assert.doesNotMatch(shown + (await check("11-x", plan)).data.message, /11-sync/);
});

test("check still answers when the id is unknown or progress cannot be saved", async () => {
  assert.match((await check("04-reduser", addNames)).data.message, /This lesson has 04-reducer/);
  assert.match((await check("../x", addNames)).data.message, /no exercise/);
  await assert.rejects(solution("04-nothing"), /no exercise/);
  writeFileSync((process.env.WORKSPACE_DIR = join(folder, "a-file")), "");
  const { status, message } = (await check("04-reducer", addNames)).data;
  assert.equal(status, "right");
  assert.match(message, /progress was not saved/);
});

test("a quiz folds a reason under every option", async () => {
  const figure = await quiz("04");
  const html = figure[Symbol.for("Jupyter.display")]()["text/html"];
  const options = figure.data.questions.flatMap((question) => question.options);
  assert.equal(html.match(/<details/g).length, options.length);
  assert.equal(html.match(/Right\. /g).length, figure.data.questions.length);
  await assert.rejects(quiz("99"), /cannot be found/);
});

test("in a copy without solutions, solution() says where they are", () => {
  const copy = join(folder, "student copy");
  for (const path of ["lib", "package.json", "notebooks/exercises/04.ts"]) {
    cpSync(join(root, path), join(copy, path), { recursive: true });
  }
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"), "junction");
  const script = `import { show, solution } from "./lib/kit/index.ts";
    show(await solution("04-trim"));`;
  writeFileSync(join(copy, "script.ts"), script);
  const printed = execFileSync(process.execPath, ["--import", "tsx", "script.ts"], { cwd: copy });
  assert.match(String(printed), /your instructor has them.+hint\("04-trim"\)/);
});
