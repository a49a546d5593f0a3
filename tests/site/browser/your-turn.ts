import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { it, type TestContext } from "node:test";
import { stubOllama, type Scripted } from "../../projects/agent/stub-ollama.ts";
import { MARKUP } from "../sample-lesson.ts";
import { built, CLASSROOM, visit } from "./harness.ts";

export const lastOfPartOne = () =>
  `lessons/${built.lessons.findLast(({ meta }) => meta.part === 1)!.slug}/`;
const use = (name, args) => JSON.stringify({ use: name, with: args, then: "answer" });

/** The agent's stub behind what a browser needs of an Ollama: its CORS headers and a list of models. */
async function ollamaForPages(t: TestContext, script: Scripted[]) {
  const stub = await stubOllama(script);
  const server = createServer(async (request, response) => {
    if (!ollama.allows) return response.writeHead(request.headers.origin ? 403 : 200).end();
    response.setHeader("access-control-allow-origin", request.headers.origin ?? "");
    response.setHeader("access-control-allow-headers", "content-type");
    if (request.method !== "POST") return response.end(JSON.stringify({ models: ollama.models }));
    if (ollama.hangs) return server.emit("hanging", once(response, "close"));
    const body = Buffer.concat(await request.toArray());
    const reply = await fetch(stub.url + request.url, { method: "POST", body });
    response
      .writeHead(reply.status, { "content-type": "application/json" })
      .end(await reply.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const close = () => server.close().closeAllConnections();
  const models: object[] = [{ name: "stub:latest" }];
  const ollama = {
    address,
    server,
    close,
    models,
    requests: stub.requests,
    allows: true,
    hangs: false,
  };
  t.after(close);
  return ollama;
}

async function connect(page, address: string, outcome: RegExp) {
  await page.fill("[name=address]", address);
  await page.press("[name=address]", "Enter");
  await page.locator(".turn-status", { hasText: outcome }).waitFor();
}

async function ask(page, question: string, outcome: RegExp) {
  await page.fill("[name=question]", question);
  await page.press("[name=question]", "Enter");
  await page.locator(".turn-status", { hasText: outcome }).waitFor();
}

export function yourTurnTests() {
  it("loads on request, lists the reader's models, and plays the real graph", async (t) => {
    const read = (file: string) => readFileSync(join(built.dir, file), "utf8");
    const [, dataFile] = /data-your-turn="[./]*([^"]+)"/.exec(
      read(`${lastOfPartOne()}index.html`),
    )!;
    const [{ code }] = JSON.parse(read(dataFile)).courses;
    const ollama = await ollamaForPages(t, [
      use("calc", { expression: "4,817 * 293" }),
      JSON.stringify({ answer: "It is 1411381." }),
      use("search_courses", { query: code }),
      JSON.stringify({ answer: `Take ${code}.` }),
      JSON.stringify({ steps: [{ small_talk: MARKUP }] }),
      { status: 500, error: MARKUP },
    ]);
    ollama.models = [
      { name: MARKUP },
      { name: "nomic-embed-text" },
      { name: "big", remote_host: "elsewhere" },
      { name: "qwen3:0.6b" },
    ];
    await visit(
      lastOfPartOne(),
      async (page) => {
        const loaded = () =>
          page.evaluate(() =>
            performance
              .getEntriesByType("resource")
              .map(({ name }) => name)
              .join(),
          );
        assert.doesNotMatch(await loaded(), /panel-|run-|math-|\.json|\/api\//);
        await connect(page, ollama.address, /^Connected/);
        assert.deepEqual(await page.locator("[name=model] option").allTextContents(), [
          "qwen3:0.6b",
          MARKUP,
        ]);

        await ask(page, "What is 4,817 times 293?", /^Done/);
        const texts = (selector) => page.locator(`.turn-run ${selector}`).allTextContents();
        assert.deepEqual(await texts(".run-title b"), ["start", "agent", "tools", "agent", "end"]);
        assert.deepEqual(await texts(".tool .message-text"), ["4,817 * 293 = 1411381"]);
        assert.match((await texts("figcaption"))[0], /by keyword.*qwen3:0\.6b/s);
        const [{ model, truncate, format }] = ollama.requests;
        assert.deepEqual([model, truncate, Boolean(format)], ["qwen3:0.6b", false, true]);
        await page.click(".turn-run [data-step=back]");
        await page.keyboard.press("ArrowLeft");
        assert.equal(await page.getAttribute(".turn-run .node.active", "data-node"), "tools");

        await ask(page, `What is ${code}?`, /^Done/);
        assert.ok((await texts(".tool .message-text"))[0].includes(`\n${code} `));
        await ask(page, MARKUP, /^Done/);
        assert.deepEqual(await texts(".message-text"), [MARKUP, MARKUP]);
        await ask(page, "And now?", /^Ollama failed: <\/pre>/);
        assert.equal(await page.locator(".injected").count(), 0);

        await page.evaluate(
          readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"),
        );
        const { violations } = await page.evaluate(() => (window as any).axe.run(".your-turn"));
        assert.deepEqual(
          violations.map(({ id }) => id),
          [],
        );
      },
      { expectedError: new RegExp(ollama.address), reducedMotion: "reduce" },
    );
  });

  it("works on a classroom's plain http address, and remembers the address and the model", async (t) => {
    const ollama = await ollamaForPages(t, [
      use("calc", { expression: "4,817 * 293" }),
      JSON.stringify({ answer: "It is 1411381." }),
    ]);
    ollama.models = [{ name: "first" }, { name: "second" }];
    await visit(
      lastOfPartOne(),
      async (page) => {
        assert.equal(await page.evaluate("typeof crypto.randomUUID"), "undefined");
        await connect(page, ollama.address, /^Connected/);
        await page.selectOption("[name=model]", "second");
        await page.reload();
        await page.click(".turn-connect button");
        await ask(page, "What is 4,817 times 293?", /^(?!Connected|Asking)/);
        assert.match((await page.textContent(".turn-status"))!, /^Done/);
        assert.match((await page.textContent(".turn-run .tool"))!, /1411381/);
        assert.equal(ollama.requests[0].model, "second");
      },
      {
        siteUrl: built.url.replace("127.0.0.1", CLASSROOM),
        expectedError: new RegExp(ollama.address),
      },
    );
  });

  it("explains each way of failing to connect, and stops a run at Ollama too", async (t) => {
    const ollama = await ollamaForPages(t, [JSON.stringify({ steps: [{ small_talk: "Hello." }] })]);
    await visit(
      lastOfPartOne(),
      async (page) => {
        await connect(page, "ftp://x", /not the address/);
        ollama.allows = false;
        await connect(page, ollama.address, /does not accept requests.*OLLAMA_ORIGINS/);
        const advice = await page.locator(".your-turn .terminal code").first().innerText();
        assert.equal(advice, `OLLAMA_ORIGINS="${new URL(built.url).origin}" ollama serve`);
        Object.assign(ollama, { allows: true, models: [] });
        await connect(page, ollama.address, /no local chat model\. Run ollama pull qwen3/);
        Object.assign(ollama, { hangs: true, models: [{ name: "stub" }] });
        await connect(page, ollama.address, /^Connected/);

        const hanging = once(ollama.server, "hanging");
        await ask(page, "Hello", /^Asking/);
        const [hungUp] = await hanging;
        assert.equal(await page.getAttribute(".turn-run .node.active", "data-node"), "agent");
        await page.click("[data-stop]");
        await hungUp;
        await page.locator(".turn-status", { hasText: /^Stopped/ }).waitFor();
        ollama.hangs = false;
        await ask(page, "Hello", /^Done/);

        ollama.close();
        await ask(page, "Hello", /^Nothing answers at .* ollama serve/);
        assert.equal(await page.locator(".your-turn details[open]").count(), 1);
      },
      { expectedError: new RegExp(ollama.address) },
    );
  });
}
