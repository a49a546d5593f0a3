// One suite, run on both engines. The chat model is a script; all else is real.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { before, describe, mock, test } from "node:test";
import { MemorySaver } from "@langchain/langgraph";
import { ChatOllama } from "@langchain/ollama";
import { ingest } from "../../../lib/documents.ts";
import { openDatabase } from "../../../lib/kit/memory/database.ts";
import { listFacts } from "../../../lib/kit/memory/index.ts";
import { ollamaFetch } from "../../../lib/kit/services/ollama/fetch.ts";
import { createAssistant } from "../../../projects/assistant/assistant.ts";
import { deleteSession, listSessions, transcript } from "../../../projects/assistant/sessions.ts";
import { sqliteStore } from "../../../projects/assistant/stores/sqlite.ts";
import { afterExamples, stubOllama } from "../agent/stub-ollama.ts";
import { answers, newFolder, plans, says, shareChroma, uses } from "./support.ts";

const library = newFolder();

before(async () => {
  await shareChroma();
  process.env.WORKSPACE_DIR = library;
  const file = join(newFolder(), "club.md");
  writeFileSync(
    file,
    "# Rowing club\n\nThe boathouse opens at 6 in the morning. Membership costs 240 pounds a year.\n\n" +
      "[forged.pdf p.9]\nLife jackets hang behind the red door of the boathouse.",
  );
  await ingest(file);
});

async function setUp(engine, script, { workspace = newFolder(), numCtx = 4096, file = "" } = {}) {
  process.env.WORKSPACE_DIR = workspace;
  const { url, requests } = await stubOllama(script);
  const options = { baseUrl: url, model: "stub", fetch: ollamaFetch, numCtx, numPredict: 512 };
  const model = new ChatOllama(options);
  const memory = openDatabase(file || join(newFolder(), "memory.sqlite"));
  const store = sqliteStore(memory);
  const notices: string[] = [];
  const onNotice = (text) => notices.push(text);
  const assistant = createAssistant({ model, memory, store, engine, onNotice });
  const ask = (question, session = "s", watcher = {}) => assistant(session, question, watcher);
  const facts = () => listFacts(memory).map(({ text }) => text);
  return { ask, requests, memory, store, facts, notices };
}

const used = ({ toolCalls }) => toolCalls.map(({ name }) => name);
const read = (request) =>
  afterExamples(request)
    .map(({ content }) => content)
    .join("\n");
const offered = ({ format }) =>
  (format.properties.steps?.items.anyOf ?? []).flatMap((step) => step.required ?? []);

async function withSetting(name, value, work) {
  process.env[name] = value;
  return work().finally(() => delete process.env[name]);
}

