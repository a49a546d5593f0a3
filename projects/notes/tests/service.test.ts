// The rules, the store and the subagent, through the service.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { z } from "zod";
import { draftFrom } from "../core/note.ts";
import { splitTags, tagsIn } from "../core/tags.ts";
import { StoreFile } from "../memory/format.ts";
import { openStore } from "../memory/store.ts";
import { createService } from "../service/service.ts";
import { loadSettings } from "../settings.ts";
import { newFolder, newService, titlesIn } from "./support.ts";

const FIXTURE = readFileSync(join(import.meta.dirname, "fixtures", "store-v1.json"), "utf8");

function holding(content: string | Buffer) {
  const folder = newFolder();
  const file = join(folder, "notes.json");
  writeFileSync(file, content);
  return { file, service: createService(openStore(folder)) };
}

test("tags are read from text and from lists", () => {
  assert.deepEqual(tagsIn("#Work, flat #12, C# and a.org/#top (#café) #work"), ["work", "café"]);
  assert.deepEqual(splitTags(" A, road trip; #b #c,,"), ["a", "road-trip", "b", "c"]);
  assert.deepEqual(draftFrom("fix #bike light #home\nby Friday"), {
    title: "fix #bike light",
    body: "by Friday",
    tags: ["bike", "home"],
  });
  assert.equal(draftFrom("word ".repeat(99)).body, "word ".repeat(99).trim());
});

test("search ignores case, accents and endings, and puts titles first", async () => {
  const service = newService();
  await service.add({ title: "Lease", tags: "home" });
  await service.add({ title: "Café Noir", body: "They lease batteries, and have Wi-Fi." });
  await service.add({ title: "Please water the ferns 🌿", body: "明天买牛奶" });
  const found = async (query: string, match?: string) =>
    (await service.search({ query, match })).notes.map(({ title }) => title[0]).join("");
  const expected = {
    LEASES: "LC",
    cafe: "C",
    wifi: "C",
    battery: "C",
    "lease #home": "L",
    "the fern": "P",
    牛奶: "P",
    "🌿": "P",
    "lease zebra": "",
    ".*": "",
    "": "PCL",
  };
  for (const [query, letters] of Object.entries(expected))
    assert.equal(await found(query), letters, query);
  assert.equal(await found("lease zebra", "any"), "LC");
  const { total, notes } = await service.search({ limit: "1", offset: "1" });
  assert.deepEqual([total, notes.map(({ title }) => title)], [3, ["Café Noir"]]);
});

test("search finds a word's other forms, and keeps the symbols of a name", async () => {
  const service = newService();
  for (const title of ["Baking", "C++17 book", "C# course", "Cats run", "ASP.NET", "Network"])
    await service.add({ title });
  const expected = {
    bake: "Baking",
    running: "Cats run",
    "C++": "C++17 book",
    "c#": "C# course",
    ".net": "ASP.NET",
  };
  for (const [query, title] of Object.entries(expected))
    assert.deepEqual(
      (await service.search({ query })).notes.map((it) => it.title),
      [title],
      query,
    );
});

test("an edit of an old version is refused, and a tag in the text can be removed", async () => {
  const service = newService({ now: () => new Date(0) });
  const { id, updatedAt: version } = await service.add({
    title: "Tap #Home #diy",
    body: "At #home.",
  });
  const { title, body, tags } = await service.edit(id, { untag: "home", version });
  assert.deepEqual([title, body, tags], ["Tap #diy", "At home.", ["diy"]]);
  await assert.rejects(service.edit(id, { body: "Late", version }), { code: "conflict" });
  assert.equal((await service.edit(id, { body: "Any" })).body, "Any");
});

test("an edit keeps given tags, and drops one that the text has lost", async () => {
  const service = newService();
  const { id } = await service.add({ title: "Plan #draft", body: "Soon", tags: ["work"] });
  const note = await service.edit(id, { title: "Plan #final" });
  assert.deepEqual([note.body, note.tags], ["Soon", ["work", "final"]]);
  assert.deepEqual(await service.delete(id), note);
  await assert.rejects(service.delete(id), { code: "not_found" });
});

test("bad input is refused by the name of its field, and stores nothing", async () => {
  const service = newService();
  const wrong: [unknown, RegExp][] = [
    [{}, /^title: This is required/],
    [{ title: "  " }, /^title/],
    [{ title: "x".repeat(201) }, /^title.*200/],
    [{ title: "x", body: "x".repeat(20_001) }, /^body.*20,000/],
    [{ title: "x", tags: "a/b" }, /^tags/],
    [{ title: "x", tags: Array.from({ length: 51 }, (_, n) => `t${n}`) }, /51 tags/],
    [{ title: "x", colour: "red" }, /colour/],
  ];
  for (const [input, message] of wrong)
    await assert.rejects(service.add(input), { code: "bad_input", message });
  assert.deepEqual(await titlesIn(service), []);
});

test("the same key adds one note, even at the same moment", async () => {
  const service = newService();
  const [first, second] = await Promise.all([1, 2].map(() => service.add({ title: "Once" }, "k")));
  assert.equal(first.id, second.id);
  assert.deepEqual(await titlesIn(service), ["Once"]);
});

