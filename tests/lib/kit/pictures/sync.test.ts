import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { after, test } from "node:test";
import {
  connectChroma,
  openCollection,
  upsertRecords,
} from "../../../../lib/kit/vectors/collections.ts";
import { listPictures } from "../../../../lib/kit/pictures/list.ts";
import { readPicture } from "../../../../lib/kit/pictures/read.ts";
import { readSkipped } from "../../../../lib/kit/pictures/skipped.ts";
import { BATCH, skippedFile, syncPictures } from "../../../../lib/kit/pictures/sync.ts";
import { ensureChroma } from "../../../../lib/kit/services/index.ts";
import { embedColours, folderWith, HEIC, png } from "./support.ts";

process.env.CHROMA_URL = await ensureChroma();
const workspace = (process.env.WORKSPACE_DIR = folderWith());
const chroma = await connectChroma();
const made = new Set<string>();
after(() => Promise.all([...made].map((name) => chroma.deleteCollection({ name }))));

const red = (level: number) => png([level, 0, 0]);

/** `count` pictures, 0.png upwards, each as red as its number. */
async function reds(count: number) {
  const files = Array.from({ length: count }, async (_, i) => [`${i}.png`, await red(i)]);
  return folderWith(Object.fromEntries(await Promise.all(files)));
}

async function open(folder: string) {
  const collection = await openCollection({ kind: "images", model: "colours", source: folder });
  made.add(collection.name);
  return collection;
}

async function sync(folder: string) {
  const seen = { decoded: [] as string[], batches: [] as number[], progress: [] as string[] };
  let held = 0;
  let mostHeld = 0;
  const report = await syncPictures(await open(folder), listPictures(folder), {
    read(path) {
      seen.decoded.push(basename(path));
      mostHeld = Math.max(mostHeld, ++held);
      return readPicture(path);
    },
    embed(pictures) {
      seen.batches.push(pictures.length);
      held = 0;
      return embedColours(pictures);
    },
    onProgress: (done, total) => seen.progress.push(`${done}/${total}`),
  });
  return { ...report, ...seen, decoded: seen.decoded.sort(), mostHeld };
}

/** How red each stored vector says that its picture is. */
async function stored(folder: string) {
  const { ids, embeddings } = await (await open(folder)).get({ include: ["embeddings"] });
  const levels = embeddings.map((vector) => Math.round((255 * vector[0]) / vector[3]));
  return Object.fromEntries(ids.map((id, i) => [id, levels[i]]));
}

