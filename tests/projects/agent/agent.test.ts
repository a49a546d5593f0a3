import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { tool } from "@langchain/core/tools";
import { ChatOllama } from "@langchain/ollama";
import { z } from "zod";
import { calc } from "../../../lib/calc.ts";
import { writeText } from "../../../lib/files.ts";
import { ollamaFetch } from "../../../lib/kit/services/ollama/fetch.ts";
import { createAgent, createLocalAgent } from "../../../projects/agent/agent.ts";
import { startConversation } from "../../../projects/agent/conversation.ts";
import { NOTHING_DONE } from "../../../projects/agent/honesty.ts";
import { stubOllama } from "./stub-ollama.ts";

const plan = (...steps) => JSON.stringify({ steps });
const sum = (expression) => ({ calc: { expression } });
const find = (query) => ({ find: { query } });
const save = (filename, text = "?") => ({ keep: { filename, text } });
const say = (answer) => JSON.stringify({ answer });

const SHELF = { rocks: ["GEO140 Geology"], parking: ["No parking"], art: ["A1 Oil", "A2 Ink"] };

/** No tool here but calc has a name that the course uses. */
async function setUp(script, options = {}, extraTools: any[] = []) {
  const { url, requests } = await stubOllama(script);
  const written: any[] = [];
  const keep = tool((file) => (written.push(file), `Saved ${file.filename}.`), {
    name: "keep",
    description: "Save.",
    schema: z.object({ filename: z.string(), text: z.string() }),
    metadata: writeText.metadata,
  });
  const search = tool(
    ({ query }) => {
      const lines = SHELF[query] ?? (query.startsWith("Q") ? [`${query} Quilts`] : []);
      const found = lines.map((line) => line.split(" ")[0]);
      return [lines.join("\n") || `Nichts zu ${query}.`, { found }];
    },
    {
      name: "find",
      description: "Search.",
      schema: z.object({ query: z.string(), level: z.string().optional() }),
      responseFormat: "content_and_artifact",
      metadata: {
        examples: [{ question: "Any maps?", with: { query: "maps" } }],
        lookups: (request) => (request.match(/Q\d+/g) ?? []).map((query) => ({ query })),
      },
    },
  );
  const model = new ChatOllama({ baseUrl: url, model: "stub", numCtx: 4096, fetch: ollamaFetch });
  const tools = [calc, search, keep, ...extraTools];
  const ask = startConversation(createLocalAgent({ model, tools, ...options }));
  return { ask, requests, written };
}

const tides = tool(({ port }) => `High tide in ${port} is at 6:10.`, {
  name: "tides",
  description: "Gives the time of high tide in a port.",
  schema: z.object({ port: z.string() }),
});

test("the text to save is written after the result, under the user's file name", async () => {
  const { ask, requests, written } = await setUp([
    plan(sum("6*7"), save("a.txt", "41")),
    plan(save("a.txt", "42")),
  ]);
  assert.equal((await ask("Work out 6*7 and save it to a.txt")).answer, "6*7 = 42\nSaved a.txt.");
  assert.deepEqual(written, [{ filename: "a.txt", text: "42" }]);
  const [only, ...others] = requests[1].format.properties.steps.items.anyOf;
  assert.deepEqual([only.properties.keep.properties.filename.enum, others], [["a.txt"], []]);
  assert.equal(requests.length, 2);
  assert.ok(requests.every((request) => !request.tools?.length && request.truncate === false));
});

test("every part of a request is done or declined, from one reply of the model", async () => {
  const trivia = { general_knowledge: "Shakespeare wrote Hamlet." };
  const { ask, requests } = await setUp([
    plan(sum("6*7"), { call_taxi: "now" }, find("rocks"), trivia),
  ]);
  const { answer } = await ask("6*7, call a taxi, any rocks, and who wrote Hamlet?");
  assert.match(answer, /^6\*7 = 42\nGEO140 Geology\nShakespeare.*\nI cannot .*call taxi\.$/);
  assert.equal(requests.length, 1);
});

test("an action that the model names is declined, unless nobody asked for it", async () => {
  const { ask } = await setUp([
    plan({ set_alarm: "7" }, { wake_up: "7" }, { small_talk: "Good night!" }),
    plan(find("rocks"), { fax: "to Sam" }),
    say("Take GEO140."),
  ]);
  assert.match((await ask("Set an alarm for 7")).answer, /^I cannot .*: set alarm\.$/);
  assert.equal((await ask("Any rocks?")).answer, "Take GEO140.");
});

test("a withheld tool's name is no action to decline", async () => {
  const { ask, requests } = await setUp([
    plan({ keep: "Leaves fall" }),
    plan({ general_knowledge: "Leaves fall" }),
  ]);
  assert.equal((await ask("Write a poem")).answer, "Leaves fall");
  const isOpen = ({ format }) => format.properties.steps.items.anyOf.some((one) => !one.properties);
  assert.deepEqual(requests.map(isOpen), [true, false]);
});

