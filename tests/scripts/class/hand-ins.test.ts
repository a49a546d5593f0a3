import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { zipSync } from "fflate";
import { findHandIns } from "../../../scripts/class/grade/hand-ins.ts";
import { findOwners } from "../../../scripts/class/grade/owners.ts";
import { tempFolder } from "../setup/sandbox.ts";

const SLUGS = ["02-tools", "05-graph"];
const LESSON_02 = Buffer.from(JSON.stringify({ source: 'await check("02-add", add);' }));

/** A path through "x.zip/" is written into that zip. */
function namesOf(t, paths: string[], onStray?): string[] {
  const dir = tempFolder(t);
  const zips = {};
  for (const path of paths) {
    const [file, inner] = path.split(/(?<=\.zip)\//);
    if (inner) zips[file] = { ...zips[file], [inner]: LESSON_02 };
    mkdirSync(dirname(join(dir, file)), { recursive: true });
    writeFileSync(join(dir, file), inner ? zipSync(zips[file]) : LESSON_02);
  }
  return findHandIns(dir, SLUGS, onStray).map(({ student }) => student.name);
}

const LATE = "02-tools - Zed.ipynb";
const LAYOUTS: [paths: string[], names: string[]][] = [
  [
    ["all.zip/02-tools - A.ipynb", "all.zip/02-tools - B.ipynb", LATE],
    ["A", "B", "Zed"],
  ],
  [
    ["monday/02-tools - A.ipynb", "monday/B_05_graph.ipynb", "monday/C.pdf", LATE],
    ["A", "B", "C", "Zed"],
  ],
  [
    ["all.zip/02-tools - A.ipynb", LATE],
    ["A", "Zed"],
  ],
  [
    ["all.zip/A.ipynb", "all.zip/B.ipynb", LATE],
    ["A", "B", "Zed"],
  ],
  [
    ["all.zip/all/A/02-tools.ipynb", "all.zip/all/B/02-tools.ipynb", LATE],
    ["A", "B", "Zed"],
  ],
  [
    ["all.zip/A/notebooks/02-tools.ipynb", "all.zip/B/02-tools.ipynb", LATE],
    ["A", "B", "Zed"],
  ],
  [
    ["02-tools/A.ipynb", "05-graph/A.ipynb", "late/B.ipynb"],
    ["A", "A", "B"],
  ],
  [
    ["A/02-tools final.ipynb", "A/02-tools (draft).ipynb", "B/02-tools v2.ipynb"],
    ["A", "A", "B"],
  ],
  [
    ["A/02-tools homework.ipynb", "B.zip/02-tools homework.ipynb"],
    ["A", "B"],
  ],
  [
    ["A/02-tools.ipynb", "A/02-tools tries.ipynb", "A/essay.pdf", LATE],
    ["A", "A", "Zed"],
  ],
  [
    ["A/week 1/02-tools.ipynb", "A/week 2/05-graph.ipynb", LATE],
    ["A", "A", "Zed"],
  ],
  [
    ["x1/02-tools - A.ipynb", "x1/essay.pdf", "B/readme.txt"],
    ["A", "B"],
  ],
  [
    ["Ada_05-graph (1).ipynb", "Ada_05-Graph.IPYNB", "05-graph-Copy1 Ada.ipynb"],
    ["Ada", "Ada", "Ada"],
  ],
  [
    ["02-tools - A (late).ipynb", "Copy of 02-tools (B).ipynb"],
    ["A", "B"],
  ],
  [
    ["05-graph (2).ipynb", "05-graph.ipynb"],
    ["05-graph", "05-graph (2)"],
  ],
];

test("each notebook gets its student's name, however the hand-ins were put together", (t) => {
  for (const [paths, names] of LAYOUTS) {
    assert.deepEqual(namesOf(t, paths).sort(), names, paths.join(", "));
  }
});

test("a stray file is no student, and does not change anyone's name", (t) => {
  const strays = ["README", "all/list.csv", "grades.xlsx", "notes.txt"];
  const heard = [];
  const paths = [...strays, "all/A/02-tools.ipynb", "all/B/05-graph.ipynb", "all/02-tools C.txt"];
  assert.deepEqual(
    namesOf(t, paths, (file) => heard.push(file)),
    ["A", "B", "C"],
  );
  assert.deepEqual(heard.sort(), strays);
});

test("no notebook is lost, and two names in files never become one student", () => {
  const folders = fc.array(fc.constantFrom("all.zip", "late", "kim", "notebooks"), {
    maxLength: 3,
  });
  const property = fc.property(fc.array(folders, { maxLength: 6 }), (places) => {
    const files = places.map((place, i) => ({
      parts: [...place, `02-tools - S${i}.ipynb`],
      lesson: "02",
      isWork: true,
    }));
    const owners = findOwners(files, SLUGS);
    files.forEach((file, i) => assert.equal(owners.get(file)?.name, `S${i}`));
  });
  fc.assert(property, { seed: 1 });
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