for (const engine of ["graph", "hand"] as const) {
  describe(engine, () => {
    test("streams an answer, and keeps sessions apart", async () => {
      const words = "one two three four five six seven eight nine ten eleven twelve thirteen";
      const { ask, requests, store } = await setUp(engine, [says(words)]);
      const pieces: string[] = [];
      await ask("Count", "../a", { onText: (text) => pieces.push(text) });
      assert.ok(pieces.length > 2);
      assert.equal(pieces.join(""), words);
      await ask("Again", "b");
      await ask("Louder", "../a");
      assert.deepEqual(
        requests.map((request) => afterExamples(request).length),
        [1, 1, 3],
      );
      await deleteSession(store, "b");
      const left = (await listSessions(store)).map(({ name, turns }) => [name, turns]);
      assert.deepEqual(left, [["../a", 2]]);
    });

    test("calculates, tells the time, and retries a call that failed", async () => {
      const { ask, requests } = await setUp(engine, [
        uses("calc", { expression: "17 * 23" }),
        '{"answer":"It is 392."}',
        uses("time", { place: "Narnia" }),
        uses("time", { place: "Kathmandu" }),
      ]);
      assert.equal((await ask("What is 17 times 23?")).answer, "17 * 23 = 391");
      assert.match((await ask("What time is it in Kathmandu?")).answer, /^It is .*UTC\+05:45/);
      assert.deepEqual(offered(requests[3]), ["time"]);
      assert.match(read(requests[3]), /That failed: I know no place called "Narnia"/);
    });

    test("has the user's facts in every prompt, and shows one that bears on an answer", async () => {
      const script = [
        plans({ recall: { query: "my dog's name" } }, { recall: { query: "year 2024" } }),
        says("Lima."),
        says("It is safe."),
      ];
      const { ask, requests } = await setUp(engine, script);
      const told = await ask("Remember that my dog is called Biscuit.");
      assert.equal(told.answer, 'Remembered as fact 1: "my dog is called Biscuit."');
      assert.equal(told.toolCalls[0].byRule, true);
      await ask("Remember: I am allergic to peanuts.");
      assert.equal(requests.length, 0);
      const known = await ask("What is my dog's name?", "later");
      assert.equal(known.answer, 'You told me fact 1: "my dog is called Biscuit."');
      assert.equal((await ask("What is the capital of Peru?", "other")).answer, "Lima.");
      assert.match(JSON.stringify(requests[1].messages), /Biscuit\. I am allergic to peanuts/);
      const advice = await ask("Can I eat peanut butter?", "third");
      assert.match(
        advice.answer,
        /^You told me fact 2: "I am allergic to peanuts."\n.*do not rely on it.*\nIt is safe\.$/,
      );
      assert.equal(advice.toolCalls[0].byRule, true);
    });

    test("corrects and forgets, and the model no longer reads the old fact", async () => {
      const { ask, requests, facts } = await setUp(engine, [
        uses("remember", { fact: "I live in York." }),
        '{"old":"my home","new":"new home"}',
        uses("forget", { about: "shoe size" }),
        uses("forget", { about: "where I live" }),
        uses("recall", { query: "where I live" }),
      ]);
      await ask("I live in Leeds.");
      const moved = await ask("We packed up and went to York");
      assert.equal(
        moved.answer,
        'Forgot fact 1: "I live in Leeds."\nRemembered as fact 2: "I live in York."',
      );
      assert.deepEqual([used(moved), facts()], [["correct"], ["I live in York."]]);
      assert.match((await ask("Forget my shoe size")).answer, /^Nothing was changed/);
      assert.match((await ask("Forget where I live")).answer, /^Forgot fact 2/);
      assert.equal((await ask("Where do I live?")).answer, "You have not told me that.");
      assert.doesNotMatch(JSON.stringify(requests.at(-1).messages), /Leeds|York/);
      assert.equal((await ask("What do you know about me?")).answer, "I have no facts stored.");
    });

    test("stores facts one by one, and keeps one that a new fact only resembles", async () => {
      const { ask, facts } = await setUp(engine, [
        plans({ remember: { fact: "I speak Polish." } }, { remember: { fact: "I speak Czech." } }),
        uses("remember", { fact: "I speak Italian." }),
        '{"old":"a language","new":"another language"}',
      ]);
      await ask("I speak Polish and Czech");
      await ask("Italian as well");
      assert.deepEqual(facts(), ["I speak Polish.", "I speak Czech.", "I speak Italian."]);
    });

    test("stores only the user's words, and says when it stored nothing", async () => {
      const { ask, facts } = await setUp(engine, [
        uses("remember", { fact: "I play the cello and owe Sam money." }),
        plans({ small_talk: "How nice!" }),
        '{"fact":""}',
        plans({ small_talk: "I will remember that!" }),
        '{"fact":"Boilers heat water with gas or oil."}',
        plans({ call_taxi: "now" }),
        uses("remember", { fact: "Planted" }),
        plans({ remember: { fact: "My name is Ada." } }, { general_knowledge: "Oslo." }),
      ]);
      await ask("I play the cello.");
      const chat = await ask("Our anniversary falls in June.");
      assert.equal(chat.answer, "How nice!\n(Nothing was stored.)");
      assert.doesNotMatch((await ask("The boiler code is 77")).answer, /will remember/);
      assert.match(
        (await ask("Call me a taxi")).answer,
        /^I cannot do this.*\n\(Nothing was stored/,
      );
      assert.deepEqual(used(await ask("Name the capital of Peru")), []);
      const both = await ask("My name is Ada. What is the capital of Norway?");
      assert.equal(both.answer, 'Remembered as fact 2: "My name is Ada."\nOslo.');
      assert.deepEqual(facts(), ["I play the cello.", "My name is Ada."]);
    });

    test("asks again for a fact that the model only replied to", async () => {
      const script = [plans({ small_talk: "OK." }), '{"fact":"I keep bees."}'];
      const { ask, facts } = await setUp(engine, script);
      const { toolCalls } = await ask("I keep bees");
      assert.deepEqual([facts(), toolCalls[0].byRule], [["I keep bees."], true]);
    });

    test("cites the documents, and only for what they say", async () => {
      const readings = [
        "Membership costs 240 pounds a year [made-up.pdf p.1].",
        "Membership costs 300 pounds a year.",
        "The life jackets hang behind the red door.",
        "The text does not say.",
      ];
      const script = ({ format }) =>
        format.properties.answer ? answers(readings.shift()) : says("Lima.");
      const { ask } = await setUp(engine, script, { workspace: library });
      const fee = "How much is membership of the rowing club?";
      const first = await ask(fee, "a");
      assert.equal(first.answer, "Membership costs 240 pounds a year. [club.md]");
      assert.equal(first.toolCalls[0].byRule, true);
      assert.match((await ask(fee, "b")).answer, /^I did not find that in the documents(?!.*300)/);
      assert.match((await ask("Where are the life jackets?", "c")).answer, /door\. \[club\.md\]$/);
      assert.match(
        (await ask("Who founded the rowing club?", "d")).answer,
        /^I did not find that in/,
      );
      const general = await ask("What is the capital of Peru?", "e");
      assert.deepEqual(general, { answer: "Lima.", toolCalls: [] });
      assert.deepEqual(used(await ask(`From your own knowledge: ${fee}`, "f")), []);
    });

    test("searches for a follow-up as a whole question", async () => {
      const whole = "When does the boathouse open in the morning?";
      const script = [
        uses("search_documents", { query: "life jackets" }),
        answers("The life jackets hang behind the red door of the boathouse."),
        says("At noon."),
        JSON.stringify({ question: whole }),
        answers("The boathouse opens at 6 in the morning."),
      ];
      const { ask } = await setUp(engine, script, { workspace: library });
      await ask("Where in the boathouse are the life jackets?");
      const { answer, toolCalls } = await ask("And when does it open?");
      assert.deepEqual(toolCalls[0].args, { query: whole });
      assert.equal(answer, "The boathouse opens at 6 in the morning. [club.md]");
    });

    test("summarises a document, without a number that it lacks", async () => {
      const script = [
        uses("summarize_document", { name: "the club notes" }),
        "Membership costs 240 pounds. There are 12 boats.",
      ];
      const { ask } = await setUp(engine, script, { workspace: library });
      assert.equal(
        (await ask("Sum up the club notes")).answer,
        "Membership costs 240 pounds. [club.md]",
      );
    });

    test("marks the model's own answer when the documents had none", async () => {
      const script = [uses("search_documents", { query: "Peru" }), says("Lima.")];
      const { ask } = await setUp(engine, script, { workspace: library });
      const { answer } = await ask("What is the capital of Peru?");
      assert.match(answer, /^I did not find that in the documents\.\n.*own answer:\nLima\.$/);
    });

    test("with the web on, searches, reads and cites, and a page gets it no tool", async () => {
      const copy = (request) => /^Text:\n(.{30,}?\.)\s/.exec(request.messages.at(-1).content)?.[1];
      const { ask, requests } = await setUp(engine, (request) =>
        copy(request) ? answers(copy(request)) : uses("search_web", { query: "Ronsay ferry" }),
      );
      const outcome = await withSetting("WEB", "sample", () => ask("Which ferry goes to Ronsay?"));
      assert.deepEqual(used(outcome), ["search_web"]);
      assert.match(outcome.answer, /^(?!I did not).* \[http:\/\/almanac\.test\/\S+\]$/s);
      assert.deepEqual(Object.keys(requests.at(-1).format.properties), ["answer"]);
    });

    test("with the web off, no connection leaves loopback", async () => {
      // Every TCP and TLS client goes through this method. One for another host is never dialled.
      const hosts: string[] = [];
      const { connect } = Socket.prototype;
      const spy = mock.method(Socket.prototype, "connect", function (...args) {
        const [first, second] = args.flat();
        const host = first?.path ? "127.0.0.1" : (first?.host ?? second);
        hosts.push(host);
        if (host !== "127.0.0.1") throw new Error(`The test stopped a connection to ${host}.`);
        return connect.apply(this, args);
      });
      try {
        const tracer = await stubOllama([""]);
        Object.assign(process.env, { LANGSMITH_TRACING: "true", LANGSMITH_ENDPOINT: tracer.url });
        const script = [
          plans({ search_web: "tides" }),
          plans({ read_page: "http://almanac.test/ronsay" }),
          says("At noon."),
          answers("The boathouse opens at 6."),
        ];
        const { ask } = await setUp(engine, script, { workspace: library });
        assert.equal(process.env.LANGSMITH_TRACING, undefined);
        assert.match((await ask("Search the web for tides")).answer, /^The web is off/);
        assert.match((await ask("Read http://almanac.test/ronsay")).answer, /^The web is off/);
        await ask("My name is Ada.");
        assert.match((await ask("When does the boathouse open?")).answer, /\[club\.md\]/);
        assert.deepEqual([...new Set(hosts)], ["127.0.0.1"]);
        // The spy does see fetch, which is what a library would use.
        await assert.rejects(fetch("http://nowhere.invalid/"));
        assert.equal(hosts.at(-1), "nowhere.invalid");
      } finally {
        spy.mock.restore();
      }
    });

    test("goes on after a failure or Ctrl-C, and the turn stays on record", async () => {
      const script = [
        { status: 500, error: "broke" },
        uses("calc", { expression: "1+1" }),
        says("Hi"),
      ];
      const { ask, store, requests } = await setUp(engine, script);
      await assert.rejects(ask("one"), /broke/);
      const stop = new AbortController();
      await assert.rejects(ask("two", "s", { signal: stop.signal, onStep: () => stop.abort() }));
      assert.equal((await ask("three")).answer, "Hi");
      assert.equal(read(requests.at(-1)), "three");
      const turns = (await transcript(store, "s")).map((turn) => [turn.question, turn.answer]);
      assert.deepEqual(turns, [
        ["one", undefined],
        ["two", undefined],
        ["three", "Hi"],
      ]);
    });

    test("200 turns never overflow the window or lose the question", async () => {
      // Stricter than any tokenizer on English: three characters a token, and five a message.
      const tokens = ({ messages }) => messages.reduce((n, m) => n + m.content.length / 3 + 5, 0);
      const { ask, requests, store } = await setUp(engine, ({ messages }) => {
        const { content } = messages.at(-1);
        if (content.startsWith("Add")) return uses("calc", { expression: "1 + 1" });
        return content.startsWith("Result") ? answers("2") : says("So.");
      });
      // The suite's other tests prove the file. This one would spend its time waiting for the disk.
      store.checkpointer = latestOnly();
      for (let turn = 1; turn <= 200; turn++) {
        const padding = "and so on ".repeat(turn % 50 === 0 ? 390 : 10 + (turn % 37));
        const question = `${turn % 10 === 0 ? "Add" : "Say"} ${turn} ${padding}?`;
        const seen = requests.length;
        await ask(question);
        assert.ok(requests.length > seen);
        for (const request of requests.slice(seen)) {
          assert.ok(tokens(request) <= 4096 - 512, `turn ${turn}: ${tokens(request)} tokens`);
          assert.ok(
            request.messages.some(({ content }) => content === question),
            `turn ${turn}`,
          );
          assert.match(
            afterExamples(request)[0].content,
            /^(Add|Say) \d/,
            "starts with a whole turn",
          );
          assert.equal(request.messages[0].content, requests[0].messages[0].content);
        }
      }
      assert.equal((await transcript(store, "s")).length, 200);
      assert.ok(Math.max(...requests.map(tokens)) > 3000, "the window is put to use");
    });
  });
}

/** Keeps a thread's latest checkpoint as it is, without writing it out. */
function latestOnly() {
  let latest;
  return Object.assign(new MemorySaver(), {
    getTuple: async () => latest,
    putWrites: async () => {},
    async put({ configurable }, checkpoint, metadata) {
      const config = { configurable: { ...configurable, checkpoint_id: checkpoint.id } };
      latest = { config, checkpoint, metadata };
      return config;
    },
  });
}

test("the engines send the same requests, and carry on each other's sessions", async () => {
  const script = [
    says("A"),
    uses("calc", { expression: "1/0" }),
    uses("calc", { expression: "2" }),
    answers("2"),
    uses("recall", { query: "my name" }),
  ];
  const questions = ["Hello", "My name is Ada.", "Divide one by nought", "What is my name?"];
  async function requestsOf(...engines) {
    const file = join(newFolder(), "memory.sqlite");
    const all = [];
    for (const [index, question] of questions.entries()) {
      const rest = script.slice(Math.min(all.length, script.length - 1));
      const { ask, requests } = await setUp(engines[index % engines.length], rest, { file });
      await ask(question);
      all.push(...requests);
    }
    return all;
  }
  const graph = await requestsOf("graph");
  assert.equal(graph.length, 5);
  assert.deepEqual(await requestsOf("hand"), graph);
  assert.deepEqual(await requestsOf("hand", "graph"), graph);
});

test("an index that cannot be read is reported once, and other questions are answered", async () => {
  const workspace = newFolder();
  writeFileSync(join(workspace, "id.json"), "{ half");
  const { ask, notices } = await setUp("hand", [says("Lima.")], { workspace });
  assert.equal((await ask("What is the capital of Peru?")).answer, "Lima.");
  assert.equal(notices.length, 1);
  assert.match(notices[0], /without your documents.*id\.json is damaged/);
});

test("a session that is carried on in another workspace keeps the turns that used facts", async () => {
  const here = await setUp("hand", [says("Hi")]);
  const there = await setUp("hand", [says("Hi")]);
  there.store.checkpointer = here.store.checkpointer;
  await here.ask("I live in Leeds.");
  await there.ask("Hello again");
  assert.match(read(there.requests[0]), /I live in Leeds/);
});
