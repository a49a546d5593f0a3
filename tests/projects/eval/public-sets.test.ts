// The rows here are our own, in the layouts of BFCL and SVAMP.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import fc from "fast-check";
import { faultInCalls } from "../../../projects/eval/calls.ts";
import { parseCases, readCases } from "../../../projects/eval/cases.ts";
import { faultIn } from "../../../projects/eval/checks.ts";
import { fromGraph } from "../../../projects/eval/contestant.ts";
import { evaluate } from "../../../projects/eval/evaluate.ts";
import { runCase } from "../../../projects/eval/run.ts";
import { stubOllama } from "../agent/stub-ollama.ts";

const folder = mkdtempSync(join(tmpdir(), "eval-"));
after(() => rmSync(folder, { recursive: true, force: true }));
Object.assign(process.env, { WORKSPACE_DIR: join(folder, "workspace"), CHAT_MODEL: "stub" });

const lines = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const parse = (...rows) => parseCases(lines(rows), join(folder, "rows.jsonl"));
const water = {
  name: "garden.water",
  description: "Water a bed.",
  parameters: {
    type: "dict",
    properties: {
      bed: { type: "string" },
      litres: { type: "float", optional: true },
      hours: { type: "tuple", items: { type: "integer" } },
      hose: { type: "dict", properties: { type: { type: "any" } } },
    },
    required: ["bed"],
  },
};
const row = (id, content, ...wanted) => ({
  id,
  question: [[{ role: "user", content }]],
  function: [water],
  ground_truth: wanted.length ? wanted.map((args) => ({ "garden.water": args })) : undefined,
});
const call = (args) => ({ name: "garden_water", args });

test("a BFCL row brings its tools, with JSON's names for Python's types", () => {
  const [one] = parse(row("live_simple_3-1-0", "Water the roses", { bed: ["roses"] }));
  assert.equal(one.kind, "live_simple");
  assert.deepEqual(one.calls, [call({ bed: ["roses"] })]);
  assert.deepEqual(one.offered[0].parameters, {
    type: "object",
    properties: {
      bed: { type: "string" },
      litres: { type: "number" },
      hours: { type: "array", items: { type: "integer" } },
      hose: { type: "object", properties: { type: { type: "string" } } },
    },
    required: ["bed"],
  });
  const kinds = parse(row("irrelevance_1", "Hi"), row("live_relevance_1-1-0", "Water it"));
  assert.deepEqual(
    kinds.map(({ calls }) => calls),
    [[], "any"],
  );
});