test("one write that fails does not take its neighbours with it", async () => {
  const service = newService();
  const writes = [service.add({ title: "A" }), service.delete("x"), service.add({ title: "B" })];
  const outcomes = (await Promise.allSettled(writes)).map(({ status }) => status);
  assert.deepEqual(outcomes, ["fulfilled", "rejected", "fulfilled"]);
  assert.deepEqual(await titlesIn(service), ["B", "A"]);
});

test("a version 1 store is read, however an editor saved it", async () => {
  const marked = `\ufeff${FIXTURE.replaceAll("\n", "\r\n")}`;
  for (const content of [FIXTURE, marked, Buffer.from(marked, "utf16le")]) {
    const { service } = holding(content);
    assert.equal((await service.get("0a1b2c3d")).body, "Ask Zoë at the café.");
    const { count, lastChange } = await service.stats();
    assert.deepEqual([count, lastChange], [2, "2026-01-07T09:00:00.000Z"]);
  }
});

test("a damaged store is reported and kept, and works again once it is mended", async () => {
  const damages = [
    "",
    "null",
    FIXTURE.slice(0, 200),
    JSON.stringify({ version: 2, records: [] }),
    FIXTURE.replace('"tags"', '"labels"'),
    FIXTURE.replace("4e5f6a7b", "0a1b2c3d"),
    Buffer.from(FIXTURE, "latin1"),
  ];
  for (const content of damages) {
    const { file, service } = holding(content);
    for (const use of [service.search, service.summarize, () => service.add({ title: "x" })]) {
      await assert.rejects(use(), {
        code: "store_damaged",
        message: /notes\.json.*left as it is/s,
      });
    }
    assert.deepEqual(readFileSync(file), Buffer.from(content));
    writeFileSync(file, FIXTURE);
    assert.equal((await service.stats()).count, 2);
  }
});

test("the published schema is the one that the store checks", () => {
  const published = readFileSync(
    join(import.meta.dirname, "..", "memory", "notes.schema.json"),
    "utf8",
  );
  assert.deepEqual(
    JSON.parse(published),
    z.toJSONSchema(StoreFile),
    "Run memory/publish-schema.ts",
  );
});

test("the summariser reads the data folder in its own process", async () => {
  const service = newService();
  for (const title of ["Fix tap #home", "Budget #work", "Paint #home #diy"])
    await service.add({ title });
  assert.equal(
    (await service.summarize({ tag: "#Home" })).text,
    "You have 2 notes tagged #home. Other tags: #diy (1). Latest: “Paint #home #diy”, “Fix tap #home”.",
  );
});

test("a summariser that hangs, crashes or babbles is a subagent failure, and sees no secret", async () => {
  process.env.SOME_SECRET = "hunter2";
  const scripts: [string, RegExp, number?][] = [
    ["process.on('SIGTERM', () => {}); setInterval(() => {}, 99)", /stopped after 0.2 s/, 0.2],
    ["process.exit(3)", /code 3/],
    ['console.log(\'{"status":"ok","data":7}\')', /no summary/],
    [
      "console.log(JSON.stringify({ status: 'error', error: `${process.env.SOME_SECRET}` }))",
      /undefined$/,
    ],
  ];
  for (const [script, message, seconds = 300] of scripts) {
    const service = newService({
      subagent: { seconds, command: [process.execPath, "-e", script] },
    });
    await assert.rejects(service.summarize(), { code: "subagent_failed", message });
  }
});

test("the environment wins over .env.local, and that over .env", () => {
  const home = newFolder();
  const lines =
    '\ufeffNOTES_PORT=1\r\nCHAT_MODEL="a:b" # mine\r\nWORKSPACE_DIR=data\r\nNOTES_OFFLINE=0';
  writeFileSync(join(home, ".env"), Buffer.from(lines, "utf16le"));
  writeFileSync(join(home, ".env.local"), "export NOTES_PORT = 2\nNOTES_OFFLINE=no");
  const { port, chatModel, offline, dataFolder } = loadSettings(home, { NOTES_OFFLINE: "True" });
  assert.deepEqual(
    [port, chatModel, offline, dataFolder],
    [2, "a:b", true, join(home, "data", "notes")],
  );
  assert.throws(() => loadSettings(home, { NOTES_PORT: "x" }).port, /NOTES_PORT is "x"/);
  const urls = {
    "0.0.0.0": "http://127.0.0.1:11434",
    ":9": "http://127.0.0.1:9",
    "http://box/": "http://box",
  };
  for (const [OLLAMA_HOST, url] of Object.entries(urls))
    assert.equal(loadSettings(home, { OLLAMA_HOST }).ollamaUrl, url);
});

test(".env may be Windows-1252 and name the home folder, and an open quote is reported", (t) => {
  const said = t.mock.method(console, "error", () => {});
  const home = newFolder();
  const lines = 'WORKSPACE_DIR=\x93$HOME/Zo\xeb\x92s\x94\nCHAT_MODEL="a:b';
  writeFileSync(join(home, ".env"), Buffer.from(lines, "latin1"));
  const settings = loadSettings(home, {});
  assert.equal(settings.dataFolder, join(homedir(), "Zoë’s", "notes"));
  assert.equal(settings.chatModel, undefined);
  assert.match(String(said.mock.calls[0].arguments[0]), /^Line 2 of .* is ignored/);
  const inUse = join(home, "$HOME", "Zoë’s", "notes");
  mkdirSync(inUse, { recursive: true });
  assert.equal(settings.dataFolder, inUse);
});
