import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { runInNewContext } from "node:vm";
import { joinText, listLessons } from "../../../lib/kit/lesson/notebook.ts";
import { root } from "../../../lib/kit/system/settings.ts";
import { starterFaults } from "../../../site/check/starter.ts";
import { followImports, STANDALONE } from "../../../site/starters/follow.ts";
import { inOneScope } from "../../../site/starters/redeclare.ts";
import { starterOf } from "../../../site/starters/starter.ts";
import { stubOllama } from "../../projects/agent/stub-ollama.ts";
import { recordedOllama, unpack } from "./empty-folder.ts";

const lessons = listLessons();

function madeUp(cells: (string | object)[], models = {}): any {
  const asCell = (cell) => ({
    cell_type: /^## /.test(cell) ? "markdown" : "code",
    metadata: {},
    ...(typeof cell === "string" ? { source: cell } : cell),
  });
  const notebook = { cells: cells.map(asCell) };
  return { number: "98", slug: "98-made-up", title: "Made up", meta: { models }, notebook };
}

for (const lesson of lessons) {
  test(`the starter of ${lesson.slug} has all that it imports, and none of the course's furniture`, async () => {
    const starter = await starterOf(lesson);
    const { files } = starter;
    assert.deepEqual(starterFaults(starter), []);
    for (const [path, body] of [...files].filter(([path]) =>
      /^(lib|projects)\/.*\.ts$/.test(path),
    )) {
      assert.doesNotMatch(String(body), /npm run (setup|doctor)/, path);
    }
    const manifest = String(files.get("package.json"));
    assert.equal(manifest.includes('"overrides"'), manifest.includes("@xenova/transformers"));
    assert.ok(
      !files.has("lib/kit/lesson/check.ts") && !files.has("lib/kit/services/background.ts"),
    );
  });
}

test("the check names what a starter would lack", async () => {
  const cells = ['import "../scripts/bench/cli.ts";\nimport "left-pad";', "todo();", "const = ;"];
  const faults = starterFaults(await starterOf(madeUp(cells))).join("\n");
  for (const fault of [/needs left-pad/, /lacks \.\/?\.?\/scripts/, /does not parse/, /keeps todo/])
    assert.match(faults, fault);
});

test("a starter says what it downloads, and finds a program that it starts", async () => {
  const { notes, files } = await starterOf(
    madeUp(['import "../projects/generalist/extras/index.ts";', '["../projects/agent/cli.ts"];']),
  );
  assert.match(notes.join(), /installs each into `\.cache\/`/);
  assert.ok(
    files.has("projects/agent/cli.ts") &&
      [...files.keys()].some((path) => path.includes("extras/locks/")),
  );
});