function child(...args: string[]) {
  const script = join(import.meta.dirname, "sync-child.ts");
  const running = spawn(process.execPath, ["--import", "tsx", script, ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(running, "close");
  const said = Promise.race([once(running.stdout, "data"), exited]);
  return { running, exited, said: said.then(([data]) => String(data).trim()) };
}

test("indexes in batches, holding one at a time, and reports progress", async () => {
  const folder = await reds(2 * BATCH + 3);
  const { embedded, batches, mostHeld, progress } = await sync(folder);
  assert.deepEqual([embedded, batches, mostHeld], [19, [8, 8, 3], BATCH]);
  assert.deepEqual(progress, ["0/19", "8/19", "16/19", "19/19"]);
  for (const [id, level] of Object.entries(await stored(folder))) assert.equal(id, `${level}.png`);
});

test("embeds what is new or changed, and only that", async () => {
  const folder = await reds(6);
  const at = (name: string) => join(folder, name);
  await sync(folder);
  fs.writeFileSync(at("new.png"), await red(50));
  fs.writeFileSync(at("0.png"), await red(60));
  fs.mkdirSync(at("album"));
  fs.renameSync(at("1.png"), at("album/renamed.png"));
  fs.copyFileSync(at("2.png"), at("copy.png"));
  fs.utimesSync(at("3.png"), 1000, 1000);
  fs.rmSync(at("4.png"));

  const { decoded, embedded, reused, removed, unchanged } = await sync(folder);
  assert.deepEqual(decoded, ["0.png", "new.png"]);
  assert.deepEqual([embedded, reused, removed, unchanged], [2, 3, 2, 2]);
  assert.deepEqual(await stored(folder), {
    ...{ "0.png": 60, "2.png": 2, "3.png": 3, "5.png": 5 },
    ...{ "album/renamed.png": 1, "copy.png": 2, "new.png": 50 },
  });
});

test("pictures that swap names across batches keep their own vectors", async () => {
  const count = BATCH + 4;
  const folder = await reds(count);
  await sync(folder);
  for (let i = 0; i < count; i++) fs.writeFileSync(join(folder, `${i}.png`), await red(11 - i));
  await sync(folder);
  const levels = await stored(folder);
  for (let i = 0; i < count; i++) assert.equal(levels[`${i}.png`], 11 - i);
});

test("a bad file is named on every run, and tried again only once it changes", async () => {
  const folder = folderWith({ "a.png": await red(1), "broken.jpg": "oops", "phone.jpeg": HEIC });
  const first = await sync(folder);
  assert.deepEqual(
    first.skipped.map(({ id, reason }) => `${id} ${reason}`),
    [
      "broken.jpg is damaged or is not a picture",
      "phone.jpeg is a HEIC photo, which cannot be read",
    ],
  );
  const second = await sync(folder);
  assert.deepEqual([second.skipped, second.decoded, second.progress], [first.skipped, [], []]);

  fs.writeFileSync(join(folder, "broken.jpg"), await red(2));
  fs.writeFileSync(join(folder, "a.png"), "now this one is broken");
  fs.rmSync(join(folder, "phone.jpeg"));
  const third = await sync(folder);
  assert.deepEqual([third.skipped.map(({ id }) => id), third.removed], [["a.png"], 1]);
  assert.deepEqual(await stored(folder), { "broken.jpg": 2 });
});

test("the list of skipped files: version 1 is read, a damaged one is reported and kept", async (t) => {
  const folder = folderWith({ "a.png": await red(1), "b.jpg": "oops" });
  await sync(folder);
  const file = skippedFile(await open(folder));
  const entry = { id: "b.jpg", reason: "is empty", fix: "Copy it again.", stamp: "0:1:2" };
  fs.writeFileSync(file, JSON.stringify({ version: 1, skipped: [entry] }));
  assert.deepEqual(await readSkipped(file), [entry]);

  const warn = t.mock.method(console, "error", () => {});
  fs.writeFileSync(file, '{"version": 1, "ski');
  assert.equal((await sync(folder)).skipped[0].id, "b.jpg");
  assert.match(warn.mock.calls[0].arguments[0], /is damaged\. It is kept as/);
  const kept = fs.readdirSync(dirname(file)).find((name) => name.includes(".damaged"))!;
  assert.equal(fs.readFileSync(join(dirname(file), kept), "utf8"), '{"version": 1, "ski');
});

test("a wiped Chroma is noticed and refilled", async () => {
  const folder = await reds(2);
  await sync(folder);
  await chroma.deleteCollection({ name: (await open(folder)).name });
  assert.equal((await sync(folder)).embedded, 2);
});

test("a run that is killed resumes after its last whole batch", async () => {
  const folder = await reds(2 * BATCH + 3);
  const { running, said, exited } = child(folder, "3");
  assert.equal(await said, "hanging");
  running.kill("SIGKILL");
  await exited;
  // Its lock is left behind. Age it, rather than wait for it to go stale.
  fs.utimesSync(join(workspace, "locks", `${(await open(folder)).name}.lock`), 0, 0);

  const { unchanged, embedded } = await sync(folder);
  assert.deepEqual([unchanged, embedded], [2 * BATCH, 3]);
});

test("two processes at once embed each picture once", async () => {
  const folder = await reds(5 * BATCH);
  const both = [child(folder), child(folder)];
  const counts = await Promise.all(both.map(({ said }) => said));
  await Promise.all(both.map(({ exited }) => exited));
  assert.deepEqual(counts.sort(), ["0", "40"]);
  assert.equal(Object.keys(await stored(folder)).length, 40);
});

test("re-checking 10,000 unchanged pictures decodes none", async () => {
  const bytes = await red(1);
  const names = Array.from({ length: 10_000 }, (_, i) => `${i % 20}/${i}.png`);
  const folder = folderWith(Object.fromEntries(names.map((name) => [name, bytes])));
  // Records as version 1 stores them. The hash fits no file, so any that is re-read is decoded.
  const records = listPictures(folder).files.map(({ id, stamp }, i) => ({
    id,
    embedding: [Math.sin(i), Math.cos(i), 1, 1],
    metadata: { stamp, hash: "none" },
  }));
  await upsertRecords(await open(folder), records);

  const { unchanged, decoded, progress } = await sync(folder);
  assert.deepEqual([unchanged, decoded, progress], [10_000, [], []]);
});
