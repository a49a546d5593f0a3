import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { calc } from "../../../../lib/calc.ts";
import { connectChatServer } from "../../../../lib/kit/chat/chat-server.ts";
import { useLessonReplies } from "../../../../lib/kit/chat/connection.ts";
import { schemaOptions, wasCutOff } from "../../../../lib/kit/chat/reply.ts";
import { ContextFullError } from "../../../../lib/kit/services/ollama/fetch.ts";
import { createModel } from "../../../../lib/model.ts";
import { createChatModel } from "../../../../projects/agent/chat-model.ts";
import { closedPort, quiet, useEnv } from "../../../scripts/setup/sandbox.ts";
import { pretendOllama } from "../services/pretend-ollama.ts";
import { stubOpenAI } from "./stub-openai.ts";

const KEY = "key-0123456789";
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const schema = object({ answer: { type: "string" } });
const refusal = (status, message, param?) => ({ status, body: { error: { message, param } } });

async function scene(t, replyTo: (request: any) => any = () => "Hi.", models?) {
  const server = await stubOpenAI(t, replyTo, models);
  useEnv(t, {
    CHAT_URL: server.url,
    CHAT_API_KEY: KEY,
    CHAT_MODEL: undefined,
    WORKBOOK_REPLIES: undefined,
    OLLAMA_HOST: `127.0.0.1:${await closedPort()}`,
  });
  return server;
}

const ask = async (options?) => (await createChatModel()).invoke("Hello", options);

test("a schema and tools reach the server, and nothing else is fetched", async (t) => {
  const fetched = t.mock.method(globalThis, "fetch", () => Promise.reject(new Error("No.")));
  const { requests } = await scene(t, ({ tools }) =>
    tools ? { calls: [["calc", { expression: "6*7" }]] } : { content: '{"ans', finish: "length" },
  );
  const model = await createChatModel({ maxTokens: 64 });
  const cut = await model.invoke("Hello", schemaOptions(schema));
  assert.deepEqual(
    [cut.text, wasCutOff(cut), cut.usage_metadata.input_tokens],
    ['{"ans', true, 20],
  );
  const { tool_calls } = await model.bindTools([calc]).invoke("6*7?");
  assert.deepEqual(tool_calls[0].args, { expression: "6*7" });
  const [first, second] = requests;
  assert.deepEqual(first.response_format.json_schema.schema, schema);
  assert.deepEqual([first.model, first.max_tokens, first.format], ["stub.gguf", 64, undefined]);
  assert.equal(second.tools[0].function.name, "calc");
  assert.equal(fetched.mock.callCount(), 0);
});

test("the same options constrain Ollama", async (t) => {
  const ollama = await pretendOllama();
  t.after(ollama.close);
  useEnv(t, { OLLAMA_HOST: ollama.url, CHAT_MODEL: "pretend:1b", WORKBOOK_REPLIES: "live" });
  await ask(schemaOptions(schema));
  assert.deepEqual([ollama.chats[0].format, ollama.chats[0].response_format], [schema, undefined]);
});

test("only CHAT_API_KEY is sent, and it is never shown", async (t) => {
  const { headers } = await scene(t, () => refusal(401, `Incorrect API key provided: ${KEY}.`));
  useEnv(t, { OPENAI_API_KEY: "sk-theirs", OPENAI_ORG_ID: "org-theirs" });
  const error = await ask().catch((thrown) => thrown);
  assert.match(error.message, /did not allow the request .*\[key\].* Check CHAT_API_KEY/);
  const model = await createChatModel();
  assert.ok(!(inspect([error, model], { depth: 9 }) + JSON.stringify(model)).includes(KEY));
  assert.ok(headers.every(({ authorization }) => authorization === `Bearer ${KEY}`));

  useEnv(t, { CHAT_API_KEY: undefined });
  await assert.rejects(ask(), /Set CHAT_API_KEY/);
  assert.equal(headers.at(-1).authorization, undefined);
  assert.doesNotMatch(JSON.stringify(headers), /theirs/);
  useEnv(t, { CHAT_API_KEY: `Bearer ${KEY}` });
  await assert.rejects(ask(), /^(?!.*key-).*holds a space/);
});

test("the model is CHAT_MODEL, the server's only one, or one that the course knows", async (t) => {
  const nameAmong = async (models) => (await scene(t, undefined, models), createChatModel());
  assert.equal((await nameAmong(["text-embedding-nomic", "gemma"])).model, "gemma");
  assert.equal((await nameAmong(["gemma", "qwen3:1.7b"])).model, "qwen3:1.7b");
  await assert.rejects(nameAmong([]), /lists no chat model/);
  await assert.rejects(nameAmong(["a", "b"]), /Set CHAT_MODEL to one of them: a, b/);
  useEnv(t, { CHAT_MODEL: "b" });
  assert.equal((await createChatModel()).model, "b");
});

