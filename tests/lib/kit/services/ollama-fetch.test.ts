import assert from "node:assert/strict";
import { test } from "node:test";
import { ChatOllama } from "@langchain/ollama";
import { ContextFullError, ollamaFetch } from "../../../../lib/kit/services/ollama/fetch.ts";
import { pretendOllama } from "./pretend-ollama.ts";

const model = "pretend:1b";
const ask = (ollama, options = {}) =>
  new ChatOllama({ baseUrl: ollama.url, model, fetch: ollamaFetch, ...options }).invoke("Hello");

async function start(t, override?) {
  const ollama = await pretendOllama([model], override);
  t.after(ollama.close);
  return ollama;
}

test("chats forbid silent truncation, unless the caller asks for it", async (t) => {
  const ollama = await start(t);
  assert.equal((await ask(ollama)).text, "reply 1");
  const body = JSON.stringify({ model, truncate: true });
  await (await ollamaFetch(`${ollama.url}/api/chat`, { method: "POST", body })).text();
  assert.deepEqual(
    ollama.chats.map((chat) => chat.truncate),
    [false, true],
  );
});

test("a missing model and a stopped server name the command that mends them", async (t) => {
  const ollama = await start(t);
  await assert.rejects(ask(ollama, { model: "absent" }), /ollama pull absent/);
  ollama.close();
  await assert.rejects(ask(ollama), /does not answer at http:.*ECONNREFUSED.*npm run/);
});

for (const [status, error, expected] of [
  [503, "server busy, please try again. maximum pending requests exceeded", /too busy/],
  [400, "the input length exceeds the context length", ContextFullError],
  [400, "request (5000 tokens) exceeds the available context size (4096)", ContextFullError],
  [400, '"pretend:1b" does not support thinking', /does not support thinking/],
]) {
  test(`${status} ${error}`, async (t) => {
    await assert.rejects(ask(await start(t, (send) => send(status, { error }))), expected);
  });
}

const firstPiece = `${JSON.stringify({ message: { content: "Hel" }, done: false })}\n`;

test("a reply that breaks off is an error, not a short answer", async (t) => {
  const ollama = await start(t, (_, reply) => reply.write(firstPiece, () => reply.destroy()));
  await assert.rejects(ask(ollama), /stopped before it finished/);
});

test("a slow start is announced, and the cell's stop button ends the wait", async (t) => {
  const stop = new AbortController();
  globalThis[Symbol.for("workbook.kernel")] = { signal: stop.signal };
  t.after(() => delete globalThis[Symbol.for("workbook.kernel")]);
  const said = t.mock.method(console, "error", () => {});
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const ollama = await start(t, () => {
    t.mock.timers.tick(600_000);
    stop.abort(new Error("Interrupted"));
  });
  await assert.rejects(ask(ollama), /Interrupted/);
  assert.ok(said.mock.calls.some((call) => /Waiting for the model/.test(call.arguments[0])));
});
