import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { zipSync } from "fflate";
import { create } from "tar";
import { BASELINE_FILE, readBaseline, rememberCourse } from "../../../scripts/course/baseline.ts";
import { readSource } from "../../../scripts/course/files.ts";
import { askGit } from "../../../scripts/course/git.ts";
import { describeStandings, standings } from "../../../scripts/course/progress.ts";
import { resetLessons } from "../../../scripts/course/reset.ts";
import { update } from "../../../scripts/course/update.ts";

const scratch = mkdtempSync(join(tmpdir(), "update é "));
after(() => rmSync(scratch, { recursive: true, force: true }));
const needsGit = { skip: !askGit(scratch, "--version") && "git is not installed" };

const LESSON = "notebooks/01-chat.ipynb";
const lesson = (...sources) =>
  JSON.stringify({
    cells: sources.map((source, i) => ({ id: `c${i}`, cell_type: "code", source })),
    metadata: { workbook: { minutes: 20 } },
  });
const common = {
  "package.json": '{"files":["notebooks","lib"]}',
  ".gitignore": `${BASELINE_FILE}\n`,
};
const OLD = { ...common, [LESSON]: lesson("intro", "todo"), "lib/a.ts": "a", "lib/gone.ts": "x" };
const NEW = { ...common, [LESSON]: lesson("better", "todo"), "lib/a.ts": "new a", "lib/é.ts": "é" };
const MINE = { [LESSON]: lesson("intro", "answer"), "lib/a.ts": "my a", "lib/mine.ts": "mine" };

