import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { promisify } from "node:util";
import { findCourses, searchCourses } from "../../lib/courses.ts";
import { embed } from "../../lib/embeddings.ts";
import * as chroma from "../../lib/kit/vectors/collections.ts";
import { readCourses } from "../../lib/kit/tables/course-file.ts";
import { courseCollection } from "../../lib/kit/tables/course-index.ts";
import { labelledQueries } from "../../lib/kit/tables/labelled-queries.ts";
import { ensureChroma } from "../../lib/kit/services/index.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { workspaceId } from "../../lib/kit/system/workspace-id.ts";

const chromaUrl = await ensureChroma();
const sandbox = mkdtempSync(join(tmpdir(), "courses é-"));
const defaults = {
  CHROMA_URL: chromaUrl,
  WORKSPACE_DIR: join(sandbox, "workspace"),
  COURSES_FILE: join(root, "data", "courses.csv"),
  COURSES_COLUMNS: "code=code",
  COURSES_CUTOFF: "0.3",
};
beforeEach(() => void Object.assign(process.env, defaults));

after(async () => {
  Object.assign(process.env, defaults);
  await chroma.dropCollections(await workspaceId());
  rmSync(sandbox, { recursive: true });
});

const ids = async (query: string) => (await findCourses(query)).map(({ id }) => id);

function useFile(name: string, ...rows: string[]): void {
  process.env.COURSES_FILE = join(sandbox, name);
  writeFileSync(process.env.COURSES_FILE, ["code,title,description,level", ...rows].join("\n"));
}

const cli = (...args: string[]) =>
  promisify(execFile)(process.execPath, ["--import", "tsx", "scripts/search/cli.ts", ...args], {
    cwd: root,
  });

test("a code wins, a level filters, and an unrelated query finds nothing", async () => {
  assert.deepEqual(await ids("is cs 101 about machine learning?"), ["CS101"]);
  assert.deepEqual(await ids("LAW999"), []);
  assert.deepEqual(await ids("machine learning"), ["CS310", "CS510"]);
  assert.deepEqual(await ids("postgraduate machine learning"), ["CS510"]);
  assert.deepEqual(await ids("undergrad robotics"), ["ENG340"]);
  assert.deepEqual(await ids("postgraduate courses"), ["CS510", "CS520", "CS530"]);
  assert.equal((await ids("teaching computers to learn"))[0], "CS310");
  for (const query of ["the capital of France", "what time is it"]) {
    assert.deepEqual(await ids(query), [], query);
  }
});

test("recall on the test queries stays near what lesson 03 shows", async () => {
  const { sample, tuning, test: queries } = labelledQueries();
  for (const code of [...tuning, ...queries].flatMap(({ answers }) => answers)) {
    assert.ok(
      sample.some((course) => course.code === code),
      code,
    );
  }
  const wrong = [];
  for (const { query, answers } of queries) {
    const found = await ids(query);
    const right = answers.length ? found.some((id) => answers.includes(id)) : !found.length;
    if (!right) wrong.push(query);
  }
  assert.ok(wrong.length <= queries.length / 10, wrong.join("; "));
});

const ask = (query: string) =>
  searchCourses.invoke({ type: "tool_call", id: "1", name: "search_courses", args: { query } });

test("the tool describes the best three, names the rest, and says how many match", async () => {
  const row = (n: number) => `R${n},Robots ${n},${"Arms and legs. ".repeat(400)},x`;
  useFile("long.csv", ...Array.from({ length: 12 }, (_, n) => row(n)));
  const [count, ...lines] = (await searchCourses.invoke({ query: "robots" })).split("\n");
  assert.equal(
    count,
    '12 courses match "robots". The count for a topic is approximate. Only the best 10 are shown.',
  );
  for (const line of lines.slice(0, 3))
    assert.match(line, /^R\d+ Robots \d+ \(x\): Arms.{50,110}…$/);
  for (const line of lines.slice(3)) assert.match(line, /^R\d+ Robots \d+$/);
  assert.equal(await searchCourses.invoke({ query: "tax\nlaw" }), 'No courses match "tax law".');
});

