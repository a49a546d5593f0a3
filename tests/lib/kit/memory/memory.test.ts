import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { Command, interrupt, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { emptyCheckpoint } from "@langchain/langgraph-checkpoint";
import fc from "fast-check";
import { countTokens, splitTurns, trimTurns } from "../../../../lib/history.ts";
import { connect, openDatabase } from "../../../../lib/kit/memory/database.ts";
import * as memory from "../../../../lib/kit/memory/index.ts";
import { AgentState } from "../../../../lib/state.ts";
import { counter, on, saying } from "./graphs.ts";

const { addFact, deleteFact, listFacts, replaceFact, SqliteSaver } = memory;
const folder = mkdtempSync(join(tmpdir(), "memory é "));
after(() => rmSync(folder, { recursive: true, force: true }));
let files = 0;
const newFile = () => join(folder, `${files++}.sqlite`);
const saverAt = (file = newFile()) => new SqliteSaver(openDatabase(file));
const texts = ({ messages = [] }) => messages.map(({ text }) => text);

function fixture() {
  const file = newFile();
  copyFileSync(join(import.meta.dirname, "fixtures", "memory-v1.sqlite"), file);
  return file;
}

test("threads, history, filters and branches come out as from LangGraph's MemorySaver", async () => {
  async function story(checkpointer) {
    const graph = counter(checkpointer);
    const history = async (options?) => {
      const all = [];
      for await (const one of graph.getStateHistory(on("a"), options)) all.push(one);
      return all;
    };
    for (const text of ["one", "two \0 😀"]) await graph.invoke(saying(text), on("a"));
    await graph.invoke(saying("other"), on("b"));
    const fork = (await history()).findLast(({ next }) => next.length === 0).config;
    await graph.invoke(saying("branch"), fork);
    await graph.updateState(on("a"), saying("edit"));
    await checkpointer.deleteThread("b");
    const views = [{}, { limit: 2 }, { before: fork }, { filter: { source: "input" } }];
    const seen = [];
    for (const view of views) {
      seen.push((await history(view)).map((s) => [texts(s.values), s.next, s.metadata.step]));
    }
    return { seen, deleted: texts((await graph.getState(on("b"))).values) };
  }
  const ours = await story(saverAt());
  assert.deepEqual(ours.seen[0][0][0], ["one", "#1", "branch", "#3", "edit"]);
  assert.deepEqual(ours, await story(new MemorySaver()));
});

test("a paused graph resumes from the file, twice", async () => {
  const file = newFile();
  const reopened = () =>
    new StateGraph(AgentState)
      .addNode("ask", () => ({ messages: [new AIMessage(`${interrupt(1)} ${interrupt(2)}`)] }))
      .addEdge(START, "ask")
      .compile({ checkpointer: saverAt(file) });
  await reopened().invoke(saying("go"), on("t"));
  assert.equal((await reopened().getState(on("t"))).tasks[0].interrupts[0].value, 1);
  await reopened().invoke(new Command({ resume: "yes" }), on("t"));
  const state = await reopened().invoke(new Command({ resume: "no" }), on("t"));
  assert.deepEqual(texts(state), ["go", "yes no"]);
});

test("a message is stored once, however many checkpoints hold it", async () => {
  const saver = saverAt();
  for (let turn = 0; turn < 10; turn++) await counter(saver).invoke(saying("hi"), on("t"));
  assert.equal(saver.database.all("SELECT * FROM items WHERE value LIKE '%Message%'").length, 20);
});

test("a clock that goes back does not hide the newer checkpoint", async () => {
  const saver = saverAt();
  const about = { source: "update", step: 0, parents: {} } as const;
  for (const id of ["2", "1"]) await saver.put(on("t"), { ...emptyCheckpoint(), id }, about);
  assert.equal((await saver.get(on("t"))).id, "1");
});

test("a file in format 1 is read, and carried on", async () => {
  const saver = saverAt(fixture());
  assert.deepEqual(
    listFacts(saver.database).map(({ id, text }) => [id, text]),
    [[1, "My dog is called Biscuit."]],
  );
  const state = await counter(saver).invoke(saying("again"), on("café"));
  assert.deepEqual(texts(state), ["hello", "#1", "again", "#3"]);
});

test("a damaged, foreign or newer file is named, and not one byte of it changes", () => {
  const edit = (change) => (file) => writeFileSync(file, change(readFileSync(file)));
  const sql = (statement) => (file) => connect(file, 0).exec(statement);
  const harms = [
    [edit(() => "These are my notes, and not a database at all.\n".repeat(9)), /is damaged/],
    [edit((bytes) => bytes.subarray(0, bytes.length / 2)), /is damaged/],
    [edit((bytes) => bytes.subarray(0, 50)), /is damaged/],
    [edit((bytes) => bytes.fill(0, 0, 4096)), /is damaged/],
    [edit((bytes) => bytes.fill(0xff, 4096, 8192)), /is damaged/],
    [sql("PRAGMA application_id = 7"), /another program's/],
    [sql("PRAGMA user_version = 2"), /format 2.*npm run update/],
  ];
  for (const [harm, message] of harms) {
    const file = fixture();
    harm(file);
    const before = readFileSync(file);
    assert.throws(
      () => openDatabase(file),
      (error: Error) => message.test(error.message) && error.message.includes(file),
    );
    assert.ok(before.equals(readFileSync(file)));
  }
});

test("a message that was changed on disk is reported, and not read as it is", async () => {
  const file = fixture();
  writeFileSync(file, readFileSync(file, "latin1").replaceAll("hello", "jello"), "latin1");
  await assert.rejects(saverAt(file).get(on("café")), /damaged.*missing or changed/);
});

test("facts: no repeats, no reused numbers, whole corrections, and no trace once deleted", () => {
  const database = openDatabase(newFile());
  const first = addFact(database, " My safe is\nbehind the Monet ");
  assert.equal(addFact(database, "my safe is behind the monet.").id, first.id);
  assert.throws(() => replaceFact(database, first, "x".repeat(501)), /500 characters/);
  assert.deepEqual(listFacts(database), [first]);
  const second = replaceFact(database, first, "I have no safe'); DROP TABLE facts; --");
  assert.deepEqual([second.id, listFacts(database)], [2, [second]]);
  assert.throws(() => deleteFact(database, first), /no longer there/);
  assert.ok(!readFileSync(database.file).includes("Monet"));
  if (process.platform !== "win32") assert.equal(statSync(database.file).mode & 0o077, 0);
});

test("trimming keeps the current turn, and as many whole turns as fit", () => {
  const turn = fc
    .tuple(fc.nat(200), fc.nat(2))
    .map(([size, calls]) => [
      new HumanMessage("q".repeat(size)),
      ...Array.from({ length: calls }, () => [
        new AIMessage({ content: "", tool_calls: [{ id: "1", name: "calc", args: {} }] }),
        new ToolMessage({ content: "4", tool_call_id: "1" }),
      ]).flat(),
      new AIMessage("a"),
    ]);
  const holds = (turns, budget) => {
    const kept = trimTurns(turns.flat(), budget);
    const count = splitTurns(kept).length;
    assert.ok(count >= 1);
    assert.deepEqual(kept, turns.slice(-count).flat());
    assert.ok(count === 1 || countTokens(kept) <= budget);
    assert.ok(count === turns.length || countTokens(turns.slice(-count - 1).flat()) > budget);
  };
  fc.assert(fc.property(fc.array(turn, { minLength: 1 }), fc.nat(500), holds), { seed: 10 });
});
