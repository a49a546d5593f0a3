// A simulated class: real Chroma and the course's real clients, with a scripted server for Ollama.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ChatOllama } from "@langchain/ollama";
import { ChromaClient } from "chromadb";
import fc from "fast-check";
import { Agent } from "undici";
import { ollamaFetch } from "../../../lib/kit/services/ollama/fetch.ts";
import { showingQueue } from "../../../lib/kit/services/ollama/queue-notice.ts";
import { ensureRunning, stopService } from "../../../lib/kit/services/background.ts";
import { chromaIn } from "../../../lib/kit/services/chroma.ts";
import { createGateway, MAX_BODY_BYTES } from "../../../scripts/class/gateway.ts";
import { createQueue } from "../../../scripts/class/queue.ts";
import { closedPort, quiet, serve, tempFolder, useEnv } from "../setup/sandbox.ts";

const timeout = 240_000;
const LEARNERS = Array.from({ length: 30 }, (_, i) => `learner ${i + 1}`);

async function until(condition) {
  while (!condition()) await sleep(10);
}

/** Echoes each question in two chunks, once `model.open` is true. */
async function classroom(t, { slots = 1, chroma = async () => "", turnSeconds = 300 } = {}) {
  const model = { open: true, asked: [] as string[], busy: 0, busiest: 0 };
  const ollama = await serve(t, async (request, reply) => {
    const { content } = ((await json(request)) as any).messages.at(-1);
    model.asked.push(content);
    model.busiest = Math.max(model.busiest, ++model.busy);
    const line = (content, done) =>
      `${JSON.stringify({ message: { role: "assistant", content }, done })}\n`;
    reply.write(line("You said: ", false));
    await until(() => model.open || reply.destroyed);
    model.busy--;
    reply.end(line(content, true));
  });
  const queue = createQueue(slots);
  const options = {
    ollama: async () => ollama,
    chroma,
    turnSeconds,
    queue,
    noticeMs: { first: 5, every: 50 },
  };
  const url = await serve(t, createGateway(options));
  const chat = new ChatOllama({ baseUrl: url, model: "m", fetch: ollamaFetch });
  return { url, model, queue, chat };
}

test(
  "thirty learners asking at once each get their own answers, two at a time",
  { timeout },
  async (t) => {
    quiet(t);
    const { model, queue, chat } = await classroom(t, { slots: 2 });
    model.open = false;
    const questions = (learner) => [1, 2, 3].map((n) => `question ${n} of ${learner}`);
    const answers = LEARNERS.map(async (learner) => {
      const got = [];
      for (const question of questions(learner)) got.push((await chat.invoke(question)).content);
      return got;
    });
    await until(() => queue.counts().waiting === 28 && model.busy === 2);
    model.open = true;
    assert.deepEqual(
      await Promise.all(answers),
      LEARNERS.map((learner) => questions(learner).map((one) => `You said: ${one}`)),
    );
    assert.deepEqual([model.asked.length, model.busiest], [90, 2]);
  },
);

// Only Linux and Windows answer on all of 127.0.0.x, which gives each learner an address.
test(
  "thirty identical machines that all call a collection 'courses' never meet",
  { timeout, skip: process.platform === "darwin" },
  async (t) => {
    const server = await ensureRunning(chromaIn(join(tempFolder(t), "chroma")));
    try {
      const { url } = await classroom(t, { chroma: async () => server.url });
      const seen = LEARNERS.map(async (learner, i) => {
        const dispatcher = new Agent({ localAddress: `127.0.0.${i + 2}` });
        const client = new ChromaClient({
          host: "127.0.0.1",
          port: Number(new URL(url).port),
          fetchOptions: { dispatcher } as any,
        });
        const collection = await client.getOrCreateCollection({
          name: "courses",
          embeddingFunction: null,
        });
        await collection.upsert({
          ids: ["CS101", learner],
          embeddings: [
            [1, 0],
            [0, 1],
          ],
          documents: [learner, learner],
        });
        const { documents } = await collection.query({ queryEmbeddings: [[1, 0]], nResults: 100 });
        const count = await client.countCollections();
        await dispatcher.close();
        return [count, ...documents[0]];
      });
      assert.deepEqual(
        await Promise.all(seen),
        LEARNERS.map((learner) => [1, learner, learner]),
      );
    } finally {
      await stopService(server);
    }
  },
);

test(
  "a waiting learner is told their place, and one who gives up loses it",
  { timeout },
  async (t) => {
    const said = quiet(t);
    useEnv(t, { WORKBOOK_UNATTENDED: undefined });
    const { url, model, queue } = await classroom(t);
    model.open = false;
    const ask = async (content) => {
      const { serving, waiting } = queue.counts();
      const asking = showingQueue(
        request(`${url}/api/chat`, { method: "POST" }, (reply) =>
          reply.on("error", () => {}).resume(),
        ),
      );
      asking.on("error", () => {}).end(JSON.stringify({ messages: [{ content }] }));
      await until(() => queue.counts().serving + queue.counts().waiting > serving + waiting);
      return asking;
    };
    const [first, second] = [await ask("first"), await ask("second"), await ask("third")];
    await until(
      () =>
        model.busy &&
        said.calls.some(({ arguments: [text] }) => /2 requests ahead of yours/.test(text)),
    );
    second.destroy();
    await until(() => queue.counts().waiting === 1);
    first.destroy();
    await until(() => model.asked.length === 2);
    assert.deepEqual(model.asked, ["first", "third"]);
    model.open = true;
  },
);

