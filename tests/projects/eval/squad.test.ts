import assert from "node:assert/strict";
import { test } from "node:test";
import { parseCases } from "../../../projects/eval/cases.ts";
import { faultIn } from "../../../projects/eval/checks.ts";

const article = {
  title: "Ronsay/Ferry",
  paragraphs: [
    {
      context: "The ferry leaves at dawn from Pier Four.",
      qas: [
        {
          id: "b",
          question: "When does it leave?",
          answers: [{ text: "dawn" }, { text: "at dawn" }],
        },
        { id: "a", question: "When does the bus leave?", answers: [] },
      ],
    },
  ],
};

test("SQuAD reads the same as published and as an article a line", () => {
  const cases = parseCases(JSON.stringify(article), "squad.jsonl");
  assert.deepEqual(
    parseCases(JSON.stringify({ version: "v2.0", data: [article] }), "dev.json"),
    cases,
  );
  assert.deepEqual(cases[0].documents, [
    { name: "Ronsay_Ferry.txt", text: article.paragraphs[0].context },
  ]);
  assert.throws(
    () => parseCases('{"title": "x", "paragraphs": [{}]}', "a.jsonl"),
    /context" is missing/,
  );
});

test("a refusal is right only where there is no answer, even if it quotes the answer", () => {
  const [unanswerable, answerable] = parseCases(JSON.stringify(article), "squad.jsonl");
  const passes = (one, answer) => faultIn(one, { answer, toolCalls: [] }) === undefined;
  const refusal = 'I did not find that in the documents. The nearest is: "It leaves at dawn."';
  assert.deepEqual(
    [passes(answerable, "It leaves at dawn."), passes(answerable, refusal)],
    [true, false],
  );
  assert.deepEqual(
    [passes(unanswerable, "It leaves at dawn."), passes(unanswerable, refusal)],
    [false, true],
  );
});
