// The commands and the API: two doors to one service, with one vocabulary of errors.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createServer } from "../api/server.ts";
import { createChat } from "../chat/chat.ts";
import { runCommand } from "../cli/commands.ts";
import { run } from "../run.ts";
import { newFolder, newService, titlesIn } from "./support.ts";

const service = newService({ subagent: { command: [process.execPath, "-e", "process.exit(1)"] } });
const app = await createServer({ service, newChat: () => createChat(service) });
const command = (name: string, ...args: string[]) => runCommand(() => service, name, args);

test("a note added by command is found and deleted over HTTP", async () => {
  await command("add", "--title", "Shop", "--body", "- eggs", "--tags", "a, b");
  const [note] = (await app.inject("/api/notes?query=egg")).json().data.notes;
  assert.deepEqual([note.body, note.tags], ["- eggs", ["a", "b"]]);
  const headers = { "content-type": "application/json" };
  await app.inject({ method: "DELETE", url: `/api/notes/${note.id}`, headers });
  assert.deepEqual(await titlesIn(service), []);
});

test("a failure has the same words at both doors", async () => {
  const pairs = [
    [
      400,
      command("add", "--title", " "),
      app.inject({ method: "POST", url: "/api/notes", body: { title: " " } }),
    ],
    [404, command("delete", "--id", "x"), app.inject({ method: "DELETE", url: "/api/notes/x" })],
    [502, command("summarize"), app.inject("/api/summary")],
  ] as const;
  for (const [status, printed, response] of pairs) {
    assert.equal((await response).statusCode, status);
    assert.deepEqual((await response).json(), await printed);
  }
});

test("strangers and oversized bodies are turned away", async () => {
  const post = async (headers: Record<string, string>, title = "x") =>
    (await app.inject({ method: "POST", url: "/api/notes", headers, body: { title } })).statusCode;
  assert.equal(await post({ host: "evil.test:8012" }), 403);
  assert.equal(await post({ host: "localhost.evil.test" }), 403);
  assert.equal(await post({ origin: "https://evil.test" }), 403);
  assert.equal(await post({ origin: "null" }), 403);
  assert.equal(await post({ host: "localhost:8012", origin: "http://localhost:3000" }), 403);
  assert.equal(await post({ "sec-fetch-site": "cross-site", "sec-fetch-dest": "image" }), 403);
  assert.equal(await post({ "content-type": "text/plain" }), 400);
  assert.equal(await post({}, "x".repeat(300_000)), 413);
  assert.deepEqual(await titlesIn(service), []);
  assert.equal(await post({ host: "127.0.0.1:8012", origin: "http://127.0.0.1:8012" }), 201);
});

test("the command line prints one result, and exits with 1 on a failure", async (t) => {
  const home = (process.env.WORKSPACE_DIR = newFolder());
  const log = t.mock.method(console, "log", () => {});
  t.mock.method(console, "error", () => {});
  const cases: [string, number, RegExp][] = [
    ["add --title Tea\x1b[2J", 0, /^{"status":"ok","data":{"id":/],
    ["--offline list notes", 0, /^You have 1 note:\n- Tea\[2J \[/],
    ["--offline list --limit 1", 0, /"total":1/],
    [
      "add milk",
      1,
      /^{"status":"error","error":"Unexpected argument 'milk'. Write it as: add --title/,
    ],
    ["search", 1, /--query is missing/],
    ["--offline delete coffee", 1, /^No note matches/],
    ["--offline --yes --json delete tea", 0, /"answer":"Deleted/],
    ["stats", 0, /"count":0/],
    ["--help", 0, /summarize \[--tag T\]/],
  ];
  for (const [line, code, printed] of cases) {
    log.mock.resetCalls();
    assert.equal(await run(line.split(" "), { home }), code, line);
    assert.equal(log.mock.callCount(), 1, line);
    assert.match(String(log.mock.calls[0].arguments[0]), printed);
  }
});
