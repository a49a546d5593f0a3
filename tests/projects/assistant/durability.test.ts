// Real processes, side by side and killed, on SQLite and on a Postgres that the test starts.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { openDatabase } from "../../../lib/kit/memory/database.ts";
import { listFacts } from "../../../lib/kit/memory/index.ts";
import { removeFact } from "../../../projects/assistant/manage.ts";
import {
  deleteSession,
  inTurn,
  listSessions,
  transcript,
} from "../../../projects/assistant/sessions.ts";
import { postgresStore } from "../../../projects/assistant/stores/postgres.ts";
import { sqliteStore } from "../../../projects/assistant/stores/sqlite.ts";
import { afterExamples, stubOllama } from "../agent/stub-ollama.ts";
import { NO_POSTGRES, startPostgres } from "./postgres.ts";
import { newFolder, runAssistant, says, start } from "./support.ts";

const { url, requests } = await stubOllama([says("Said.")]);
const memoryIn = (workspace) => openDatabase(join(workspace, "memory.sqlite"));

/** Both engines write to one session at once. */
async function sideBySide(env, open) {
  const writers = ["graph", "hand"].map((engine) =>
    start("tests/projects/assistant/writer.ts", [engine, "shared", "6"], env, null),
  );
  await Promise.all(writers.map(({ child }) => once(child.stderr, "data")));
  for (const { child } of writers) child.stdin.end();
  for (const { done } of writers)
    assert.deepEqual(await done, { ...(await done), code: 0, stderr: "ready\n" });
  const told = writers.flatMap(({ output }) => output.stdout.trim().split("\n"));
  const turns = await transcript(await open(), "shared");
  assert.equal(told.length, 12);
  assert.deepEqual(turns.map(({ question }) => question).sort(), told.sort());
  assert.ok(turns.every(({ answer }) => answer === "Said."));
  const facts = listFacts(openDatabase(join(env.WORKSPACE_DIR, "facts.sqlite")));
  assert.deepEqual(facts.map(({ text }) => text).sort(), told);
  return turns.map(({ question }) => question);
}

test("two processes in one new workspace and one session lose nothing", async () => {
  const env = { OLLAMA_HOST: url, WORKSPACE_DIR: newFolder() };
  await sideBySide(env, () => sqliteStore(memoryIn(env.WORKSPACE_DIR)));
});

test("the command: a fact outlives its process, and can be listed and deleted", async () => {
  const env = { OLLAMA_HOST: url, WORKSPACE_DIR: newFolder() };
  const told = await runAssistant(
    ["--json", "--session", "../x", "--ask", "I live in Leeds."],
    env,
  );
  const result = 'Remembered as fact 1: "I live in Leeds."';
  assert.deepEqual(JSON.parse(told.stdout), {
    answer: result,
    toolCalls: [{ name: "remember", args: { fact: "I live in Leeds." }, result, byRule: true }],
    model: "stub",
  });
  const lines = "/sessions\n/nonsense\nWhat do you know about me?\n/session ../x\n/history\n";
  const { stdout, stderr } = await runAssistant(["--engine", "hand"], env, lines);
  assert.match(
    stdout,
    /^\S+ \S+ {2}\.\.\/x \(1 turn\)\nFact 1: "I live in Leeds."\n> I live in Leeds/,
  );
  assert.match(stderr, /There is no command \/nonsense/);
  const memory = memoryIn(env.WORKSPACE_DIR);
  assert.throws(() => removeFact(memory, "2"), /There is no fact 2/);
  assert.equal(removeFact(memory, "1").text, 'Forgot fact 1: "I live in Leeds."');
  assert.deepEqual(listFacts(memory), []);
});

test("the command reports a damaged memory in one line, and keeps it", async () => {
  const env = { OLLAMA_HOST: url, WORKSPACE_DIR: newFolder() };
  const file = join(env.WORKSPACE_DIR, "memory.sqlite");
  const notes = "This is not a database.\n".repeat(50);
  writeFileSync(file, notes);
  const { code, stdout, stderr } = await runAssistant(["--json", "--ask", "My name is Ada."], env);
  assert.deepEqual([code, stdout, readFileSync(file, "utf8")], [1, "", notes]);
  assert.match(stderr, /^.*memory\.sqlite is damaged.*left as it is.*\n$/);
});

test("a kill in the middle of a write loses only that write, and frees the session", async () => {
  for (const deed of ["correct", "checkpoint"]) {
    const workspace = newFolder();
    const env = { WORKSPACE_DIR: workspace };
    const { done } = start("tests/projects/assistant/dying-writer.ts", [deed], env);
    assert.deepEqual(await done, {
      code: process.platform === "win32" ? 1 : null,
      stdout: "",
      stderr: "",
    });
    assert.ok(existsSync(join(workspace, "memory.sqlite-journal")), "it died inside a write");
    const memory = memoryIn(workspace);
    const store = sqliteStore(memory);
    const turns = await inTurn(store, "s", {}, () => transcript(store, "s"));
    assert.deepEqual(
      turns.map(({ question }) => question),
      ["kept"],
    );
    assert.deepEqual(
      listFacts(memory).map(({ text }) => text),
      ["I live in Leeds."],
    );
    assert.equal(memory.all("SELECT * FROM items").length, 1);
  }
});

describe("DATABASE_URL", { skip: NO_POSTGRES }, () => {
  let postgres;
  const stores = [];
  const open = async () => stores[stores.push(await postgresStore(postgres.url)) - 1];
  const envOf = () => ({
    OLLAMA_HOST: url,
    WORKSPACE_DIR: newFolder(),
    DATABASE_URL: postgres.url,
  });
  before(async () => (postgres = await startPostgres()));
  after(async () => {
    for (const store of stores) await store.close();
    await postgres?.stop();
  });

  test("two processes set up an empty database and share a session, and a third resumes it", async () => {
    const env = envOf();
    const asked = await sideBySide(env, open);
    assert.deepEqual(await sqliteStore(memoryIn(env.WORKSPACE_DIR)).names(), []);

    const { stdout } = await runAssistant(["--session", "shared", "--ask", "Any more?"], envOf());
    assert.equal(stdout, "Said.\n");
    const read = afterExamples(requests.at(-1)).filter(({ role }) => role === "user");
    assert.deepEqual(
      read.map(({ content }) => content),
      [...asked, "Any more?"],
    );
    const store = await open();
    assert.deepEqual(
      (await listSessions(store)).map(({ name, turns }) => [name, turns]),
      [["shared", 13]],
    );
    await deleteSession(store, "shared");
    assert.deepEqual(await store.names(), []);
  });

  test("a session's lock keeps a second connection out until it is freed", async () => {
    const one = await open();
    const other = await open();
    await inTurn(one, "s", {}, async () => assert.equal(await other.tryToLock("s"), undefined));
    assert.equal(await inTurn(other, "s", {}, async () => "in"), "in");
  });

  test("a wrong address is one message, without the password", async () => {
    await assert.rejects(
      postgresStore(postgres.url.replace(/:\w+@/, ":hunter2@")),
      (error: Error) => {
        assert.match(error.message, /DATABASE_URL cannot be used.*password authentication failed/);
        return !error.message.includes("hunter2");
      },
    );
  });
});
