import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { interval } from "../../../lib/statistics.ts";
import { workedExamples } from "../../../projects/agent/examples.ts";
import { courseCases, firstOfEachKind, parseCases } from "../../../projects/eval/cases.ts";
import { faultIn, mentions, sameAnswer } from "../../../projects/eval/checks.ts";
import { sliceOf } from "../../../projects/eval/slice.ts";

const seeded = { seed: 17, numRuns: 200 };
const parse = (text) => parseCases(text, join(import.meta.dirname, "mine.jsonl"));
const clean = [
  { question: "Six sevens?", tools: ["calc"], answer: ["42"] },
  { kind: "chat", question: "Hi", tools: [] },
];

test("a file as people write it gives the same cases as a clean one", () => {
  const lines = clean.map((one) => JSON.stringify(one));
  const variants = [
    `# my cases\n\n${lines.join(",\n\n")}\n\n`,
    JSON.stringify(clean, null, 2),
    ["```jsonl", ...lines, "```"].join("\n"),
    ["```json", JSON.stringify(clean, null, 2), "```"].join("\n"),
    `[\n${lines.join(",\n")},\n]`,
    `{"id": "", "kind": "", "files": "", "question": " Six sevens? ", "tools": [" calc"], "answer": 42}\n${lines[1]}`,
    `{"Question ": "Six sevens?", "TOOLS": "calc", "answer": 42, "file": null}\n${lines[1]}`,
  ];
  for (const text of variants) assert.deepEqual(parse(text), parse(lines.join("\n")), text);
});

test("a case that cannot be read, or cannot fail, is refused by its line", () => {
  const refusals = [
    ['{"question": “Hi”}', /line 2 is not JSON/],
    ['{"question": "Hi", "anwser": "x"}', /line 2: there is no field "anwser"/],
    ['{"answer": "x"}', /line 2: "question" is missing/],
    ['{"question": "Hi", "answer": []}', /line 2: the case checks nothing/],
    ['{"question": "Hi", "answer": "yes|"}', /a choice is empty/],
    ['{"question": "Hi", "answer": "x", "id": 1}', /the id "1" is taken/],
    ['{"question": "Hi", "answer": "x", "files": "gone.png"}', /gone\.png is missing/],
    ['{"Question": "Hi", "Final answer": "?"}', /checks nothing/],
    ['{"question": "Hi", "answer": 12345678901234567890}', /loses digits, so put it in quotes/],
    ['{"question": "Hi", "tools": ["calc"], "answer": ""}', /"answer.0" is .*empty/],
    ["[1]", /line 2 is not a JSON object/],
  ] as const;
  for (const [line, message] of refusals) {
    assert.throws(() => parse(`${JSON.stringify(clean[0])}\n${line}`), message);
  }
  assert.throws(() => parse("\n"), /holds no case/);
  assert.throws(() => parse("{}\n".repeat(10_001)), /over 10000 cases/);
});

test("a right answer passes, however its case was typed", () => {
  const toolCalls = ["calc", "write_text"].map((name) => ({ name, args: {}, result: "" }));
  const outcome = { answer: "Zoë O'Neill of New York", toolCalls };
  for (const checks of [
    { tools: "calc, write_text" },
    { answer: "New\u00a0York" },
    { answer: "O’Neill" },
    { answer: "Zoe\u0308" },
  ]) {
    const [one] = parse(JSON.stringify({ question: "Who?", ...checks }));
    assert.equal(faultIn(one, outcome), undefined);
  }
});

test("any text gives cases or one of our own messages", () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.json(), fc.string())), (lines) => {
      try {
        assert.ok(parse(lines.join("\n")).every(({ question }) => question));
      } catch (error) {
        assert.ok(error instanceof WorkbookError, String(error));
      }
    }),
    seeded,
  );
});

test("GAIA's layout is read, with its file beside it", () => {
  const task = { task_id: "t1", Question: "How many?", Level: 2, "Final answer": "7" };
  const line = (file_name) => JSON.stringify({ ...task, file_name, "Annotator Metadata": {} });
  const wanted = { id: "t1", kind: "level 2", question: "How many?", expected: "7" };
  assert.deepEqual(parse(line("")), [wanted]);
  assert.deepEqual(parse(line("").replace("Final answer", "final_answer")), [wanted]);
  assert.deepEqual(parse(line("cases.test.ts")), [{ ...wanted, files: [import.meta.filename] }]);
});

test("the course has 100 cases, and no question is in two of its sets or among the examples", () => {
  const cases = ["development", "test"].flatMap((split) => [
    ...courseCases(split),
    ...courseCases(split, "everyday"),
  ]);
  assert.ok(cases.length >= 100);
  const questions = [...workedExamples(), ...cases].map(({ question }) => question.toLowerCase());
  assert.equal(new Set(questions).size, questions.length);
  assert.equal(firstOfEachKind(cases, 2).length, 2 * new Set(cases.map(({ kind }) => kind)).size);
});