test("a list, a count, nothing found and an unknown code come with the user's answer", async () => {
  const all = readCourses().map(({ code }) => code);
  for (const query of ["", "all courses", "what do you offer?"]) {
    const { content, artifact } = await ask(query);
    assert.deepEqual([artifact.found, artifact.total], [all, 64], query);
    assert.match(content, /^The catalogue has 64 courses. Only the first \d+ are shown/);
    assert.ok(content.length <= 1500);
    assert.equal(artifact.answer.split("\n").length, 1 + 64);
  }
  assert.match((await ask("how many courses on robotics?")).artifact.answer, /^2 courses match/);
  assert.deepEqual((await ask("how many law courses?")).artifact.found, ["LAW110", "LAW520"]);
  assert.match((await ask("CS101 CS999")).artifact.answer, /^The catalogue has no CS999.*\nCS101/);
  const nothing = { found: [], total: 0, answer: 'No courses match "plumbing".' };
  assert.deepEqual((await ask("plumbing")).artifact, nothing);
  assert.deepEqual((await ask("CS220 cs 101")).artifact, { found: ["CS220", "CS101"], total: 2 });
});

test("a topic is searched among the courses that pass the filters", async (t) => {
  t.mock.method(console, "error", () => {});
  Object.assign(process.env, {
    COURSES_FILE: join(root, "data", "timetable.csv"),
    COURSES_COLUMNS: "title=Name",
  });
  assert.deepEqual(await ids("postgraduate fishing"), ["BIO 540"]);
  assert.deepEqual(await ids("tides on Tuesday evening"), ["ENE 310"]);
  const { content } = await ask("who teaches Tidal Energy?");
  assert.match(content, /Instructor: Okafor, Ngozi/);
  assert.match(content, /Credits: 4; Prerequisites: NAV 101/);
});

test("refuses a huge query, a bad limit and a bad cut-off", async () => {
  await assert.rejects(findCourses("x".repeat(2001)), /limit of 2000/);
  await assert.rejects(findCourses("art", 0), /from 1 to 100/);
  process.env.COURSES_CUTOFF = "high";
  await assert.rejects(findCourses("painting"), /COURSES_CUTOFF is "high"/);
  process.env.COURSES_CUTOFF = "0,9";
  assert.deepEqual(await ids("outer space"), []);
});

test("an edit embeds only what changed, and drops what is gone", async (t) => {
  useFile("edited.csv", "A1,Whales,,one", "B2,Volcanoes,,one", "C3,Opera,,one", "E5,Tax,,one");
  const collection = await courseCollection(readCourses());
  const upsert = t.mock.method(Object.getPrototypeOf(collection), "upsert");
  const get = t.mock.method(Object.getPrototypeOf(collection), "get");
  assert.deepEqual(await ids("dolphins"), ["A1"]);
  assert.equal(get.mock.callCount(), 0, "a repeat search does not compare the index again");

  useFile("edited.csv", "A1,Whales,,one", "B2,Bread,,one", "D4,Chess,,one", "E5,Tax,,two");
  assert.deepEqual(await ids("baking"), ["B2"]);
  assert.deepEqual(
    upsert.mock.calls.flatMap((call) => call.arguments[0].ids),
    ["B2", "D4", "E5"],
  );
  assert.deepEqual((await collection.get()).ids.sort(), ["A1", "B2", "D4", "E5"]);

  await (await chroma.connectChroma()).deleteCollection({ name: collection.name });
  assert.deepEqual(await ids("dolphins"), ["A1"], "a wiped collection is built again");
});

