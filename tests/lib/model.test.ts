import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createModel } from "../../lib/model.ts";
import { pretendOllama } from "./kit/services/pretend-ollama.ts";

const ollama = await pretendOllama();
after(ollama.close);
Object.assign(process.env, {
  OLLAMA_HOST: ollama.url,
  CHAT_MODEL: "pretend:1b",
  WORKBOOK_REPLIES: "live",
});

async function requestOf(options?) {
  await (await createModel(options)).invoke("Hello");
  const { model, think, truncate, options: sent } = ollama.chats.at(-1);
  return { model, think, truncate, ...sent };
}

const usual = {
  model: "pretend:1b",
  think: false,
  truncate: false,
  temperature: 0,
  num_ctx: 4096,
  num_predict: 512,
};

test("the settings that lesson 01 explains reach Ollama", async () => {
  assert.deepEqual(await requestOf(), usual);
});

test("an option replaces its own default and no other", async () => {
  assert.deepEqual(await requestOf({ think: true, numCtx: 256 }), {
    ...usual,
    think: true,
    num_ctx: 256,
  });
});
