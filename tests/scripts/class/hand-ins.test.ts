import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findHandIns } from "../../../scripts/class/grade/hand-ins.ts";
import { studentOf } from "../../../scripts/class/grade/names.ts";
import { tempFolder } from "../setup/sandbox.ts";

test("a copy's number and the lesson's letter case are no part of a student's name", () => {
  const nameOf = (file: string) => studentOf([file], ["05-graph"]).name;
  for (const file of ["Ada_05-graph (1).ipynb", "Ada_05-Graph.IPYNB", "05-graph-Copy1 Ada.ipynb"])
    assert.equal(nameOf(file), "Ada", file);
  assert.equal(nameOf("05-graph (2).ipynb"), "05-graph (2)");
});

test("work in an archive that is no zip is not reported as missing", (t) => {
  const dir = tempFolder(t);
  for (const file of ["Ada.pdf", "Ada.tar.gz", "Bo.7z"]) writeFileSync(join(dir, file), "x");
  const handIns = findHandIns(dir, ["05-graph"]);
  assert.deepEqual(
    handIns.map(({ student, file }) => [student.name, file]),
    [
      ["Ada", "Ada.tar.gz"],
      ["Bo", "Bo.7z"],
    ],
  );
  for (const { read } of handIns) assert.throws(read, /Only zip files are opened/);
});
