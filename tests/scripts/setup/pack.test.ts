import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sha256Of } from "../../../lib/kit/system/download.ts";
import { packExtra } from "../../../scripts/class/gather/extras.ts";
import { gatherChatModel } from "../../../scripts/class/gather/ollama.ts";
import { choosePlatforms, modelAdvice } from "../../../scripts/class/pack.ts";
import { getChatModel } from "../../../scripts/setup/ollama/chat-model.ts";
import { copyModels, openPack } from "../../../scripts/setup/pack.ts";
import { chatSteps, extraSteps, searchModelSteps } from "../../../scripts/setup/steps.ts";
import { fakeOllama } from "./fake-ollama.ts";
import { serve, tempFolder, useEnv } from "./sandbox.ts";

function scene(t) {
  const folder = tempFolder(t);
  const cache = tempFolder(t);
  cpSync(join(import.meta.dirname, "fixtures", "pack-v1"), folder, { recursive: true });
  useEnv(t, { WORKBOOK_CACHE: cache, CHAT_MODEL: undefined, EMBED_MODEL: undefined });
  return { folder, cache };
}

test("a version 1 pack gives the cache its models and Ollama its chat model", async (t) => {
  const { folder, cache } = scene(t);
  await copyModels(openPack(folder));
  assert.equal(readFileSync(join(cache, "models/owner/model/config.json"), "utf8"), "{}\n");

  const ollama = await fakeOllama(t);
  assert.equal(
    await getChatModel(ollama.url, async () => true, openPack(folder)),
    "qwen3:4b-instruct",
  );
  const [{ files, template }] = ollama.created;
  assert.deepEqual(
    [ollama.blobs.get(files["weights.gguf"]), template, ollama.pulls],
    ["weights\n", "{{ .Prompt }}", []],
  );
});

test("what a pack lacks is named, and not fetched from the network", async (t) => {
  const { folder } = scene(t);
  await assert.rejects(
    searchModelSteps(openPack(folder))[0].run(),
    /lacks the text embedding model/,
  );
  assert.throws(() => openPack(folder).pythonVersions(), /lacks packages for .*--platform/);
  useEnv(t, { CHAT_MODEL: "other" });
  await assert.rejects(
    getChatModel((await fakeOllama(t)).url, async () => true, openPack(folder)),
    /holds qwen3:4b-instruct, not CHAT_MODEL/,
  );
});

test("the capstone's parts travel in a pack, and are unpacked once", async (t) => {
  const { folder, cache } = scene(t);
  await (await extraSteps(false, openPack(folder)))[0].run();
  assert.ok(existsSync(join(cache, "models/owner/model/config.json")));
  assert.deepEqual(await extraSteps(false, openPack(folder)), []);
  const installed = join(tempFolder(t), "part-1234");
  mkdirSync(join(installed, "node_modules/.bin"), { recursive: true });
  for (const name of [".installed", "node_modules/main.js"])
    writeFileSync(join(installed, name), name);
  const file = await packExtra(folder, installed);
  writeFileSync(join(folder, "SHA256SUMS"), `${await sha256Of(join(folder, file))}  ${file}\n`);

  const [step] = await extraSteps(false, openPack(folder));
  await step.run();
  assert.deepEqual(readdirSync(join(cache, "extras/part-1234/node_modules")), ["main.js"]);
  assert.deepEqual(await extraSteps(false, openPack(folder)), []);
});

test("a pack made with --no-model sets up no model, and that is no failure", async (t) => {
  const { folder } = scene(t);
  useEnv(t, { OLLAMA_HOST: (await fakeOllama(t)).url });
  const plan = () => chatSteps(async () => true, openPack(folder));
  assert.equal((await plan()).length, 1);
  writeFileSync(join(folder, "pack.json"), '{"version":1,"platforms":{}}');
  assert.equal(await plan(), undefined);
});

test("a damaged pack is reported by file, and nothing of it is used", async (t) => {
  const { folder, cache } = scene(t);
  const config = join(folder, "models/owner/model/config.json");
  writeFileSync(config, "{");
  await assert.rejects(copyModels(openPack(folder)), /config\.json is damaged/);
  rmSync(config);
  await assert.rejects(copyModels(openPack(folder)), /config\.json is missing/);
  assert.ok(!existsSync(join(cache, "models")));

  writeFileSync(join(folder, "SHA256SUMS"), `${"a".repeat(64)}  models/../../x\n`);
  assert.throws(() => openPack(folder), /outside the pack/);
  writeFileSync(join(folder, "pack.json"), '{"version":2,"platforms":{}}');
  assert.throws(() => openPack(folder), /newer version/);
  assert.throws(() => openPack(cache), /not a class pack/);
});

test("a chat model is packed with its template, parameters, licence and parser", async (t) => {
  const store = tempFolder(t);
  const pack = tempFolder(t);
  const blobs = {
    model: "weights",
    template: "T",
    params: '{"top_k":20}',
    license: "Apache",
    config: '{"parser":"qwen3"}',
  };
  mkdirSync(join(store, "blobs"));
  const [config, ...layers] = Object.entries(blobs)
    .reverse()
    .map(([kind, text]) => {
      writeFileSync(join(store, "blobs", `sha256-${kind}`), text);
      return { mediaType: `application/vnd.ollama.image.${kind}`, digest: `sha256:${kind}` };
    });
  mkdirSync(join(store, "manifests/hf.co/owner/m"), { recursive: true });
  writeFileSync(join(store, "manifests/hf.co/owner/m/latest"), JSON.stringify({ config, layers }));
  const url = await serve(t, (_, reply) =>
    reply.end(
      JSON.stringify({ modelfile: `# FROM m\nFROM ${join(store, "blobs", "sha256-model")}\n` }),
    ),
  );

  const { files, recipe } = await gatherChatModel(pack, url, "hf.co/owner/m");
  assert.deepEqual(
    files.map((file) => readFileSync(join(pack, file), "utf8")),
    ["weights"],
  );
  assert.deepEqual(JSON.parse(JSON.stringify(recipe)), {
    template: "T",
    license: ["Apache"],
    parser: "qwen3",
    parameters: { top_k: 20 },
  });
  await assert.rejects(gatherChatModel(pack, url, "elsewhere"), /cannot be read from here/);
});

test("learners are told to name a model that the course would not pick by itself", () => {
  assert.match(modelAdvice("llama3.2:3b"), /CHAT_MODEL=llama3.2:3b/);
  assert.deepEqual([modelAdvice("Qwen3:4b-instruct"), modelAdvice()], ["", ""]);
});

test("platforms may be named as people name them", () => {
  assert.deepEqual(choosePlatforms(["Windows, mac", "linux-arm64"]), [
    "win32-x64",
    "darwin-arm64",
    "darwin-x64",
    "linux-arm64",
  ]);
  for (const name of ["amiga", "constructor"])
    assert.throws(() => choosePlatforms([name]), /no platform called/);
});