test("BFCL's published layout gives the same cases, and what cannot be judged is refused", () => {
  const whole = row("multiple_7", "Water the roses", { bed: ["roses"] });
  const { ground_truth, ...question } = whole;
  const file = join(folder, "BFCL_v4_multiple.json");
  const answers = join(folder, "possible_answer", "BFCL_v4_multiple.json");
  writeFileSync(file, lines([question]));
  assert.throws(() => readCases(file), /Copy BFCL's folder possible_answer/);
  mkdirSync(join(folder, "possible_answer"));
  writeFileSync(answers, lines([{ id: "multiple_8", ground_truth }]));
  assert.throws(() => readCases(file), /no answer to multiple_7/);
  writeFileSync(answers, lines([{ id: "multiple_7", ground_truth }]));
  assert.deepEqual(readCases(file), parse(whole));
  assert.throws(() => readCases(answers), /questions, not of answers/);
  const turns = [...whole.question, ...whole.question];
  assert.throws(() => parse({ ...whole, question: turns }), /single-turn/);
  const java = { ...water, parameters: { type: "dict", properties: { bed: { type: "HashMap" } } } };
  assert.throws(() => parse({ ...whole, function: [java] }), /bed\.type.*Python/);
});

test("arguments are judged by BFCL's rules", () => {
  const accepted = {
    bed: ["North-East, 2", ""],
    litres: ["", 5],
    hours: [[6, 18], ""],
    hose: ["", { type: ["soft"], metres: ["", 10] }],
  };
  const [one] = parse(row("simple_1", "Water it", accepted));
  const judge = (args) => faultIn(one, { answer: "", toolCalls: [call(args)] });
  const bed = "north east 2";
  for (const rest of [{}, { litres: 5, hours: [6, 18] }, { hose: { type: "Soft" } }]) {
    assert.equal(judge({ bed, ...rest }), undefined);
  }
  assert.match(judge({}), /"bed" is missing/);
  assert.match(judge({ bed, litres: "5" }), /"litres" is "5", not left out or 5/);
  assert.match(judge({ bed, litres: "" }), /wrong type/);
  assert.match(judge({ bed, hours: [18, 6] }), /"hours" is/);
  assert.match(judge({ bed, hose: { metres: 10 } }), /"hose" is/);
  assert.match(judge({ bed, constructor: 1 }), /"constructor" was not asked for/);
});

test("right calls pass in every order, and fail when one is lost or changed", () => {
  const numbers = fc.array(fc.nat(3), { minLength: 1, maxLength: 6 });
  const shuffled = numbers.chain((all) =>
    fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
  );
  fc.assert(
    fc.property(shuffled, ([wanted, made]) => {
      const calls = wanted.map((litres) => call({ litres: [litres, litres + 1] }));
      const judge = (all) =>
        faultInCalls(
          all.map((litres) => call({ litres })),
          calls,
        );
      assert.equal(judge(made), undefined);
      assert.ok(judge(made.slice(1)));
      assert.ok(judge(made.with(0, 9)));
    }),
    { seed: 17, numRuns: 200 },
  );
});

test("an agent gets a case's tools alone, and is not asked to word an answer", async () => {
  const casesFile = join(folder, "bfcl.jsonl");
  const replies = {
    both: {
      calls: [
        ["garden_water", { bed: "b" }],
        ["garden_water", { bed: "a" }],
      ],
    },
    mistyped: { calls: [["garden_water", { bed: "a", litres: "5" }]] },
    tempted: { calls: [["garden_water", { bed: "a" }]] },
    hello: "Hello.",
  };
  writeFileSync(
    casesFile,
    lines([
      row("parallel_1", "both", { bed: ["a"] }, { bed: ["b"] }),
      row("simple_1", "mistyped", { bed: ["a"], litres: [5] }),
      row("irrelevance_1", "tempted"),
      row("irrelevance_2", "hello"),
    ]),
  );
  const { url, requests } = await stubOllama(({ messages }) => replies[messages[1].content]);
  process.env.OLLAMA_HOST = url;
  const { report } = await evaluate({ agent: "plain", casesFile });
  assert.deepEqual(
    report.cases.map(({ fault }) => fault),
    [
      undefined,
      'garden_water: "litres" is "5", not 5',
      "used garden_water, but needed no tool",
      undefined,
    ],
  );
  assert.deepEqual(
    requests.map(({ tools }) => tools.map((tool) => tool.function.name).join()),
    Array(4).fill("garden_water"),
  );
});

test("an agent that cannot take a case's tools is not scored", async () => {
  const [one] = parse(row("irrelevance_1", "Hi"));
  await assert.rejects(runCase(fromGraph({ invoke: async (state) => state }), one), /cannot take/);
});

test("a SVAMP row is judged by the number that the answer arrives at", () => {
  const story = { ID: "x-1", Body: "Ana has 1,200 seeds for 3 beds.", Question: "How many each?" };
  const [one] = parse({ ...story, Equation: "( 1200.0 / 3.0 )", Answer: 400, Type: "Division" });
  assert.deepEqual([one.kind, one.question], ["division", `${story.Body} ${story.Question}`]);
  const judge = (answer) => faultIn(one, { answer, toolCalls: [] });
  for (const answer of ["1200/3 = 400.0", "400 in each of the 3 beds.", "1,200-800=400"]) {
    assert.equal(judge(answer), undefined, answer);
  }
  assert.equal(judge("400 + 3 = 403"), "the answer gives 403, not 400");
  assert.equal(judge("It is -400"), "the answer gives -400, not 400");
  assert.equal(judge("Many."), "the answer gives no number, not 400");
});

test("a WikiTableQuestions row brings its table, and wants all of its answers", () => {
  writeFileSync(join(folder, "crews.csv"), "Boat,Crew\nTern,4\nSkua,4");
  const [one] = parse({
    id: "q-1",
    question: "who?",
    table: "crews.csv",
    answers: ["Tern", "Skua"],
  });
  assert.deepEqual(one.files, [join(folder, "crews.csv")]);
  assert.equal(faultIn(one, { answer: "tern, skua", toolCalls: [] }), undefined);
  assert.match(faultIn(one, { answer: "Tern", toolCalls: [] })!, /is not "Tern, Skua"/);
});