test("two commands index a new file of recipes at once, and agree", async (t) => {
  process.env.COURSES_FILE = join(sandbox, "recipes.csv");
  process.env.COURSES_COLUMNS = "code=SKU,title=Name,description=Notes";
  process.env.COURSES_SUBJECT = "recipes";
  t.after(() => delete process.env.COURSES_SUBJECT);
  writeFileSync(process.env.COURSES_FILE, "SKU;Name;Notes\n7;Lasagne;Baked layers\n8;Sorbet;Icy");
  const [json, plain] = await Promise.all([
    cli("courses", "Italian pasta", "--json"),
    cli("courses", "tax", "law"),
  ]);
  assert.deepEqual(JSON.parse(json.stdout), [
    { id: "7", score: 0.5, text: "7 Lasagne: Baked layers" },
  ]);
  assert.equal(plain.stdout, 'No recipes match "tax law".\n');
  assert.equal(await (await courseCollection(readCourses())).count(), 2);

  const fresh = await import("../../lib/courses.ts?recipes");
  assert.match(fresh.searchCourses.description, /catalogue of recipes/);
});

test("the command fails with one message", async () => {
  await assert.rejects(cli("cheese", "brie", "--json"), {
    code: 1,
    stdout: "",
    stderr: /^Say first what to search: courses or images[^\n]*\n$/,
  });
});

test("a collection's name differs by workspace, model and source, and by nothing else", async () => {
  const key = { kind: "test", model: "m", source: "s" };
  const keys = [key, key, { ...key, model: "n" }, { ...key, source: "t" }];
  process.env.WORKSPACE_DIR = join(sandbox, "lab");
  const names = await Promise.all(keys.map(chroma.collectionName));
  assert.equal(names[0], names[1]);
  // The same path on an identical machine.
  rmSync(process.env.WORKSPACE_DIR, { recursive: true });
  assert.equal(new Set([...names, await chroma.collectionName(key)]).size, 4);
});

test("a stored workspace id is read, and a damaged one is reported and kept", async () => {
  mkdirSync((process.env.WORKSPACE_DIR = join(sandbox, "stored")));
  const file = join(sandbox, "stored", "id.json");
  writeFileSync(file, '{"version":1,"id":"abc"}');
  assert.equal(await workspaceId(), "abc");
  writeFileSync(file, '{"vers');
  await assert.rejects(workspaceId(), /id\.json is damaged/);
  assert.equal(readFileSync(file, "utf8"), '{"vers');
});

test("stores, lists and deletes more records than Chroma takes at once", async () => {
  const collection = await chroma.openCollection({ kind: "test", model: "m", source: "many" });
  const length = (await (await chroma.connectChroma()).getMaxBatchSize()) + 1;
  const records = Array.from({ length }, (_, i) => ({
    id: `${i}`,
    embedding: [Math.cos(i), Math.sin(i)],
  }));
  await chroma.upsertRecords(collection, records);
  const stored = await chroma.storedMetadata(collection);
  assert.equal(stored.size, length);
  assert.ok(collection.configuration.hnsw.ef_search >= length, "a query can reach every record");
  await chroma.deleteRecords(collection, [...stored.keys()]);
  assert.equal(await collection.count(), 0);
});

test("a Chroma that is down, or hangs up, names the way to mend it", async () => {
  const server = createServer((request) => request.destroy());
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  process.env.CHROMA_URL = `http://127.0.0.1:${server.address().port}`;
  const message = /Chroma does not answer.*npm run setup/;
  await assert.rejects(findCourses("robots"), message).finally(() => server.close());
  await assert.rejects(findCourses("robots"), message);
});

test("a model that is in place loads with no network", async (t) => {
  const fetch = t.mock.method(globalThis, "fetch", () => assert.fail("reached the network"));
  const { loadEmbedder } = await import("../../lib/kit/embedder.ts?fresh");
  const output = await (await loadEmbedder())("cat", { pooling: "mean", normalize: true });
  assert.deepEqual([...output.data], await embed("cat"));
  assert.equal(fetch.mock.callCount(), 0);
});
