import assert from "node:assert/strict";
import { test } from "node:test";
import { tool } from "@langchain/core/tools";
import { ChatOllama } from "@langchain/ollama";
import { z } from "zod";
import { calc } from "../../../lib/calc.ts";
import { ollamaFetch } from "../../../lib/kit/services/ollama/fetch.ts";
import { createAgent } from "../../../projects/agent/agent.ts";
import { startConversation } from "../../../projects/agent/conversation.ts";
import { NOTHING_DONE } from "../../../projects/agent/honesty.ts";
import { stubOllama } from "./stub-ollama.ts";

const act = (use, args, then = "answer") => JSON.stringify({ use, with: args, then });
const say = (answer) => JSON.stringify({ answer });

async function setUp(script, options = {}) {
  const { url, requests } = await stubOllama(script);
  const written: any[] = [];
  const write = tool((file) => (written.push(file), `Saved ${file.filename}.`), {
    name: "write_text",
    description: "Save.",
    schema: z.object({ filename: z.string(), text: z.string() }),
  });
  const search = tool(
    ({ query }) => (query === "rocks" ? "GEO140 Geology: Rocks." : `No courses match "${query}".`),
    { name: "search_courses", description: "Search.", schema: z.object({ query: z.string() }) },
  );
  const model = new ChatOllama({ baseUrl: url, model: "stub", numCtx: 4096, fetch: ollamaFetch });
  const ask = startConversation(createAgent({ model, tools: [calc, search, write], ...options }));
  return { ask, requests, written };
}

test("the model is held to the second step that it named, and to the user's file name", async () => {
  const { ask, requests, written } = await setUp([
    act("calc", { expression: "6*7" }, "write_text"),
    act("write_text", { filename: "a.txt", text: "42" }),
  ]);
  assert.equal((await ask("Work out 6*7 and save it to a.txt")).answer, "6*7 = 42\nSaved a.txt.");
  assert.deepEqual(written, [{ filename: "a.txt", text: "42" }]);
  assert.deepEqual(requests[1].format.properties.use.enum, ["write_text"]);
  assert.deepEqual(requests[1].format.properties.with.properties.filename.enum, ["a.txt"]);
  assert.equal(requests.length, 2);
  assert.ok(requests.every((request) => !request.tools?.length && request.truncate === false));
});

test("each request of a turn extends the one before, so the prompt cache holds", async () => {
  const { ask, requests } = await setUp([act("calc", { expression: "1+1" }), say("2"), say("Hi")]);
  await ask("1+1?");
  await ask("Hello");
  for (const [i, { messages }] of requests.slice(0, -1).entries()) {
    assert.deepEqual(requests[i + 1].messages.slice(0, messages.length), messages);
  }
  assert.match(JSON.stringify(requests[2].messages), /1\+1 = 2/);
});

for (const toolCalls of ["constrained", "native"]) {
  test(`${toolCalls}: no file is written unasked, whatever the model sends`, async () => {
    const call = { calls: [["write_text", { filename: "x.txt", text: "x" }]] };
    const { ask, requests, written } = await setUp([call], { toolCalls });
    await assert.rejects(ask("Write a haiku"), /no usable reply in 3 tries.*not available/);
    assert.deepEqual(written, []);
    assert.doesNotMatch(JSON.stringify([requests[0].format, requests[0].tools]), /write_text/);
  });

  test(`${toolCalls}: an empty reply is retried with a changed request, a bounded number of times`, async () => {
    const once = await setUp(["", "<think>hm</think>Hello."], { toolCalls });
    assert.equal((await once.ask("Hi")).answer, "Hello.");
    assert.notDeepEqual(once.requests[0].messages, once.requests[1].messages);
    const always = await setUp([""], { toolCalls });
    await assert.rejects(always.ask("Hi"), /it was empty/);
    assert.equal(always.requests.length, 3);
  });

  test(`${toolCalls}: a call written as text runs, with its types mended`, async () => {
    const text = 'Sure. <tool_call>[{"name":"calc","arguments":{"expression":12}}]</tool_call>';
    const { ask } = await setUp([text, "It is 12."], { toolCalls });
    const { toolCalls: calls } = await ask("Twelve?");
    assert.deepEqual(calls, [{ name: "calc", args: { expression: "12" }, result: "12 = 12" }]);
  });

  test(`${toolCalls}: a repeated call runs once, and its result is the answer`, async () => {
    const { ask } = await setUp([{ calls: [["calc", { expression: "2*3" }]] }], { toolCalls });
    const { answer, toolCalls: calls } = await ask("2*3?");
    assert.deepEqual([answer, calls.length], ["2*3 = 6", 1]);
  });
}

