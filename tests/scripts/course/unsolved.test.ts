import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { formatNotebook, joinText } from "../../../lib/kit/lesson/notebook.ts";
import { writeBaseline } from "../../../scripts/course/baseline.ts";
import { unsolvedLessons } from "../../../scripts/course/unsolved.ts";
import { fromText } from "../../../scripts/lessons/text.ts";
import { tempFolder } from "../setup/sandbox.ts";

const STARTER = "[todo(), todo()];";
const lessonWith = (code) =>
  Buffer.from(formatNotebook(fromText(`minutes: 1\n%% code\n#| exercise: 01-a\n${code}`)));

test("a learner's answer is set aside for the tests, and an author's edit is not", (t) => {
  const dir = tempFolder(t);
  const path = "notebooks/01-a.ipynb";
  mkdirSync(join(dir, "notebooks"));
  const tested = (code) => {
    writeFileSync(join(dir, path), lessonWith(code));
    return joinText(unsolvedLessons(dir)[0].notebook.cells[0].source);
  };
  assert.equal(tested("[1, 2];"), "[1, 2];", "with no record of the course as it came");
  writeBaseline(dir, { files: new Map([[path, lessonWith(STARTER)]]) });
  assert.equal(tested("[1, 2];"), STARTER);
  assert.equal(tested("[1, todo()];"), STARTER);
  assert.equal(tested("todo() + todo();"), "todo() + todo();");
  writeFileSync(join(dir, path), String(lessonWith("[1, 2];")).replace("01-a", "01-retired"));
  assert.equal(unsolvedLessons(dir)[0].hasAnswers, true);
});
