import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findPython } from "../../../scripts/setup/find-python.ts";
import { installedKernelspec, installKernelspec } from "../../../scripts/setup/kernelspec.ts";
import {
  findPip,
  installPythonParts,
  pythonPartIsCurrent,
  requirementsFile,
} from "../../../scripts/setup/python.ts";
import { serve, tempFolder, useEnv } from "./sandbox.ts";

const posix = { skip: process.platform === "win32" };
const script = (file, text) => writeFileSync(file, `#!/bin/sh\n${text}\n`, { mode: 0o755 });

test("a Python that is too old, 32-bit or a mere stub is passed over", posix, async (t) => {
  const bin = tempFolder(t);
  useEnv(t, { PATH: bin, WORKBOOK_PYTHON: undefined, WORKBOOK_CACHE: tempFolder(t) });
  await assert.rejects(
    installPythonParts(["chroma"]),
    /Python 3.9 or newer, and none was found.*python\.org/,
  );
  assert.equal(pythonPartIsCurrent("chroma"), false);
  script(join(bin, "python3"), `echo '["old", 3, 8, true]'`);
  script(
    join(bin, "python"),
    "echo 'Python was not found; run without arguments to install'; exit 49",
  );
  script(join(bin, "py"), `echo '["narrow", 3, 12, false]'`);
  assert.throws(() => findPython(), /only 3.8 and 3.12 was found/);
  script(join(bin, "python3.11"), `echo '["good", 3, 11, true]'`);
  assert.equal(findPython().program, "good");
  assert.throws(() => findPython(["3.13"]), /needs a 64-bit Python 3.13/);
});

test("a Python without pip or ensurepip, as on Ubuntu, gets pip's own bundle", posix, async (t) => {
  const cache = tempFolder(t);
  useEnv(t, { WORKBOOK_CACHE: cache });
  mkdirSync(join(cache, "python/bin"), { recursive: true });
  script(join(cache, "python/bin/python"), "exit 1");
  const pip = await findPip(await serve(t, (_, reply) => reply.end("the bundle")));
  assert.equal(readFileSync(pip.at(-1), "utf8"), "the bundle");
});

test("every Python package is pinned", () => {
  for (const part of ["chroma", "jupyter"] as const) {
    const lines = readFileSync(requirementsFile(part), "utf8")
      .split("\n")
      .filter((line) => /^\w/.test(line));
    assert.ok(lines.length > 0);
    for (const line of lines) assert.match(line, /^[\w.-]+==[\w.]+( ;|$)/);
  }
});

test("the kernelspec tells an editor where a moved cache is", (t) => {
  const cache = tempFolder(t);
  useEnv(t, { JUPYTER_DATA_DIR: tempFolder(t), WORKBOOK_CACHE: cache });
  assert.deepEqual([installKernelspec(), installKernelspec()], [true, false]);
  assert.equal(installedKernelspec().env.WORKBOOK_CACHE, cache);
  assert.equal(installedKernelspec().argv[0], process.execPath);
});
