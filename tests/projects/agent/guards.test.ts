import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { checkedAnswer, claimsFalsely, plainAccount } from "../../../projects/agent/honesty.ts";
import { fileNamesIn, maySave } from "../../../projects/agent/permission.ts";
import { answerSoFar, readReply } from "../../../projects/agent/reply.ts";
import { printable } from "../../../projects/agent/terminal.ts";

const seeded = { seed: 7, numRuns: 200 };
const step = (name, result) => ({ name, args: {}, result, failed: false });

test("saving is allowed only by the user's own words", () => {
  const yes = ["save it", "Jot that down", "put it in a file", "schreib das in größe.txt"];
  const no = ["Write a poem", "What is 3.14 * 2?", "don't save it", "Is cat.jpg a cat?"];
  assert.deepEqual(yes.filter(maySave), yes);
  assert.deepEqual(no.filter(maySave), []);
  assert.deepEqual(fileNamesIn('to "my notes.txt", then a/b.md.'), ["my notes.txt", "a/b.md"]);
});

test("a call is read in any wrapping, whatever its arguments hold", () => {
  const wrappings = [
    (json) => json,
    (json) => `<think>{maybe}</think>\n<tool_call>\n${json}\n</tool_call>`,
    (json) => `I will call it:\n\`\`\`json\n[${json}]\n\`\`\``,
    (json) => `{"type":"function","function":${json}}`,
  ];
  fc.assert(
    fc.property(fc.string(), fc.constantFrom(...wrappings), (text, wrap) => {
      const reply = readReply(wrap(JSON.stringify({ name: "t", arguments: { text } })));
      assert.deepEqual(reply.kind === "call" && reply.call, { name: "t", args: { text } });
    }),
    seeded,
  );
});

test("no text makes the readers throw, and a half-written answer is a start of the whole", () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json()), fc.lorem(), fc.nat(60), (junk, answer, cut) => {
      readReply(junk);
      answerSoFar(junk);
      assert.ok(answer.startsWith(answerSoFar(JSON.stringify({ answer }).slice(0, cut))));
    }),
    seeded,
  );
});

test("a claim is false unless a tool did the deed", () => {
  const none = [{ question: "Keep this", steps: [] }];
  const claims = [
    "I've saved it.",
    "The file has been saved.",
    "Done. Saved!",
    "I sent the email.",
  ];
  const innocent = ["Hamlet was written by Shakespeare.", "Money saved is money earned."];
  for (const text of claims) assert.ok(claimsFalsely(text, none), text);
  for (const text of innocent) assert.ok(!claimsFalsely(text, none), text);
  const earlier = { question: "Save it", steps: [step("write_text", "Saved a.txt.")] };
  assert.ok(!claimsFalsely("I saved it.", [earlier]));
  assert.equal(
    checkedAnswer("I saved it.", [earlier, ...none]),
    "No tool ran for this message. Earlier: Saved a.txt.",
  );
});

test("an answer never gives another number than the calculator's", () => {
  fc.assert(
    fc.property(fc.integer(), fc.integer(), (result, said) => {
      const turns = [{ question: "?", steps: [step("calc", `x = ${result}`)] }];
      for (const number of [said, -result, result]) {
        const kept = checkedAnswer(`It is ${number.toLocaleString("en")}.`, turns).startsWith("It");
        assert.equal(kept, number === result, `${number} for ${result}`);
      }
    }),
    seeded,
  );
});

test("an answer must name the file that was really written", () => {
  const result = "Saved as a-2.txt, because a.txt exists.";
  const write = { ...step("write_text", result), args: { filename: "a.txt" } };
  const turns = [{ question: "Save to a.txt", steps: [write] }];
  assert.equal(checkedAnswer("I saved it to a.txt.", turns), result);
});

test("a tool that has an answer ready is reported in those words", () => {
  const findings = { found: ["a.jpg"], answer: "The closest picture is a.jpg." };
  const steps = [{ ...step("look", "a.jpg (score 0.47)"), findings }];
  assert.equal(plainAccount({ question: "A kite?", steps }), findings.answer);
});

test("terminal escapes in a model's text are dropped", () => {
  assert.equal(printable("a\u0007\u001b[2Jb\rc\n"), "abc\n");
});
