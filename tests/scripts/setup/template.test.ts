// The fixture holds a template with the faults of Qwen3's, its repair, and the prompt that Ollama
// 0.24 rendered from each, on SmolLM2's weights. After a change to the repair, render them again.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findChatModel } from "../../../lib/kit/services/ollama/models.ts";
import { checkChatModel } from "../../../scripts/doctor/chat-checks.ts";
import { repairModel } from "../../../scripts/setup/ollama/template.ts";
import { fakeOllama } from "./fake-ollama.ts";
import { quiet, tempFolder, useEnv } from "./sandbox.ts";

const fixture = join(import.meta.dirname, "fixtures", "templates.json");
const { faulty, repaired } = JSON.parse(readFileSync(fixture, "utf8"));
const model = "qwen3:1.7b";

async function scene(t, ...rendered) {
  const said = quiet(t);
  const ollama = await fakeOllama(t);
  useEnv(t, {
    CHAT_MODEL: undefined,
    OLLAMA_HOST: undefined,
    WORKBOOK_CACHE: tempFolder(t),
    WORKBOOK_OLLAMA_PORT: new URL(ollama.url).port,
  });
  ollama.models.push(model);
  ollama.templates.set(model, rendered[0].template);
  for (const { template, prompt } of rendered) ollama.prompts.set(template, prompt);
  return { ollama, said };
}

test("a faulty template is repaired in a model of its own, which the course then uses", async (t) => {
  const { ollama, said } = await scene(t, faulty, repaired);
  await assert.rejects(checkChatModel(), /Go structs, adds.*and drops.*npm run setup/);
  const derived = await repairModel(ollama.url, model);
  assert.deepEqual(ollama.created, [{ model: derived, from: model, template: repaired.template }]);
  assert.match(said.calls[0].arguments[0], /will use qwen3:1\.7b-repaired/);
  assert.equal(await checkChatModel(), derived);
  useEnv(t, { CHAT_MODEL: model });
  assert.equal(await findChatModel(ollama.url), derived);
  assert.equal(await repairModel(ollama.url, derived), derived);
  assert.equal(ollama.created.length, 1);
});

test("a model is left alone where its prompt is sound, and not loaded where its template is", async (t) => {
  const newer = await scene(t, { template: faulty.template, prompt: repaired.prompt });
  const sound = await scene(t, repaired);
  for (const { ollama } of [newer, sound]) {
    assert.deepEqual([await repairModel(ollama.url, model), ollama.created], [model, []]);
  }
  assert.equal(sound.ollama.renders, 0);
});

test("a repair that does not help is deleted", async (t) => {
  const { ollama } = await scene(t, faulty, { ...repaired, prompt: faulty.prompt });
  assert.deepEqual([await repairModel(ollama.url, model), ollama.models], [model, [model]]);
});
