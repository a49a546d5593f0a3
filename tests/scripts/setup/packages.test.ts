import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { create } from "tar";
import { isSupportedNode } from "../../../scripts/setup/node-version.mjs";
import { isFor } from "../../../scripts/setup/pack-registry.mjs";
import { ensurePackages, packFolderIn, stalePackages } from "../../../scripts/setup/packages.mjs";
import { quiet, tempFolder, useEnv } from "./sandbox.ts";

const writeJson = (file, value) => writeFileSync(file, JSON.stringify(value));

/** Makes a one-package course want `version`, and puts that version into the pack. */
function lockTo(version, course, pack) {
  for (const folder of ["package", "npm"]) mkdirSync(join(pack, folder), { recursive: true });
  writeJson(join(pack, "pack.json"), {});
  writeJson(join(pack, "package/package.json"), { name: "@course/part", version });
  writeFileSync(join(pack, "package/index.js"), version);
  const file = join(pack, "npm", `course-part-${version}.tgz`);
  create({ cwd: pack, file, gzip: true, sync: true }, ["package"]);
  const integrity = `sha512-${createHash("sha512").update(readFileSync(file)).digest("base64")}`;
  const top = { name: "course", devDependencies: { "@course/part": version } };
  writeJson(join(course, "package.json"), top);
  const packages = { "": top, "node_modules/@course/part": { version, integrity, dev: true } };
  writeJson(join(course, "package-lock.json"), { name: "course", lockfileVersion: 3, packages });
  return file;
}

test("packages are installed when missing, stale or cut short, and never otherwise", async (t) => {
  const said = quiet(t);
  const course = tempFolder(t);
  const pack = tempFolder(t);
  const code = join(course, "node_modules/@course/part/index.js");
  const marker = join(course, ".cache/installing-packages");
  useEnv(t, { NODE_ENV: "production" });
  lockTo("1.0.0", course, pack);
  await Promise.all([ensurePackages(pack, course), ensurePackages(pack, course)]);
  await ensurePackages(pack, course);
  assert.equal(readFileSync(code, "utf8"), "1.0.0");
  assert.equal(
    said.calls.filter(({ arguments: [text] }) => /^(Installing|Updating)/.test(text)).length,
    1,
  );

  // A failed update keeps what was there, and the next one does not wipe it either.
  rmSync(lockTo("2.0.0", course, pack));
  assert.deepEqual(
    stalePackages(course).map(({ name }) => name),
    ["@course/part"],
  );
  await assert.rejects(ensurePackages(pack, course), /pack lacks @course\/part 2\.0\.0/);
  writeFileSync(join(course, "node_modules/.mine"), "");
  lockTo("2.0.0", course, pack);
  const lock = readFileSync(join(course, "package-lock.json"), "utf8");
  await ensurePackages(pack, course);
  assert.deepEqual(
    [readFileSync(code, "utf8"), existsSync(join(course, "node_modules/.mine"))],
    ["2.0.0", true],
  );
  assert.equal(readFileSync(join(course, "package-lock.json"), "utf8"), lock);

  // What Ctrl-C leaves: a package that looks installed, and a marker that nobody touches.
  rmSync(code);
  writeFileSync(marker, `${process.pid}`);
  utimesSync(marker, 0, 0);
  await ensurePackages(pack, course);
  assert.deepEqual([readFileSync(code, "utf8"), existsSync(marker)], ["2.0.0", false]);
});

test("--from is found before the flags are parsed", (t) => {
  const here = tempFolder(t);
  useEnv(t, { INIT_CWD: here });
  const found = [["--yes", "--from", "a b"], ["--from=a b"], ["--from"], ["--fromage", "x"]].map(
    packFolderIn,
  );
  assert.deepEqual(found, [join(here, "a b"), join(here, "a b"), undefined, undefined]);
});

test("a package's systems and processors decide whether a pack needs it", () => {
  const locked = [
    {},
    { os: ["win32"], cpu: ["x64"] },
    { os: ["win32"], cpu: ["arm64"] },
    { os: ["!win32"] },
    { os: ["!linux"] },
  ];
  assert.deepEqual(
    locked.map((one: any) => isFor(one, "win32-x64")),
    [true, true, false, false, true],
  );
});

test("Node's version is checked", () => {
  assert.deepEqual(
    ["18.20.0", "20.18.3", "20.19.0", "21.7.0", "22.11.0", "22.12.0", "24.0.0"].filter(
      isSupportedNode,
    ),
    ["20.19.0", "22.12.0", "24.0.0"],
  );
});