function write(files, dir = mkdtempSync(join(scratch, "course-"))) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return dir;
}
const read = (...parts) => readFileSync(join(...parts), "utf8");
const cellsIn = (dir, path = LESSON) => JSON.parse(read(dir, path)).cells.map((it) => it.source);
const git = (cwd, ...args) =>
  execFileSync(
    "git",
    ["-c", "user.name=T", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false", ...args],
    { cwd, encoding: "utf8", stdio: "pipe" },
  );
function commit(dir) {
  git(dir, "init");
  git(dir, "add", "-A");
  git(dir, "commit", "-m", "Change");
  return dir;
}
function editedCopy() {
  const dir = write(OLD);
  rememberCourse(dir);
  return write(MINE, dir);
}

function assertUpdates(dir, source?) {
  const backups = write({});
  const changes = update(dir, { source, backups }).map(({ action, path }) => `${action} ${path}`);
  assert.deepEqual(changes, [
    "kept lib/a.ts",
    "removed lib/gone.ts",
    "added lib/é.ts",
    `merged ${LESSON}`,
  ]);
  assert.deepEqual(cellsIn(dir), ["better", "answer"]);
  assert.deepEqual([read(dir, "lib/a.ts"), read(dir, "lib/mine.ts")], ["my a", "mine"]);
  assert.equal(read(backups, "before", LESSON), MINE[LESSON]);
  assert.equal(read(backups, "course", "lib/a.ts"), "new a");
  assert.deepEqual(update(dir, { backups }), []);
}

function zipOf(files) {
  const path = join(write({}), "course.zip");
  const entries = Object.entries(files).map(([name, text]) => [
    `course/${name}`,
    Buffer.from(text),
  ]);
  writeFileSync(path, zipSync(Object.fromEntries(entries)));
  return path;
}

test("a copy without git updates from a folder", () => assertUpdates(editedCopy(), write(NEW)));

test("from a zip file", () => assertUpdates(editedCopy(), zipOf(NEW)));

test("from npm's tarball, whose .gitignore travels under another name", () => {
  const { ".gitignore": ignore, ...rest } = NEW;
  const cwd = write({ ...rest, "scripts/workbook/kept/gitignore.kept": ignore });
  const file = join(scratch, "course.tgz");
  create({ file, cwd, gzip: true, sync: true, prefix: "package" }, [
    "package.json",
    "lib",
    "notebooks",
    "scripts",
  ]);
  assertUpdates(editedCopy(), file);
});

test("from a git URL", needsGit, () =>
  assertUpdates(editedCopy(), pathToFileURL(commit(write(NEW))).href),
);

function cloneThenPublish(work) {
  const origin = commit(write(OLD));
  const dir = write({});
  git(dir, "clone", origin, ".");
  work(write(MINE, dir));
  rmSync(join(origin, "lib/gone.ts"));
  commit(write(NEW, origin));
  return dir;
}

test(
  "a clone updates from its origin, and git then shows only the learner's edits",
  needsGit,
  () => {
    const dir = cloneThenPublish(() => {});
    assertUpdates(dir);
    assert.equal(git(dir, "status", "--short"), ` M lib/a.ts\n M ${LESSON}\n?? lib/mine.ts\n`);
  },
);

test(
  "a clone with the learner's own commits keeps them, and resets to the new lesson",
  needsGit,
  () => {
    const dir = cloneThenPublish(commit);
    const head = git(dir, "rev-parse", "HEAD");
    assertUpdates(dir);
    assert.equal(git(dir, "rev-parse", "HEAD"), head);
    resetLessons(dir, ["01"]);
    assert.deepEqual(cellsIn(dir), ["better", "todo"]);
  },
);

test("work that the learner has pushed is not taken for the course's", needsGit, () => {
  const origin = write({});
  const dir = write({});
  git(origin, "clone", "--bare", commit(write(OLD)), ".");
  git(dir, "clone", origin, ".");
  git(commit(write(MINE, dir)), "push");
  assertUpdates(dir, write(NEW));
});

test("a dry run, and a source that is no course, change nothing", () => {
  const dir = editedCopy();
  const backups = join(dir, "backups");
  assert.equal(update(dir, { source: write(NEW), backups, dryRun: true }).length, 4);
  assert.throws(
    () => update(dir, { source: write({ "a.txt": "" }), backups }),
    /does not hold the course/,
  );
  assert.throws(
    () => update(dir, { source: join(dir, "lib/a.ts"), backups }),
    /cannot be unpacked/,
  );
  assert.throws(() => update(dir, { source: dir, backups }), /own folder/);
  assert.throws(() => update(dir, { backups }), /npm run update -- SOURCE/);
  assert.deepEqual([read(dir, LESSON), existsSync(backups)], [MINE[LESSON], false]);
});

test("a source cannot reach outside the course, or into the learner's settings and workspace", () => {
  const strays = ["lib/../../x", "lib/.git/config", ".env", "workspace/progress.json"];
  const listed = JSON.stringify({ files: ["notebooks", "lib", "workspace", "..", ...strays] });
  const files = {
    ...NEW,
    "package.json": listed,
    ...Object.fromEntries(strays.map((it) => [it, "x"])),
  };
  assert.deepEqual([...readSource(zipOf(files)).keys()].sort(), Object.keys(NEW).sort());
});

test("reset restores an edited, damaged or deleted lesson, and keeps every version", () => {
  const dir = editedCopy();
  const [first] = resetLessons(dir, ["1"]);
  const [second] = resetLessons(write({ [LESSON]: "{torn" }, dir), ["01-chat"]);
  assert.deepEqual([read(dir, first.kept), read(dir, second.kept)], [MINE[LESSON], "{torn"]);
  assert.deepEqual(resetLessons(dir, ["01"]), [{ path: LESSON, restored: false }]);
  rmSync(join(dir, LESSON));
  resetLessons(dir, [LESSON]);
  assert.equal(read(dir, LESSON), OLD[LESSON]);
  assert.throws(() => resetLessons(dir, ["07"]), /The lessons are 01\./);
});

test("a version 1 baseline is read, and a damaged one is reported and kept", () => {
  const dir = write({});
  copyFileSync(
    join(import.meta.dirname, "fixtures", "baseline-v1.json.gz"),
    join(dir, BASELINE_FILE),
  );
  assert.equal(String(readBaseline(dir).files.get("lib/a.ts")), "a");
  write({ [BASELINE_FILE]: "torn" }, dir);
  assert.throws(() => readBaseline(dir), /is damaged/);
  assert.equal(read(dir, BASELINE_FILE), "torn");
});

test("progress names the next exercise, and a damaged lesson does not hide the rest", async () => {
  const dir = write({
    "package.json": '{"type":"module"}',
    "01-chat.ipynb": lesson(),
    "02-tools.ipynb": "{torn",
    "03-mine.ipynb": '{"cells":[]}',
    "exercises/01.ts": 'export const exercises = { a: { title: "A" }, b: { title: "B" } };',
  });
  const saved = { exercises: { a: { solved: true, attempts: 2 }, b: { attempts: 1 }, gone: {} } };
  assert.deepEqual(
    describeStandings(await standings(dir, saved))
      .split("\n")
      .slice(0, -1),
    [
      "01-chat   1 of 2  20 minutes",
      "    [x] A",
      "    [~] B",
      "02-tools  0 of 0  damaged: npm run reset -- 02",
      "",
      '1 of 2 exercises solved. Next: "B" in notebooks/01-chat.ipynb',
    ],
  );
});
