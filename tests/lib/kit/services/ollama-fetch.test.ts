import assert from "node:assert/strict";
import { test } from "node:test";
import { ChatOllama } from "@langchain/ollama";
import fc from "fast-check";
import { checkedStream } from "../../../../lib/kit/services/model-server/stream.ts";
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
  [400, '"pretend:1b" does not support thinking', /does not support thinking.*Set `think`/],
  [
    400,
    "registry.ollama.ai/library/gemma3:1b does not support tools",
    /cannot call tools.*CHAT_MODEL/,
  ],
  [400, '"all-minilm" does not support chat', /not a chat model/],
  [500, "llama runner process has terminated: signal: killed", /too little memory.*Close other/],
  [500, "model requires more system memory (5.5 GiB) than is available (2 GiB)", /Close other/],
  [500, "error loading model: unknown model architecture: 'qwen3'", /Update the server/],
  [500, "\u001b[31mnew\u001b[0m\r\n\u0007fault", /could not answer \(new fault\)\. Try again/],
]) {
  test(`${status} ${JSON.stringify(error)}`, async (t) => {
    await assert.rejects(ask(await start(t, (send) => send(status, { error }))), expected);
  });
}

const firstPiece = `${JSON.stringify({ message: { content: "Hel" }, done: false })}\n`;

test("a reply that breaks off is an error, not a short answer", async (t) => {
  const ollama = await start(t, (_, reply) => reply.write(firstPiece, () => reply.destroy()));
  await assert.rejects(ask(ollama), /stopped before it finished/);
});

const lastPiece = `${JSON.stringify({ message: { content: "" }, done: true })}\n`;
const killed = "model runner has unexpectedly stopped, this may be due to resource limitations";

for (const [rest, expected] of [
  ["", /stopped before it finished/],
  [`{"message":{"content":"lo\n${lastPiece}`, /line that cannot be read.*Try again/],
  [`${JSON.stringify({ error: killed })}\n`, /too little memory/],
]) {
  test(`in mid-reply: ${JSON.stringify(rest)}`, async (t) => {
    await assert.rejects(ask(await start(t, (_, reply) => reply.end(firstPiece + rest))), expected);
  });
}

test("a proxy's page is named by its title, and the client prints nothing", async (t) => {
  const printed = t.mock.method(console, "log", () => {});
  const page = "<html>\r\n<head><title>502 Bad Gateway</title></head>\r\n<body>nginx</body></html>";
  const ollama = await start(t, (_, reply) =>
    reply.writeHead(502, { "content-type": "text/html" }).end(page),
  );
  await assert.rejects(
    ask(ollama),
    /^[^<]*A proxy .* \(502 Bad Gateway\)\. Check the address[^<]*$/,
  );
  assert.equal(printed.mock.callCount(), 0);
});

test("a reply that stalls is given up", async (t) => {
  t.mock.method(console, "error", () => {});
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const ollama = await start(t, (_, reply) => reply.write(firstPiece));
  const body = JSON.stringify({ model });
  const reply = await ollamaFetch(`${ollama.url}/api/chat`, { method: "POST", body });
  const reader = reply.body.getReader();
  await reader.read();
  const next = reader.read();
  await new Promise(setImmediate);
  t.mock.timers.tick(120_000);
  await assert.rejects(next, /sent nothing for 120 seconds/);
});

test("a reply is whole wherever the network cuts it", async () => {
  const bytes = Buffer.from(firstPiece.replace("Hel", "é€😀") + lastPiece);
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: bytes.length - 1 }));
  const property = fc.asyncProperty(cuts, async (places) => {
    const edges = [0, ...places.sort((a, b) => a - b)];
    const chunks = edges.map((from, i) => bytes.subarray(from, edges[i + 1]));
    const checked = checkedStream({}, new Response(ReadableStream.from(chunks)), false);
    assert.equal(await checked.text(), bytes.toString());
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("the model stays loaded through a lesson, unless the caller says otherwise", async (t) => {
  const ollama = await start(t);
  await ask(ollama);
  await ask(ollama, { keepAlive: 0 });
  assert.deepEqual(
    ollama.chats.map((chat) => chat.keep_alive),
    ["30m", 0],
  );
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
