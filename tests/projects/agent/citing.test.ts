import assert from "node:assert/strict";
import { test } from "node:test";
import { infer } from "../../../lib/kit/vectors/cross-encoder/entailment.ts";
import { cite } from "../../../projects/agent/citing.ts";

const sources = [
  {
    citation: "[a.pdf p.1]",
    text: "Boats are hired from the warden. Residents may shower every third day.",
  },
  { citation: "[a.pdf p.2]", text: "The deposit is 1,200 pounds, paid to Mrs Okoro. See argv[0]." },
  {
    citation: "[a.pdf p.3]",
    text: "Smoking is forbidden in all buildings. The kitchen door is red.",
  },
];

for (const [name, model] of [
  ["by its words", undefined],
  ["with the entailment model", infer],
] as const) {
  test(`an answer is cited to its source, or not at all: ${name}`, async () => {
    const cited = (answer) => cite(answer, "How much is the deposit?", sources, model);
    assert.equal(await cited("It is 1200 pounds [b.pdf p.7]."), "It is 1200 pounds. [a.pdf p.2]");
    assert.equal(await cited("See argv[0]."), "See argv[0]. [a.pdf p.2]");
    assert.match(
      await cite("Residents may shower every 3 days.", "How often?", sources, model),
      /p\.1\]$/,
    );
    for (const invention of [
      "It is 1,300 pounds, paid to Mrs Okoro.",
      "It is 1,200 pounds, paid to Mrs Smith.",
      "Residents may shower every five days.",
      "Deposits vary between landlords.",
      "The text does not say.",
    ]) {
      assert.equal(await cited(invention), undefined, invention);
    }
  });
}

test("the entailment model accepts other words, and rejects the same words with another meaning", async () => {
  const paraphrase = ["You are not allowed to smoke indoors.", "Can I smoke?", sources] as const;
  assert.equal(await cite(...paraphrase), undefined);
  assert.match(await cite(...paraphrase, infer), /indoors\. \[a\.pdf p\.3\]$/);
  const reversed = ["Smoking is not forbidden in buildings.", "Can I smoke?", sources] as const;
  assert.notEqual(await cite(...reversed), undefined);
  assert.equal(await cite(...reversed, infer), undefined);
});
