import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../../lib/kit/system/settings.ts";
import { rememberCourse } from "../../../scripts/course/baseline.ts";
import { readFolder } from "../../../scripts/course/files.ts";
import { update } from "../../../scripts/course/update.ts";

const scratch = fs.mkdtempSync(join(tmpdir(), "killed "));
after(() => fs.rmSync(scratch, { recursive: true, force: true }));

function write(files, dir = fs.mkdtempSync(join(scratch, "course-"))) {
  for (const [path, text] of Object.entries<string>(files)) {
    fs.mkdirSync(dirname(join(dir, path)), { recursive: true });
    fs.writeFileSync(join(dir, path), text);
  }
  return dir;
}

/** The real run.mjs, over modules that load only if all are of one version. */
const course = (version: string) => ({
  ...Object.fromEntries(
    ["scripts/run.mjs", "scripts/course/finish-update.mjs"].map((path) => [
      path,
      fs.readFileSync(join(root, path), "utf8"),
    ]),
  ),
  "package.json": '{"files":["notebooks","lib","scripts"]}',
  "notebooks/notes.txt": version,
  [`lib/${version}.mjs`]: `export const name = "${version}";`,
  "scripts/setup/node-version.mjs": `import { name } from "../../lib/${version}.mjs";
    export const checkNode = () => (console.log(name), process.exit());`,
});

/** Stops dead before moving the given number of files, with no clean-up. */
function killedUpdate(t, moves: number) {
  const dir = write(course("old"));
  rememberCourse(dir);
  const source = write(course("recent"));
  const { renameSync } = fs;
  t.mock.method(fs, "renameSync", (from, to) => {
    if (!to.includes(".update") && from.includes(".update") && moves-- === 0) throw "killed";
    renameSync(from, to);
  });
  syncBuiltinESMExports();
  assert.throws(() => update(dir, { source, backups: write({}) }), /killed/);
  t.mock.restoreAll();
  syncBuiltinESMExports();
  return { dir, source };
}

test("an update that is killed at any file runs again, and finishes", (t) => {
  for (const moves of [0, 1, 2]) {
    const { dir, source } = killedUpdate(t, moves);
    const run = spawnSync(process.execPath, [join(dir, "scripts/run.mjs")], { encoding: "utf8" });
    assert.equal(run.stdout, "recent\n", run.stderr);
    update(dir, { backups: write({}) });
    assert.deepEqual(readFolder(dir), readFolder(source));
    assert.ok(!fs.existsSync(join(dir, ".update")));
  }
});

test("a file that is edited after the kill is not overwritten", (t) => {
  const { dir } = killedUpdate(t, 0);
  write({ "notebooks/notes.txt": "mine" }, dir);
  const changes = update(dir, { backups: write({}) });
  assert.deepEqual(changes, [{ path: "notebooks/notes.txt", action: "kept", clashes: undefined }]);
  assert.equal(fs.readFileSync(join(dir, "notebooks/notes.txt"), "utf8"), "mine");
});