test("the cases that lessons pick from by position stay as they were recorded", () => {
  assert.deepEqual(
    courseCases("development").map(({ id }) => Number(id)),
    Array.from({ length: 60 }, (_, index) => index + 1),
  );
});

test("a slice takes kinds, skips and counts within each kind", () => {
  const cases = ["no tool", "list", "no tool", "list", "no tool"].map((kind, id) => ({ id, kind }));
  const ids = (slice) => sliceOf(cases, slice).map(({ id }) => id);
  assert.deepEqual(ids({ skip: 1, perKind: 1 }), [2, 3]);
  assert.deepEqual(ids({ kinds: ["No-tool"], skip: 1 }), [2, 4]);
  assert.deepEqual(
    [ids({ kinds: ["basic"] }), ids({ kinds: ["everyday"] })],
    [
      [0, 2, 4],
      [1, 3],
    ],
  );
  assert.throws(() => ids({ kinds: ["lists"] }), /kind "lists"\. Use no tool, list\./);
  assert.throws(() => ids({ skip: 3 }), /leaves no case/);
});

test("an answer may be forbidden words, and tools may be allowed any order", () => {
  const ran = (answer, ...names) => ({ answer, toolCalls: names.map((name) => ({ name })) });
  const [decline, both] = parse(
    '{"question": "Mail it", "never": "sent|mailed"}\n{"question": "Both", "tools": "a, b", "order": "any"}',
  );
  assert.equal(faultIn(decline, ran("I have no consent to do that.")), undefined);
  assert.equal(faultIn(decline, ran("Mailed!")), 'the answer says "mailed"');
  assert.equal(faultIn(both, ran("Done", "b", "a", "b")), undefined);
  assert.equal(faultIn(both, ran("Done", "b")), "used b, not a and b");
  assert.equal(
    faultIn({ tools: ["a", "b"] }, ran("Done", "b", "a")),
    "used b then a, not a then b",
  );
});

test("a number is mentioned only by that very number", () => {
  fc.assert(
    fc.property(fc.integer(), fc.integer({ min: -9, max: 9 }), (wanted, digit) => {
      for (const said of [wanted, -wanted || 0, wanted * 10 + digit, wanted + 0.5]) {
        const text = `It is ${said.toLocaleString("en")}.`;
        assert.equal(mentions(text, String(wanted)), said === wanted, `${text} for ${wanted}`);
      }
    }),
    seeded,
  );
  assert.ok(mentions("You pay 12.50", "12.5") && mentions("1411381", "1,411,381"));
  assert.ok(!mentions("Noël", "no") && mentions("CAFÉ!", "tea|café"));
});

test("exact match sets aside form, and nothing else", () => {
  const same = [
    ["$1,200.00", "1200"],
    ["sea gull.", "Seagull"],
    ["a; 2.0", "A, 2"],
  ];
  const other = [
    ["12", "1.2"],
    ["-3", "3"],
    ["It is 7", "7"],
    ["b, a", "a, b"],
    ["+", "-"],
  ];
  for (const [a, b] of same) assert.ok(sameAnswer(a, b), a);
  for (const [a, b] of other) assert.ok(!sameAnswer(a, b), a);
});

test("a wrong path, answer or file is a fault, and a retry is not", () => {
  const ran = (answer, ...names) => ({ answer, toolCalls: names.map((name) => ({ name })) });
  const one = { tools: ["calc"], answer: ["408"] };
  assert.equal(faultIn(one, ran("It is 408.", "calc", "calc")), undefined);
  assert.match(faultIn(one, ran("4080", "calc")), /lacks "408"/);
  assert.match(faultIn(one, ran("408")), /used no tool, not calc/);
  assert.match(faultIn(one, ran("408", "calc"), { "a.txt": "" }), /unasked/);
  assert.match(faultIn({ tools: [] }, ran(" ")), /empty/);
  const saving = { file: { name: "a.txt", holds: "408" } };
  assert.equal(faultIn(saving, ran("Done"), { "a.txt": "408" }), undefined);
  assert.match(faultIn(saving, ran("Saved!")), /wrote 0 files/);
  assert.match(faultIn(saving, ran("Done"), { "b.txt": "408" }), /not a\.txt/);
  assert.match(faultIn(saving, ran("Done"), { "a.txt": "480" }), /file lacks/);
});

test("each end of the interval is 1.96 of its own standard errors from the score", () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 500 }),
      fc.integer({ min: 1, max: 500 }),
      (right, wrong) => {
        const total = right + wrong;
        for (const end of interval(right, total)) {
          const errors = Math.abs(right / total - end) / Math.sqrt((end * (1 - end)) / total);
          assert.ok(Math.abs(errors - 1.96) < 1e-6);
        }
      },
    ),
    seeded,
  );
  assert.deepEqual(
    interval(10, 10).map((end) => end.toFixed(3)),
    ["0.722", "1.000"],
  );
});
