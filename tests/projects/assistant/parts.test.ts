// The parts that need no model: reading a request, the clock, citations and flags.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { cited } from "../../../projects/assistant/citing.ts";
import { claimsFalsely } from "../../../projects/assistant/claims.ts";
import { readFlags } from "../../../projects/assistant/flags.ts";
import { readRequest } from "../../../projects/assistant/request.ts";
import { timeIn } from "../../../projects/assistant/tools/time.ts";

test("a plain order to the memory is read without a model", () => {
  const orders = {
    "remember that my locker is 214": ["remember", "my locker is 214"],
    "Please remember: the wifi password is Tr0ub4dor!": [
      "remember",
      "the wifi password is Tr0ub4dor!",
    ],
    "Can you remember that I am vegetarian?": ["remember", "I am vegetarian"],
    "My car is blue. Remember that.": ["remember", "My car is blue."],
    "Don't forget that Sam is 40": ["remember", "Sam is 40"],
    "Hi, my name is Zoë": ["remember", "my name is Zoë"],
    "My favourite colour is teal. Please remember it.": [
      "remember",
      "My favourite colour is teal.",
    ],
    "Actually, my name is Jo.": ["correct", "my name is Jo."],
    "change fact 3 to I live in York": ["correct", "I live in York", "fact 3"],
    "Forget what I told you about my dog.": ["forget", "my dog"],
    "delete fact 12": ["forget", "fact 12"],
  };
  for (const [text, wanted] of Object.entries(orders)) {
    const { order } = readRequest(text);
    assert.deepEqual(order && [order.name, ...Object.values(order.args)], wanted, text);
  }
});

test("a question, or a word in confidence, is no order", () => {
  for (const text of [
    "Do you remember my name?",
    "Can you remember my birthday?",
    "Remember when we spoke about Rome?",
    "How do I remember vocabulary?",
    "I always forget my keys.",
    "Forget it.",
    "My name is Bond, but don't store that.",
    "Delete the third paragraph",
  ]) {
    assert.equal(readRequest(text).order, undefined, text);
  }
});

test("a stored fact holds no word that the user did not write", () => {
  const words =
    "Remember that forget my I name is live in not now please , . ? : Ada it and what".split(" ");
  const text = fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 12 });
  const holds = (typed) => {
    const { order, statement } = readRequest(typed.join(" "));
    const stored = `${order?.args.fact ?? ""} ${statement}`.match(/\w+/g) ?? [];
    assert.ok(stored.every((word) => typed.includes(word)));
  };
  fc.assert(fc.property(text, holds), { seed: 6, numRuns: 2000 });
});

test("the clock knows cities, countries, zones and summer time, and guesses nothing", async () => {
  const summer = new Date("2031-07-01T12:00:00Z");
  const clocks = {
    tokyo: "21:00",
    "São Paulo": "09:00",
    "Sao Paulo": "09:00",
    "Portland, Maine": "08:00",
    NYC: "08:00",
    PST: "05:00",
    "Europe/Lisbon": "13:00",
    "UTC+5:30": "17:30",
    India: "17:30",
    "the UK": "13:00",
    Kyiv: "15:00",
    UTC: "12:00",
  };
  for (const [place, clock] of Object.entries(clocks)) {
    assert.equal((await timeIn(place, summer)).slice(6, 11), clock, place);
  }
  assert.match(await timeIn("Auckland", summer), /00:00 on Wednesday 2 July/);
  assert.match(
    await timeIn("London", new Date("2031-01-01T12:00:00Z")),
    /^It is 12:00.*Canada it is 07:00/,
  );
  assert.match(await timeIn("Oslo and Lima", summer), /14:00.*\n.*07:00/);
  await assert.rejects(timeIn("Narnia", summer), /no place called "Narnia"/);
  await assert.rejects(timeIn("UTC+19", summer), /No zone/);
});

test("an answer is cited to where its words are, or not at all", () => {
  const sources = [
    { citation: "[a.pdf p.1]", text: "Boats are hired from the warden. A deposit is required." },
    {
      citation: "[a.pdf p.2]",
      text: "The deposit is 1,200 pounds, paid to Mrs Okoro. See argv[0].",
    },
  ];
  const cite = (answer) => cited(answer, "How much is the deposit?", sources);
  assert.equal(cite("It is 1200 pounds [b.pdf p.7]."), "It is 1200 pounds. [a.pdf p.2]");
  assert.equal(cite("See argv[0]."), "See argv[0]. [a.pdf p.2]");
  assert.equal(cite("It is 1,300 pounds, paid to Mrs Okoro."), undefined);
  assert.equal(cite("It is 1,200 pounds, paid to Mrs Smith."), undefined);
  assert.equal(cite("Deposits vary between landlords."), undefined);
  assert.equal(cite("The deposit is not mentioned."), undefined);
});

test("a claim to have changed the memory is told from ordinary talk", () => {
  for (const text of [
    "I'll remember that.",
    "Noted!",
    "I have forgotten it.",
    "I've sent the email.",
  ]) {
    assert.ok(claimsFalsely(text), text);
  }
  for (const text of [
    "Remember to drink water.",
    "Bach is noted for fugues.",
    "Clear skies today.",
  ]) {
    assert.ok(!claimsFalsely(text), text);
  }
});

test("unclear flags are refused, and a shell's list of files is taken whole", () => {
  assert.deepEqual(readFlags({ ingest: ["a.pdf"] }, ["b.pdf"]).paths, ["a.pdf", "b.pdf"]);
  assert.throws(() => readFlags({ ask: "What" }, ["time"]), /"time" belongs to no flag/);
  assert.throws(() => readFlags({ ask: "x", "delete-fact": "1" }, []), /clash/);
  assert.throws(() => readFlags({ engine: "steam" }, []), /graph or hand/);
  assert.throws(() => readFlags({ list: "cats" }, []), /sessions, facts or documents/);
  assert.throws(() => readFlags({ json: true }, []), /does not go with a chat/);
});
