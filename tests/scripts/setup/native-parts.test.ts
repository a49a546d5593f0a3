import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkNativeParts } from "../../../scripts/setup/native-parts.ts";
import { tempFolder } from "./sandbox.ts";

function courseWith(t, broken) {
  const course = tempFolder(t);
  mkdirSync(join(course, "node_modules"));
  for (const name of ["zeromq", "onnxruntime-node", "sharp", "libsql"])
    writeFileSync(join(course, "node_modules", `${name}.js`), broken[name] ?? "");
  return course;
}

const throws = (code, message) =>
  `throw Object.assign(new Error(${JSON.stringify(message)}), { code: "${code}" });`;

for (const [system, broken, expected] of [
  [
    "win32-x64",
    {
      "onnxruntime-node": throws(
        "ERR_DLOPEN_FAILED",
        "The specified module could not be found.\r\nC:\\a.node",
      ),
    },
    /onnxruntime-node, which is needed for search, does not load .* Visual C\+\+ runtime/,
  ],
  [
    "win32-arm64",
    { libsql: throws("MODULE_NOT_FOUND", "Cannot find module '@libsql/win32-arm64-msvc'") },
    /libsql.* x64 build of Node/,
  ],
  ["linux-x64", { sharp: "process.kill(process.pid, 'SIGKILL');" }, /sharp.* Delete node_modules/],
]) {
  test(`a part that does not load on ${system} is named, with its fix`, async (t) => {
    await assert.rejects(checkNativeParts(courseWith(t, broken), system), expected);
  });
}
