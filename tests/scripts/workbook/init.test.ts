import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../../lib/kit/system/settings.ts";
import { runNpm } from "../../../scripts/setup/npm.mjs";
import { DROPPED } from "../../../scripts/workbook/dropped-files.mjs";
import { courseFiles, init } from "../../../scripts/workbook/init.mjs";
import { tempFolder } from "../setup/sandbox.ts";

test("the package has no dependencies, because overrides would not reach them", () => {
  const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  assert.equal(dependencies, undefined, "Add packages with npm install --save-dev.");
});

test(
  '"files" in package.json covers everything in git',
  { skip: !existsSync(join(root, ".git")) },
  () => {
    const tracked = spawnSync("git", ["ls-files", "-z"], {
      cwd: root,
      encoding: "utf8",
    }).stdout.split("\0");
    const copied = new Set([...courseFiles(), ...DROPPED, ""]);
    assert.deepEqual(
      tracked.filter((file) => !copied.has(file) && existsSync(join(root, file))),
      [],
    );
  },
);

test("installed from a tarball, `workbook init` lays out the whole course", async (t) => {
  const folder = tempFolder(t);
  const [source, user, course] = ["source", "user", "my course"].map((name) => join(folder, name));
  init(source);
  const files = (top) => readdirSync(top, { recursive: true }).sort();
  const expected = files(source);
  writeFileSync(join(source, ".env"), "PERSONA=private");
  assert.equal(
    await runNpm(["pack", "--ignore-scripts=false", "--pack-destination", folder], source),
    "done",
  );
  const tarball = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".tgz")),
  );
  mkdirSync(user);
  assert.equal(await runNpm(["install", "--offline", "--prefix", user, tarball], user), "done");

  const cli = join(user, "node_modules/local-agents-workbook/scripts/workbook/cli.mjs");
  const workbook = (...args) =>
    spawnSync(process.execPath, [cli, ...args], { cwd: folder, encoding: "utf8" });
  assert.match(workbook("init", "my course").stdout, /npm start/);
  assert.deepEqual(files(course), expected);
  for (const name of DROPPED)
    assert.deepEqual(readFileSync(join(course, name)), readFileSync(join(source, name)));

  const again = workbook("init", "my course");
  assert.deepEqual([again.status, /not an empty folder/.test(again.stderr)], [1, true]);
  assert.equal(workbook("init").status, 1);
});
