// The notes template and the one-file agent stand alone, so they hold copies. One table tests all.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withoutThinking } from "../../../../lib/kit/chat/reply.ts";
import { parseChatUrl } from "../../../../lib/kit/chat/chat-server.ts";
import { parseAddress } from "../../../../lib/kit/services/address.ts";
import { DEFAULT_MODEL } from "../../../../lib/kit/services/ollama/models.ts";
import { root } from "../../../../lib/kit/system/settings.ts";
import * as notes from "../../../../projects/notes/chat/model.ts";
import { loadSettings } from "../../../../projects/notes/settings.ts";
import { THINKING_CASES } from "./thinking-cases.ts";

// Importing the one-file agent would start it.
const oneFile = readFileSync(join(root, "site/starters/local-agent.ts"), "utf8");
const [, body] = /^function ollamaAddress\(text: string\) \{(.*?)^\}/ms.exec(oneFile);
const notesSettings = (env) => loadSettings(import.meta.dirname, env);

const ADDRESSES = {
  "0.0.0.0": "http://127.0.0.1:11434",
  ":8080": "http://127.0.0.1:8080",
  "localhost:80": "http://127.0.0.1",
  "http://localhost:11434/": "http://127.0.0.1:11434",
  box: "http://box:11434",
  "box/ollama": "http://box:11434/ollama",
  "box:8080/ollama": "http://box:8080/ollama",
  "http://box": "http://box",
  "https://box/ollama/": "https://box/ollama",
  "::1": "http://[::1]:11434",
  "[::]:9": "http://127.0.0.1:9",
};

for (const [name, read] of Object.entries({
  "the kit": (text) => parseAddress(text, 11434, "OLLAMA_HOST"),
  "the notes template": (OLLAMA_HOST) => notesSettings({ OLLAMA_HOST }).ollamaUrl,
  // eslint-disable-next-line no-new-func -- The text is our own source file.
  "the one-file agent": new Function("text", body),
})) {
  test(`${name} reads an address as Ollama does`, () => {
    for (const [text, url] of Object.entries(ADDRESSES)) assert.equal(read(text), url, text);
    for (const text of ["box:port", "two words"]) assert.throws(() => read(text));
  });
}

test("both read CHAT_URL as people copy it", () => {
  const local = ["http://localhost:1234", "127.0.0.1:1234/v1/", ":1234/v1/chat/completions"];
  for (const read of [parseChatUrl, (CHAT_URL) => notesSettings({ CHAT_URL }).chatUrl]) {
    for (const written of local) assert.equal(read(written), "http://127.0.0.1:1234/v1");
    assert.equal(read("https://example.org/api/openai/"), "https://example.org/api/openai");
    assert.throws(() => read("example.org/v1"), /http:\/\/127/);
    assert.throws(() => read("https://me:secret@example.org"), /^(?!.*secret).*is not .* address/);
  }
});

test("both remove reasoning, and keep a tag that the reply only mentions", () => {
  for (const strip of [withoutThinking, notes.withoutThinking]) {
    for (const [written, reply] of THINKING_CASES) assert.equal(strip(written), reply);
  }
});

test("all have the same default model", () => {
  assert.equal(notes.DEFAULT_MODEL, DEFAULT_MODEL);
  assert.ok(oneFile.includes(`"${DEFAULT_MODEL}"`));
});
