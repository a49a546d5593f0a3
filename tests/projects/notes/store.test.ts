// The store under other processes, its readers on any input, and the rule for the layers.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { Linter } from "eslint";
import fc from "fast-check";
import { root } from "../../../lib/kit/system/settings.ts";
import { serve } from "../../../projects/notes/api/server.ts";
import { createChat } from "../../../projects/notes/chat/chat.ts";
import { route } from "../../../projects/notes/chat/router.ts";
import { Draft, draftFrom, makeNote } from "../../../projects/notes/core/note.ts";
import { search } from "../../../projects/notes/core/search.ts";
import { layerRules, objection } from "../../../projects/notes/layers.js";
import { formatStore, parseStore } from "../../../projects/notes/memory/format.ts";
import { openStore } from "../../../projects/notes/memory/store.ts";
import { createService } from "../../../projects/notes/service/service.ts";
import { newFolder, titlesIn } from "../../../projects/notes/tests/support.ts";

// Bundled once, because compiling and loading it in five processes would take most of this file's time.
const WRITER = join(newFolder(), "writer.mjs");
await build({
  entryPoints: [join(import.meta.dirname, "writer.ts")],
  outfile: WRITER,
  bundle: true,
  platform: "node",
  format: "esm",
  external: ["@langchain/*"],
  banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
  plugins: [
    {
      name: "lazy",
      setup: (it) => it.onResolve({ filter: /(agent|server)\.ts$/ }, () => ({ external: true })),
    },
  ],
});

function workspace() {
  const WORKSPACE_DIR = newFolder();
  const folder = join(WORKSPACE_DIR, "notes");
  const options = {
    env: { ...process.env, WORKSPACE_DIR },
    execArgv: [],
    silent: true,
  };
  const writer = (...args) => fork(WRITER, args, options);
  return { folder, writer, service: createService(openStore(folder)) };
}

test("200 writes at once, from the API and from commands in four processes, lose none", async (t) => {
  const { service, writer } = workspace();
  const { url, close } = await serve({ service, newChat: () => createChat(service) }, 0);
  t.after(close);
  const writers = ["a", "b", "c", "d"].map((name) => writer("commands", name));
  const exits = writers.map((child) => once(child, "exit"));
  await Promise.all(writers.map((child, n) => Promise.race([once(child, "message"), exits[n]])));
  for (const child of writers) child.send("go");
  const headers = { "content-type": "application/json" };
  const posts = Array.from({ length: 100 }, async (_, n) => {
    const body = JSON.stringify({ title: `api ${n}` });
    return (await fetch(`${url}/api/notes`, { method: "POST", headers, body })).status;
  });
  assert.deepEqual(new Set(await Promise.all(posts)), new Set([201]));
  assert.deepEqual(
    (await Promise.all(exits)).map(([code]) => code),
    [0, 0, 0, 0],
  );
  const { notes } = await service.search({ limit: 1000 });
  assert.deepEqual([notes.length, new Set(notes.map(({ title }) => title)).size], [200, 200]);
});

test("a kill in mid-write leaves the store whole, and the writers after it lose nothing", async () => {
  const { service, writer, folder } = workspace();
  await service.add({ title: "Before" });
  const before = readFileSync(join(folder, "notes.json"));
  await once(writer("die"), "exit");
  assert.match(readdirSync(folder).sort().join(" "), /^notes.json notes.json.lock notes.json.tmp-/);
  assert.deepEqual(readFileSync(join(folder, "notes.json")), before);
  const waiters = Array.from({ length: 12 }, () => createService(openStore(folder)));
  await Promise.all(waiters.map((waiter) => waiter.add({ title: "After" })));
  assert.deepEqual(await titlesIn(service), [...waiters.map(() => "After"), "Before"]);
  assert.deepEqual(readdirSync(folder), ["notes.json"]);
});

const pieces = fc.oneof(
  fc.constantFrom("#", " ", " #", "\n", "İ", "add ", "the "),
  fc.string({ unit: "binary", maxLength: 5 }),
  fc.string(),
);
const texts = fc.array(pieces, { maxLength: 30 }).map((parts) => parts.join(""));

test("any text becomes a note that the store reads back, and any query is safe", () => {
  const property = fc.property(texts, texts, (text, query) => {
    fc.pre(text.trim() !== "");
    const note = makeNote(Draft.parse(draftFrom(text)), "id", new Date(0));
    assert.deepEqual(parseStore(formatStore([note]), "notes.json"), [note]);
    assert.ok(search([note], query).length <= search([note], query, "any").length);
    assert.deepEqual(search([note], note.tags.map((tag) => `#${tag}`).join(" ")), [note]);
    assert.equal(route(`add: x${text}`).name, "add_note");
  });
  fc.assert(property, { seed: 21, numRuns: 400 });
});

test("a store that is cut short anywhere is damaged, never shorter", () => {
  const notes = ["a", "b"].map((id) => makeNote({ title: "é" }, id, new Date(0)));
  const bytes = formatStore(notes);
  for (let length = 0; length < bytes.length - 1; length++) {
    assert.throws(() => parseStore(bytes.subarray(0, length), "x"), { code: "store_damaged" });
  }
});

test("the linter holds imports to the layers, and to the project's folder", () => {
  const path = (file) => join(root, "projects", "notes", file);
  const linter = new Linter({ cwd: root });
  const cases = [
    ["core/x.js", 'import "../memory/store.ts"', /core may not import memory/],
    ["core/x.js", 'import "node:fs"', /core is pure/],
    ["chat/x.js", 'await import("../memory/store.ts")', /chat may not import memory/],
    ["service/deep/x.js", 'export * from "../../api/server.ts"', /service may not import api/],
    ["api/x.js", 'export { run } from "../run.ts"', /api may not import run.ts/],
    ["web/x.js", 'import "../core/note.ts"', /only types/],
    ["x.js", 'import "../../lib/model.ts"', /stands alone/],
    ["tests/x.js", 'import "../../agent/agent.ts"', /stands alone/],
    ["chat/x.js", 'import "../service/service.ts"; import "./turn.ts"; import "zod"', /^$/],
  ] as const;
  for (const [file, code, expected] of cases) {
    const messages = linter.verify(code, layerRules, path(file)).map(({ message }) => message);
    assert.match(messages.join(), expected, code);
  }
  assert.equal(objection(path("web/x.ts"), "../core/note.ts", true), undefined);
});