test("the mark for a result that is not known yet is never saved", async () => {
  const { ask, written } = await setUp([
    plan(save("a.txt")),
    plan(find("rocks")),
    plan(save("a.txt", "GEO140")),
    plan({ general_knowledge: "Leaves fall" }, save("b.txt")),
  ]);
  await ask("Save the code for rocks to a.txt");
  await ask("Save a poem to b.txt");
  assert.deepEqual(
    written.map(({ text }) => text),
    ["GEO140", "Leaves fall"],
  );
});

test("a call that only repeats another tool's arguments is left out", async () => {
  const { ask } = await setUp([plan(find("Q1"), find("Q2"), sum("Q1 - Q2")), say("Q1 and Q2.")]);
  const { toolCalls } = await ask("Compare Q1 and Q2");
  assert.deepEqual(
    toolCalls.map(({ name }) => name),
    ["find", "find"],
  );
});

test("a word problem is planned again, with reasoning first", async () => {
  const { ask, requests } = await setUp([
    plan(sum("9 - 4"), sum("9 + 2")),
    plan({ think: "9 - 4 + 2 = 7." }, sum("9 - 4 + 2")),
    say("She has 7."),
  ]);
  const { answer } = await ask(
    "Ada had 9 figs. She ate 4 of them, and then picked 2 more. How many has she now?",
  );
  assert.equal(answer, "She has 7.");
  assert.deepEqual(requests[1].format.properties.steps.prefixItems[0].required, ["think"]);
});

test("a code is looked up even if the plan would describe it unseen", async () => {
  const guess = { general_knowledge: "It is about beekeeping." };
  const { ask } = await setUp([plan(find("Q1"), guess), say("Q1 is better.")]);
  const { answer, toolCalls } = await ask("Compare Q1 and Q2");
  const made = toolCalls.map(({ args, byRule }) => [args.query, byRule]);
  assert.deepEqual(made, [
    ["Q2", true],
    ["Q1", undefined],
  ]);
  assert.doesNotMatch(answer, /beekeeping/);
});

test("a plan loses its repeats, variations, guesses and invented options", async () => {
  const padded = [
    { find: { query: "rocks", level: "doctoral" } },
    find("old rocks"),
    { general_knowledge: "There are no rocks." },
  ];
  const { ask } = await setUp([plan(...padded), say("Take GEO140.")]);
  const { answer, toolCalls } = await ask("Any rocks?");
  assert.deepEqual(
    [answer, toolCalls.map(({ args }) => args)],
    ["Take GEO140.", [{ query: "rocks" }]],
  );
});

test("a finding is known from the artifact, whatever its words, and counted", async () => {
  const { ask, written } = await setUp([
    plan(find("parking"), save("a.txt")),
    plan(save("a.txt", "No parking")),
    plan(find("art")),
    say("Take A1."),
  ]);
  await ask("Find parking and save it to a.txt");
  assert.equal(written.length, 1);
  assert.equal((await ask("Any art?")).answer, "Take A1.\n2 match in all: A1, A2.");
});

test("a follow-up is answered from the last result, or with it", async () => {
  const { ask } = await setUp([
    plan(find("rocks")),
    say("Take GEO140."),
    plan({ earlier_result: "It is GEO140." }),
    plan({ earlier_result: "It is GEO104." }),
  ]);
  await ask("Rocks?");
  assert.deepEqual(await ask("Which code?"), { answer: "It is GEO140.", toolCalls: [] });
  assert.equal((await ask("Sure?")).answer, "GEO140 Geology");
});

test("a tool with no examples runs if it fits the request, and else must be confirmed", async () => {
  const call = plan({ tides: { port: "Cork" } });
  const fitting = await setUp([call, say("At 6:10.")], {}, [tides]);
  assert.equal((await fitting.ask("When is high tide in Cork?")).answer, "At 6:10.");

  const refusal = [call, '{"same":false}', plan({ general_knowledge: "In Ireland." })];
  const { ask, requests } = await setUp(refusal, {}, [tides]);
  assert.deepEqual(await ask("Where is Cork?"), { answer: "In Ireland.", toolCalls: [] });
  assert.doesNotMatch(JSON.stringify(requests[2].format), /tides/);
});

test("a tool of the learner's does not switch off the check for false claims", async () => {
  const { ask } = await setUp(
    [plan({ tides: { port: "Cork" } }), say("6:10. I have saved it.")],
    {},
    [tides],
  );
  assert.equal((await ask("When is high tide in Cork?")).answer, "High tide in Cork is at 6:10.");
});

