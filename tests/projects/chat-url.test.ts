// Each finished program, started as a user starts it, with CHAT_URL set and no Ollama.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../lib/kit/system/settings.ts";
import { serverModel } from "../../projects/notes/chat/server-model.ts";
import { stubOpenAI } from "../lib/kit/chat/stub-openai.ts";
import { closedPort, tempFolder } from "../scripts/setup/sandbox.ts";

const { scripts } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const KEY = "key-0123456789";

async function run(t, [script, ...args]: string[], reply) {
  const server = await stubOpenAI(t, () => reply);
  const env = {
    ...process.env,
    CHAT_URL: server.url,
    CHAT_API_KEY: KEY,
    CHAT_MODEL: "",
    OPENAI_API_KEY: "sk-theirs",
    OLLAMA_HOST: `:${await closedPort()}`,
    WORKBOOK_REPLIES: "",
    WORKSPACE_DIR: tempFolder(t),
  };
  const words = [...scripts[script].split(" ").slice(1), ...args];
  const output = await new Promise<string>((resolve) => {
    const done = (_error, stdout, stderr) => resolve(stdout + stderr);
    execFile(process.execPath, words, { cwd: root, env }, done).stdin.end();
  });
  assert.ok(server.requests.length > 0 && !output.includes(KEY), output);
  assert.ok(server.headers.every(({ authorization }) => authorization === `Bearer ${KEY}`));
  return { output, schema: server.requests[0].response_format?.json_schema.schema };
}

test("draft", async (t) => {
  const { output } = await run(t, ["draft", "a.txt", "Greet"], "Hm, a greeting.\n</think>\nHello");
  assert.match(output, /\+ ?Hello/);
  assert.doesNotMatch(output, /Hm|think/);
});

test("solve", async (t) => {
  const { schema } = await run(t, ["solve", "--steps", "1", "Name a colour."], "{}");
  assert.ok(schema.anyOf);
});

test("notes", async (t) => {
  const reply = JSON.stringify({ use: "small_talk", answer: "Good day!" });
  const { output, schema } = await run(t, ["notes", "Hello there"], reply);
  assert.match(output, /^Nothing was changed/);
  assert.ok(schema.anyOf);
});

test("the notes template adapts to a strict server, and hides the key", async (t) => {
  const refuse = (status, message) => ({ status, body: { error: { message } } });
  const { url, requests } = await stubOpenAI(t, (body) => {
    if (body.messages[0].content === "Fail") return refuse(401, `Incorrect key: ${KEY}`);
    if (body.chat_template_kwargs) return refuse(400, "Unknown parameter: chat_template_kwargs");
    const { type } = body.response_format.json_schema.schema;
    return type ? '{"reply":{"use":"list"}}' : refuse(400, "Invalid schema for response_format");
  });
  const model = serverModel({ url, apiKey: KEY });
  const ask = (content) => model([{ role: "user", content }], { anyOf: [] });
  assert.equal(await ask("List"), '{"use":"list"}');
  assert.deepEqual(requests[2].response_format.json_schema.schema.properties.reply, { anyOf: [] });
  await assert.rejects(ask("Fail"), /401 Incorrect key: \[key\]\. Check .*CHAT_API_KEY/);
});