test(
  "calls that change the server are refused, and faults are explained",
  { timeout },
  async (t) => {
    const { url, model, queue } = await classroom(t, {
      chroma: async () => `http://127.0.0.1:${await closedPort()}`,
    });
    const calls = [
      "DELETE /api/delete",
      "POST /api/pull",
      "POST /api/create",
      "POST /api/v2/reset",
      "DELETE /api/v2/tenants/t/databases/d",
    ];
    for (const call of calls) {
      const [method, path] = call.split(" ");
      assert.equal((await fetch(url + path, { method, body: "{}" })).status, 403, call);
    }
    assert.equal(
      (await fetch(`${url}/api/chat`, { method: "POST", body: Buffer.alloc(MAX_BODY_BYTES + 1) }))
        .status,
      413,
    );
    assert.match(await (await fetch(`${url}/api/v2/heartbeat`)).text(), /Tell your instructor/);
    assert.deepEqual([model.asked, queue.counts()], [[], { serving: 0, waiting: 0 }]);
  },
);

test(
  "a reply that never ends loses its turn, and its learner is told why",
  { timeout },
  async (t) => {
    quiet(t);
    const { model, chat } = await classroom(t, { turnSeconds: 2 });
    model.open = false;
    const endless = assert.rejects(chat.invoke("endless"), /ends a reply after 2 s/);
    await until(() => model.busy);
    const next = chat.invoke("next");
    await endless;
    model.open = true;
    assert.equal((await next).content, "You said: next");
  },
);

test("one learner's hundred requests take turns with everyone else's", async () => {
  const queue = createQueue(1);
  const served: string[] = [];
  const places = [...Array(100).fill("busy"), "a", "b"].map((learner) => ({
    learner,
    ...queue.join(learner),
  }));
  await Promise.all(
    places.map(({ learner, turn, leave }) => turn.then(() => (served.push(learner), leave()))),
  );
  assert.deepEqual(served.slice(0, 5), ["busy", "busy", "a", "b", "busy"]);
});

test(
  "a collection's id opens it only from its own address, and Chroma's folder may be deleted",
  { timeout, skip: process.platform === "darwin" },
  async (t) => {
    const folder = join(tempFolder(t), "chroma");
    let server;
    const chroma = async () => (server = await ensureRunning(chromaIn(folder))).url;
    const { url } = await classroom(t, { chroma });
    async function call(machine, path, body?, method = body ? "POST" : "GET") {
      const dispatcher = new Agent({ localAddress: `127.0.0.${machine}` });
      const headers = { "content-type": "application/json" };
      const init = { method, headers, body: JSON.stringify(body), dispatcher };
      const reply = await fetch(
        `${url}/api/v2/tenants/t/databases/d/collections${path}`,
        init as any,
      );
      const result = { status: reply.status, text: await reply.text() };
      await dispatcher.close();
      return result;
    }
    try {
      const { id } = JSON.parse((await call(2, "", { name: "diary" })).text);
      await call(2, `/${id}/add`, { ids: ["1"], embeddings: [[1, 0]], documents: ["private"] });
      assert.match((await call(2, `/${id}/get`, {})).text, /private/);
      for (const spelling of [id, id.toUpperCase(), id.replaceAll("-", "")]) {
        assert.equal((await call(3, `/${spelling}/get`, {})).status, 404);
        assert.equal((await call(3, `/${spelling}`)).status, 404);
        assert.equal((await call(3, `/${spelling}`, { new_name: "mine" }, "PUT")).status, 404);
        assert.equal((await call(3, `/${spelling}`, undefined, "DELETE")).status, 404);
      }

      rmSync(folder, { recursive: true });
      const again = await call(2, "", { name: "diary" });
      assert.equal(again.status, 200, again.text);
      assert.equal((await call(2, `/${JSON.parse(again.text).id}/count`)).text, "0");
    } finally {
      await stopService(server);
    }
  },
);

test("whoever leaves the queue, the first who remain are the ones served", async () => {
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 3 }),
    fc.array(fc.option(fc.nat(), { freq: 2 }), { maxLength: 30 }),
    async (slots, moves) => {
      const queue = createQueue(slots);
      const present = [];
      const served = new Set();
      for (const leaver of moves) {
        if (leaver !== null) present.splice(leaver % present.length, 1)[0]?.leave();
        else {
          const place = queue.join();
          present.push(place);
          void place.turn.then(() => served.add(place));
        }
        await Promise.resolve();
        assert.deepEqual(
          present.map((place) => served.has(place)),
          present.map((_, i) => i < slots),
        );
      }
    },
  );
  await fc.assert(property, { seed: 1 });
});
