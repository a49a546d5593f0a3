import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  findLesson,
  listLessons,
  notebooksDir,
  readNotebook,
} from "../../../../lib/kit/lesson/notebook.ts";
import { loadSite } from "../../../../site/generate/site.ts";
import { html } from "../../../../site/render/html.ts";
import { tempFolder } from "../../../scripts/setup/sandbox.ts";

function folderWithLesson(t, damaged: string[]): string {
  const dir = tempFolder(t);
  copyFileSync(join(notebooksDir, "05-graph.ipynb"), join(dir, "05-graph.ipynb"));
  for (const name of damaged) writeFileSync(join(dir, name), "{");
  return dir;
}

test("a damaged copy that reset or Jupyter left is no lesson, and does not stop the site", (t) => {
  const dir = folderWithLesson(t, ["05-graph.mine-1.ipynb", "05-graph-Copy1.ipynb"]);
  const { lessons } = loadSite(() => html``, { notebooksDir: dir });
  assert.deepEqual(
    lessons.map(({ slug }) => slug),
    ["05-graph"],
  );
  for (const name of ["5", "05", "05-graph"]) assert.equal(findLesson(name, lessons), lessons[0]);
  assert.throws(() => findLesson("6", lessons), /no lesson "6"\. The lessons are 05\./);
});

test("a damaged lesson is named, with the way to restore it", (t) => {
  const dir = folderWithLesson(t, ["06-vision.ipynb"]);
  assert.throws(() => listLessons(dir), /06-vision\.ipynb is not a notebook.*npm run reset/);
});

test("a notebook keeps its accents, in UTF-8 to the letter and also from Windows-1252", (t) => {
  const path = join(tempFolder(t), "a.ipynb");
  for (const [source, encoding] of [
    ["Cafe\u0301", "utf8"],
    ["Café", "latin1"],
  ] as const) {
    writeFileSync(path, JSON.stringify({ cells: [{ cell_type: "code", source }] }), encoding);
    assert.equal(readNotebook(path).cells[0].source, source);
  }
});