test("a starter lists a package that is only required, and owns up to a command that it lacks", async () => {
  const cells = ['import "../lib/kit/memory/database.ts";', 'execSync("npm run new");'];
  const { notes, files } = await starterOf(madeUp(cells));
  assert.ok(JSON.parse(String(files.get("package.json"))).dependencies.libsql);
  assert.match(notes.join(), /course's own commands/);
  assert.deepEqual((await starterOf(madeUp(cells.slice(0, 1)))).notes, []);
});

test("lesson 02's starter prints, in an empty folder, what its notebook saved", async () => {
  const lesson = lessons.find(({ number }) => number === "02")!;
  const { url, model } = await recordedOllama("02");
  const { dir, run } = unpack(await starterOf(lesson));
  const { stdout, stderr, code } = await run({ OLLAMA_HOST: url, CHAT_MODEL: model });
  assert.equal(code, 0, stderr);
  const saved = lesson.notebook.cells
    .filter(
      ({ metadata, source }) =>
        !metadata.workbook?.exercise && !/(lesson|quiz|hint)\(/.test(joinText(source)),
    )
    .flatMap(({ outputs = [] }) =>
      outputs.map(({ text, data }) => joinText((text ?? data!["text/plain"]) as string)),
    );
  assert.ok(saved.length > 5);
  let rest = stdout;
  for (const output of saved) {
    assert.ok(rest.includes(output.trim()), `${output}\n\nis missing from\n\n${rest}`);
    rest = rest.slice(rest.indexOf(output.trim()) + output.trim().length);
  }
  assert.match(readFileSync(join(dir, "workspace/files/shopping.txt"), "utf8"), /^Tea/);
});

test("a script does what its cells did, whatever they declare or import again", async () => {
  const starter = await starterOf(
    madeUp([
      'import { lesson, quiz, table } from "../lib/kit/index.ts";\nawait lesson("98");',
      "## First",
      'import { join } from "node:path/posix";\nconst n = 1;\nconst twice = () => 2 * n;\njoin("a", "b")',
      "const n: number = 21;\ntwice(); // The newest n.",
      'const join = (a: string) => `my ${a}`;\njoin("own")',
      'import { join } from "node:path/win32";\nconst { n, m } = { n: 3, m: 4 }\njoin(`${n}`, `${m}`)',
      "[n, m].forEach((x) => console.log(x))\nconst print = 7;",
      "function f() { return 1; }\nclass C { v = 1; }",
      "const early = f();\nfunction f() { return 2; }\nclass C { v = 5; }\nPromise.resolve(early + new C().v + print)",
      "## Second",
      {
        source: 'import { EOL } from "node:os";\nthrow new Error("on purpose");',
        metadata: { tags: ["raises-exception"] },
      },
      { source: "const = ;", metadata: { tags: ["raises-exception"] } },
      'import { readFileSync } from "node:fs";\n({ file: readFileSync("../data/README.md").length > 0, eol: EOL.length > 0, text: "../x" })',
      "## Exercises",
      {
        source: 'const n = todo();\nawait check("98-n", n);',
        metadata: { workbook: { exercise: "98-n" } },
      },
      "## Quiz",
      'await quiz("98");',
    ]),
  );
  const { stdout, stderr } = await unpack(starter).run({});
  assert.deepEqual(
    stdout.split("\n").filter(Boolean),
    [
      "## First",
      "a/b",
      "42",
      "my own",
      "3\\4",
      "3",
      "4",
      "14",
      "## Second",
      "Error: on purpose",
      "{ file: true, eol: true, text: '../x' }",
    ],
    stderr,
  );
  assert.deepEqual(starter.commands, ["npm install", "npm start"]);
  assert.doesNotMatch(String(starter.files.get("package.json")), /langchain|chroma|sharp/);
});

test("in one scope, every function sees the newest value of each name", () => {
  const forms = [
    (name, n) => `const ${name} = () => ${n};`,
    (name, n) => `let ${name} = () => ${n}, other${n} = 0;`,
    (name, n) => `function ${name}() { return ${n}; }`,
    (name, n) => `const { x: ${name}, y: fresh${n} } = { x: () => ${n}, y: 0 };`,
    (name, n) => `const [${name}] = [() => ${n}];`,
  ];
  const cell = fc.tuple(fc.constantFrom("a", "b", "c"), fc.constantFrom(...forms));
  const holds = fc.property(fc.array(cell, { maxLength: 8 }), (cells) => {
    const code = cells.map(
      ([name, form], n) => `${form(name, n)}\nlater.push(() => ${name}()); now.push(${name}());`,
    );
    const [now, later] = [[], []] as any[][];
    runInNewContext(`"use strict";\n${inOneScope(code).join("\n")}`, { now, later });
    assert.deepEqual(now, [...cells.keys()]);
    assert.deepEqual(
      later.map((read) => read()),
      cells.map(([name]) => cells.findLastIndex(([other]) => other === name)),
    );
  });
  fc.assert(holds, { seed: 1, numRuns: 150 });
});

test("data is found through paths and settings, with its credits, and nothing private is", () => {
  const found = (script: string) => [...followImports(script).files.keys()].slice(1);
  assert.ok(found('import "./lib/kit/course-file.ts";').includes("data/courses.csv"));
  assert.ok(found('import "./lib/kit/labelled-queries.ts";').includes("data/queries.json"));
  assert.ok(found('import "./projects/eval/cases.ts";').some((path) => path.endsWith(".jsonl")));
  assert.ok(found("`./images/${name}.jpg`;").includes("images/README.md"));
  const outside = [
    "./.env",
    "./workspace",
    "./.cache",
    "./data/../package.json",
    "./notebooks",
    "./lib",
    "./../",
    "./data/courses.csv/x",
  ];
  assert.deepEqual(found(JSON.stringify(outside)), []);
});

test("the files that stand in for the course's own export the same values", async () => {
  for (const name of STANDALONE.filter((name) => name !== "script.ts")) {
    const [original, standIn] = await Promise.all(
      ["lib/kit", "site/starters/standalone"].map((dir) => import(`../../../${dir}/${name}`)),
    );
    assert.deepEqual(Object.keys(standIn), Object.keys(original), join(root, "lib/kit", name));
  }
});

test("a starter names the command for a missing Ollama, model or Chroma", async () => {
  const cells = [
    'import { chromaAddress } from "../lib/kit/collections.ts";\n"before"',
    "await chromaAddress();",
  ];
  const starter = await starterOf(madeUp(cells, { chat: "any", embed: "any" }));
  assert.match(String(starter.files.get("README.md")), /npx chroma run/);
  const { run } = unpack(starter);
  const { url } = await stubOllama([]);
  const failures = [
    await run({}),
    await run({ OLLAMA_HOST: url }),
    await run({ OLLAMA_HOST: url, CHAT_MODEL: "stub" }),
  ];
  assert.match(failures[0].stderr, /Ollama does not answer.*\n.*`ollama serve`/);
  assert.match(failures[1].stderr, /Run `ollama pull qwen3:\S+`, or set CHAT_MODEL.*stub:latest/);
  assert.match(failures[2].stderr, /Chroma does not answer[^]*chroma run --host 127\.0\.0\.1/);
  assert.match(failures[2].stderr, /this script stops at the first step that needs Chroma/);
  assert.match(failures[2].stdout, /before/);
  for (const { code, stderr } of failures)
    assert.ok(code === 1 && !/\n\s+at /.test(stderr), stderr);
});