test("an address on another machine is announced once", async (t) => {
  const said = quiet(t);
  useEnv(t, { CHAT_MODEL: "named" }); // So that no request is made.
  for (const url of ["http://localhost:1/v1", "http://box.invalid/v1", "http://box.invalid/v1"])
    await connectChatServer(url);
  assert.equal(said.callCount(), 1);
  assert.match(
    said.calls[0].arguments[0],
    /leave this machine for http:..box.invalid, unencrypted/,
  );
});

test("a strict server is asked again without what it refuses, but with a schema", async (t) => {
  const { requests } = await scene(t, (body) => {
    if (body.chat_template_kwargs)
      return refusal(400, "Unknown parameter: 'chat_template_kwargs'.", "chat_template_kwargs");
    if (body.max_tokens)
      return refusal(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.");
    if (body.response_format.json_schema.schema.type !== "object")
      return refusal(400, "Invalid schema for response_format 'reply'.", "response_format");
    return "{}";
  });
  const model = await createChatModel();
  const anyOf = [object({ use: { enum: ["a"] }, with: {} }), object({ use: { enum: ["b"] } })];
  await model.invoke("Hello", schemaOptions({ anyOf }));
  await model.invoke("Again", schemaOptions({ anyOf }));
  assert.equal(requests.length, 5);
  const { temperature, max_completion_tokens, response_format } = requests[4];
  assert.deepEqual([temperature, max_completion_tokens], [0, 512]);
  assert.deepEqual(response_format.json_schema.schema, {
    type: "object",
    properties: { use: { anyOf: [{ enum: ["a"] }, { enum: ["b"] }] }, with: { anyOf: [{}] } },
    required: ["use"],
  });
});

for (const [reply, expected] of [
  [refusal(400, "the request exceeds the available context size"), ContextFullError],
  [refusal(400, "This model's maximum context length is 4096 tokens."), ContextFullError],
  [refusal(404, "The model `stub.gguf` does not exist."), /no model called "stub.gguf"/],
  [refusal(500, "tools param requires --jinja flag"), /cannot call tools.*Turn on/],
  [refusal(400, "'response_format.type' must be 'text'"), /could not answer.*response_format/],
  [refusal(429, "Rate limit reached"), /too busy.*quota/],
  [refusal(504, "upstream request timeout"), /could not answer \(upstream request timeout\)/],
  [{ content: "Hel", raw: "" }, /stopped before it finished/],
  [{ content: "Hel", raw: 'data: {"choi\n\n' }, /line that cannot be read/],
  [{ raw: 'data: {"error":{"message":"CUDA out of memory"}}\n\n' }, /too little memory/],
]) {
  test(`${JSON.stringify(reply)} is explained, and not tried again`, async (t) => {
    const { requests } = await scene(t, () => reply);
    await assert.rejects(ask(schemaOptions(schema)), expected);
    assert.equal(requests.length, 1);
  });
}

test("a server that is down, or has another path, names CHAT_URL", async (t) => {
  const { url } = await scene(t);
  useEnv(t, { CHAT_URL: `${url}/wrong` });
  await assert.rejects(ask(), /no list of models.*Correct CHAT_URL/);
  useEnv(t, { CHAT_MODEL: "named" });
  await assert.rejects(ask(), /Not Found.*correct CHAT_URL/);
  useEnv(t, { CHAT_URL: `http://127.0.0.1:${await closedPort()}` });
  await assert.rejects(ask(), /does not answer at .*ECONNREFUSED.*CHAT_URL/);
});

// Last, because a process that has opened a lesson stays in it.
test("lessons say that they need Ollama, and keep to it", async (t) => {
  const { requests } = await scene(t);
  await assert.rejects(createModel(), /need Ollama's own API.*npm run setup -- --ollama/);
  assert.match((await useLessonReplies("01")).reason, /need Ollama's own API/);

  const ollama = await pretendOllama(["qwen3:1.7b"]);
  t.after(ollama.close);
  useEnv(t, { OLLAMA_HOST: ollama.url, CHAT_MODEL: "only-on-the-server" });
  const { mode, model, reason } = await useLessonReplies("01");
  assert.deepEqual([mode, model, /CHAT_URL/.test(reason)], ["live", "qwen3:1.7b", true]);
  assert.deepEqual([(await ask()).text, requests.length], ["reply 1", 0]);
});
