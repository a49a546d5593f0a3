import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { parseEnvFile } from "../../../lib/kit/system/env-file.ts";
import { formatNotebook, listLessons } from "../../../lib/kit/lesson/notebook.ts";
import { root } from "../../../lib/kit/system/settings.ts";
import { readSolutions } from "../../../lib/kit/lesson/solutions.ts";
import { withClassData } from "../../../scripts/class/class-data.ts";
import { forStudents } from "../../../scripts/class/student-copy.ts";
import { readFolder } from "../../../scripts/course/files.ts";
import { fromText } from "../../../scripts/lessons/text.ts";
import { courseFiles } from "../../../scripts/workbook/init.mjs";

const squeezed = (text) => text.replace(/\\n|[\s\\",]/g, "");

test("a students' copy starts from all that workbook init lays out", () => {
  const files = readFolder(root);
  const wanted = [...courseFiles(), "package-lock.json", ".npmrc", ".gitignore"];
  assert.deepEqual(
    wanted.filter((path) => !files.has(path) && !path.endsWith(".DS_Store")),
    [],
  );
});

test("no solution and no speaker note of this course is anywhere in it", () => {
  // A learner who runs the tests has answers in the lessons, which the copy would refuse.
  const lessons = listLessons().filter(({ number }) => readSolutions(number));
  const course = readFolder(root);
  for (const path of course.keys()) if (path.endsWith(".ipynb")) course.delete(path);
  for (const { slug, notebook } of lessons) {
    const cells = notebook.cells.filter((cell) => !cell.metadata.workbook?.exercise);
    course.set(`notebooks/${slug}.ipynb`, Buffer.from(formatNotebook({ ...notebook, cells })));
  }
  const secrets = lessons.flatMap(({ number, meta, notebook }) => [
    ...[...readSolutions(number).values()].map(({ code }) => code.split("await check(")[0]),
    ...notebook.cells.flatMap((cell) => cell.metadata.workbook?.slide?.notes ?? []),
    ...(meta.teaching ? [meta.teaching.opening] : []),
  ]);
  const all = [...forStudents(course)]
    .filter(([path]) => !path.startsWith("images/"))
    .map(([, content]) => squeezed(String(content)))
    .join();
  assert.deepEqual(
    secrets.filter((secret) => all.includes(squeezed(secret))),
    [],
  );
});

test("shown solutions and stray copies are left out, and a solved starter is refused", (t) => {
  t.mock.method(console, "error", () => {});
  const courseWith = (starter) => {
    const notebook = fromText(
      `minutes: 1\nteaching: {opening: SECRET}\n%% code\n#| exercise: 01-a\n#| slide: {title: Kept, notes: SECRET}\n${starter}`,
    );
    const shown = { version: 1, kind: "solution", code: "SECRET" };
    notebook.cells[0].outputs = [{ data: { "application/vnd.workbook+json": shown } }];
    const strays = ["01-a.mine-1.ipynb", "01-a-Copy1.ipynb", "exercises/01.solutions.md~"];
    return new Map([
      ["notebooks/01-a.ipynb", Buffer.from(formatNotebook(notebook))],
      ...strays.map((name) => [`notebooks/${name}`, Buffer.from("SECRET")]),
    ]);
  };
  const copy = [...forStudents(courseWith("todo();")).values()].join();
  assert.match(copy, /Kept/);
  assert.doesNotMatch(copy, /SECRET/);
  assert.throws(() => forStudents(courseWith("42;")), /01-a .* seems to hold an answer/);
});

test("the instructor's data goes along, with its settings and no others", (t) => {
  t.mock.method(console, "error", () => {});
  const dir = mkdtempSync(join(tmpdir(), "class-data-"));
  t.after(() => rmSync(dir, { recursive: true }));
  mkdirSync(join(dir, "photos"));
  for (const name of ["birds.csv", "photos/owl.JPG", "photos/diary.txt"]) {
    writeFileSync(join(dir, name), name);
  }
  const data = {
    COURSES_COLUMNS: "code=Ring #",
    COURSES_SUBJECT: "birds",
    COURSES_CUTOFF: "0.3",
    PERSONA: 'You are "Owl".',
  };
  const paths = { COURSES_FILE: join(dir, "birds.csv"), IMAGES_DIR: join(dir, "photos") };
  Object.assign(process.env, data, paths, { OLLAMA_HOST: "127.0.0.1:1" });

  const files = withClassData(new Map());
  assert.deepEqual(
    [...files.keys()],
    ["data/class/birds.csv", "data/class/images/owl.JPG", ".env"],
  );
  assert.deepEqual(files.get("data/class/birds.csv"), readFileSync(paths.COURSES_FILE));
  assert.deepEqual(Object.fromEntries(parseEnvFile(files.get(".env")).values), {
    ...data,
    COURSES_FILE: "data/class/birds.csv",
    IMAGES_DIR: "data/class/images",
  });
});