test("the first release's name and its form of a reply still work", async () => {
  assert.equal(createAgent, createLocalAgent);
  const action = (use, args, then) => JSON.stringify({ use, with: args, then });
  const { ask, written } = await setUp([
    action("calc", { expression: "6*7" }, "keep"),
    action("keep", { filename: "a.txt", text: "42" }, "answer"),
  ]);
  await ask("Save 6*7 to a.txt");
  assert.deepEqual(written, [{ filename: "a.txt", text: "42" }]);
});

test("the agent's code names none of the course's tools", () => {
  const folder = new URL("../../../projects/agent/", import.meta.url);
  const assemblers = ["course-agent.ts", "examples.ts"];
  for (const name of readdirSync(folder).filter((file) => !assemblers.includes(file))) {
    const source = readFileSync(new URL(name, folder), "utf8");
    assert.doesNotMatch(source, /\b(calc|search_courses|search_images|write_text)\b/, name);
  }
});

test("each request of a turn extends the one before, so the prompt cache holds", async () => {
  const { ask, requests } = await setUp([plan(sum("1+1")), say("2"), say("Hi")]);
  await ask("1+1?");
  await ask("Hello");
  for (const [i, { messages }] of requests.slice(0, -1).entries()) {
    assert.deepEqual(requests[i + 1].messages.slice(0, messages.length), messages);
  }
  assert.match(JSON.stringify(requests[2].messages), /1\+1 = 2/);
});

for (const toolCalls of ["constrained", "native"]) {
  test(`${toolCalls}: no file is written unasked, whatever the model sends`, async () => {
    const call = { calls: [["keep", { filename: "x.txt", text: "x" }]] };
    const { ask, requests, written } = await setUp([call], { toolCalls });
    await assert.rejects(ask("Write a haiku"), /no usable reply in 3 tries.*not available/);
    assert.deepEqual(written, []);
    assert.doesNotMatch(JSON.stringify([requests[0].format, requests[0].tools]), /keep/);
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

test("a plan of too many calls is cut, and the answer says so", async () => {
  const sums = [1, 2, 3, 4, 5, 6, 7].map((n) => `${n}+1`);
  const { ask } = await setUp([plan(...sums.map(sum))]);
  const { answer, toolCalls } = await ask(sums.join(", "));
  assert.equal(toolCalls.length, 6);
  assert.match(answer, /6\+1 = 7\nI did not do the rest, which needed calc: the limit is 6/);
});

test("a failed call gets one more try, and then the error is the answer", async () => {
  const { ask, requests, written } = await setUp([
    plan(sum("1/0"), save("note.txt")),
    plan(sum("2/0")),
  ]);
  const { answer } = await ask("Divide by zero and save it");
  assert.match(answer, /^calc failed\..*zero.*\nI did not do the rest, which needed keep\.$/is);
  assert.deepEqual([requests.length, written], [2, []]);
});

test("a search that finds nothing says so, and saves nothing", async () => {
  const { ask, written } = await setUp([plan(find("magic"), save("note.txt"))]);
  const { answer } = await ask("Find a magic course and save it");
  assert.equal(answer, "Nichts zu magic.\nI did not do the rest, which needed keep.");
  assert.deepEqual(written, []);
});

test("an answer that drops or changes the code gives way to the result", async () => {
  const invented = ["GEO140, or else ART999.", "Take GEO140 at the University of Ys."];
  for (const wording of ["Try Geology.", "Try GEO104.", ...invented]) {
    const { ask } = await setUp([plan(find("rocks")), say(wording)]);
    assert.equal((await ask("Rocks?")).answer, "GEO140 Geology");
  }
});

test("an answer streams in pieces, and a false claim never reaches the stream", async () => {
  const chat = (text) => plan({ small_talk: text });
  const long = "One two three four five six seven eight nine ten eleven twelve thirteen.";
  const { ask } = await setUp([chat(long), chat(`${long} I have just saved it for you.`)]);
  let pieces: string[] = [];
  await ask("Count", { onText: (text) => pieces.push(text) });
  assert.ok(pieces.length > 2);
  assert.equal(pieces.join(""), long);
  pieces = [];
  assert.equal((await ask("Again", { onText: (text) => pieces.push(text) })).answer, NOTHING_DONE);
  assert.doesNotMatch(pieces.join(""), /I have/);
});

test("an answer that hits the length limit says so", async () => {
  const { ask } = await setUp([
    { content: '{"steps":[{"small_talk":"Once upon', doneReason: "length" },
  ]);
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
  assert.equal(requests[2].messages.length, requests[0].messages.length);
  await assert.rejects(ask("Three"), /does not fit.*shorter/);
  await assert.rejects(ask("x".repeat(4001)), /limit is 4000/);
});
