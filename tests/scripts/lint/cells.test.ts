import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { notebooksDir } from "../../../lib/kit/lesson/notebook.ts";
import { fromText } from "../../../scripts/lessons/text.ts";
import { formatCells, lintCells, typeCheckCells } from "../../../scripts/lint/cells.ts";
import { differences } from "../../../scripts/lint/twins.ts";

const lessonOf = (slug, ...cells) => ({
  number: "99",
  slug,
  path: join(notebooksDir, `${slug}.ipynb`),
  notebook: fromText(`minutes: 1\n${cells.map((cell) => `%% code\n${cell}\n`).join("")}`),
});

const clean = lessonOf(
  "clean",
  'import { messageOf } from "../lib/kit/errors.ts";\nconst size = 1;\nlet count = size;',
  'import { messageOf } from "../lib/kit/errors.ts";\nconst size = messageOf("two");',
  "#| exercise: 99-a\nfunction twice(n: number) {}",
  'import { hint, solution } from "../lib/kit/lesson/check.ts";',
  "count += await Promise.resolve(size.length);\ncount;",
  "#| tags: [raises-exception]\nnotDeclared();",
);
const faulty = lessonOf(
  "faulty",
  'import { join } from "node:path";\nconst  size = 1;',
  "#| exercise: 99-a\nconst mine = 2;",
  "size == 2;\nsize.toUpperCase();\nmine;",
);

test("cells may redeclare, import twice and end on a value; faults name cell and line", async () => {
  const places = (problems) => problems.map((problem) => problem.split(":")[0]);
  assert.deepEqual(await formatCells(clean, false), []);
  assert.deepEqual(places(await formatCells(faulty, false)), ["faulty cell 1"]);
  assert.deepEqual(places(await lintCells([clean, faulty])), [
    "faulty cell 1, line 1",
    "faulty cell 3, line 1",
  ]);
  assert.deepEqual(
    places(typeCheckCells([clean, faulty])),
    [1, 2, 3].map((line) => `faulty cell 3, line ${line}`),
  );
});

test("twins are equal whatever their export, comments and line breaks", async () => {
  const cell =
    "const a = {\n  b: 1, // why\n};\nfunction f(x: number) {\n\n  return x;\n}\nf(a.b);";
  const file = "/** Doc. */\nexport function f(x: number) { return x }\nexport const a = { b: 1 };";
  assert.deepEqual(await differences(cell, file), []);
});

test("a changed, missing or misnamed twin is caught", async () => {
  const cell = 'const a = "one  two";\nconst demo = 1;';
  assert.deepEqual(await differences(cell, 'const a = "one  two";', ["a"]), []);
  assert.match((await differences(cell, 'const a = "one two";', ["a"]))[0], /a differs/);
  assert.match((await differences(cell, 'const a = "one  two";'))[0], /file does not declare demo/);
  assert.match((await differences(cell, "const b = 1;", ["b"]))[0], /cell does not declare b/);
  assert.match((await differences("1 + 1;", ""))[0], /declares nothing/);
});