test("a model that never stops calling is stopped after four calls", async () => {
  let n = 0;
  const { ask } = await setUp(() => act("calc", { expression: `${n++}+1` }, "calc"));
  assert.equal((await ask("Count")).toolCalls.length, 4);
});

test("a failed call gets one more try, and then the error is the answer", async () => {
  const bad = (expression) => act("calc", { expression }, "write_text");
  const { ask, requests, written } = await setUp([bad("1/0"), bad("2/0")]);
  const { answer } = await ask("Divide by zero and save it");
  assert.match(answer, /^calc failed\..*zero.*\nNothing was saved\.$/is);
  assert.deepEqual([requests.length, written], [2, []]);
});

test("a search that finds nothing says so, and saves nothing", async () => {
  const { ask, written } = await setUp([act("search_courses", { query: "magic" }, "write_text")]);
  const { answer } = await ask("Find a magic course and save it");
  assert.equal(answer, 'I found nothing. No courses match "magic".\nNothing was saved.');
  assert.deepEqual(written, []);
});

test("an answer that drops or changes the code gives way to the result", async () => {
  const invented = ["GEO140, or else ART999.", "Take GEO140 at the University of Ys."];
  for (const wording of ["Try Geology.", "Try GEO104.", ...invented]) {
    const { ask } = await setUp([act("search_courses", { query: "rocks" }), say(wording)]);
    assert.equal((await ask("Rocks?")).answer, "I found:\nGEO140 Geology: Rocks.");
  }
});

test("an answer streams in pieces, and a false claim never reaches the stream", async () => {
  const long = "One two three four five six seven eight nine ten eleven twelve thirteen.";
  const { ask } = await setUp([say(long), say(`${long} I have just saved it for you.`)]);
  let pieces: string[] = [];
  await ask("Count", { onText: (text) => pieces.push(text) });
  assert.ok(pieces.length > 2);
  assert.equal(pieces.join(""), long);
  pieces = [];
  assert.equal((await ask("Again", { onText: (text) => pieces.push(text) })).answer, NOTHING_DONE);
  assert.doesNotMatch(pieces.join(""), /I have/);
});

test("an answer that hits the length limit says so", async () => {
  const { ask } = await setUp([{ content: '{"answer":"Once upon', doneReason: "length" }]);
  assert.equal((await ask("A story")).answer, "Once upon… (cut short at the length limit)");
});

test("a long chat stays within the window and keeps its latest question", async () => {
  const { ask, requests } = await setUp([say("word ".repeat(150))]);
  for (let i = 0; i < 30; i++) await ask(`Question ${i}`);
  for (const [i, { messages }] of requests.entries()) {
    assert.ok(messages.map((m) => m.content).join("").length < (4096 - 512) * 3);
    assert.equal(messages.at(-1).content, `Question ${i}`);
    assert.equal(messages[1].role, "user");
  }
});

test("an overfull context drops earlier turns, and then explains itself", async () => {
  const full = { status: 400, error: "the input length exceeds the context length" };
  const { ask, requests } = await setUp([say("A"), full, say("B"), full]);
  await ask("One");
  assert.equal((await ask("Two")).answer, "B");
  assert.equal(requests[2].messages.length, 2);
  await assert.rejects(ask("Three"), /does not fit.*shorter/);
  await assert.rejects(ask("x".repeat(4001)), /limit is 4000/);
});
