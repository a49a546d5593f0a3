// The notes server on a real socket: against its OpenAPI document, and in a real browser.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { writeFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import addFormats from "ajv-formats";
import Ajv from "ajv/dist/2020.js";
import axe from "axe-core";
import { serve } from "../../../projects/notes/api/server.ts";
import { createChat } from "../../../projects/notes/chat/chat.ts";
import { action, newService, scripted, titlesIn } from "../../../projects/notes/tests/support.ts";
import { launchBrowser } from "../../../site/generate/browser.ts";

async function start(t, { model = undefined } = {}) {
  const service = newService();
  const server = await serve({ service, newChat: () => createChat(service, { model }) }, 0);
  t.after(server.close);
  return { service, ...server };
}

test("every operation's replies conform to the OpenAPI document", async (t) => {
  const { url, service } = await start(t);
  assert.match(url, /^http:\/\/127\.0\.0\.1:/);
  const { paths, components, openapi } = await (await fetch(`${url}/openapi.json`)).json();
  assert.equal(openapi, "3.1.0");
  const ajv = addFormats(new Ajv({ strict: false }));
  const conforms = (schema, value) => ajv.validate({ ...schema, components }, value);
  const tried = new Set();

  async function call(status, method, path, { id = "", query = "", body, headers } = {} as any) {
    const operation = paths[path][method];
    const response = await fetch(
      url + path.replace("{id}", id).replace("{conversation}/{key}", id) + query,
      {
        method: method.toUpperCase(),
        headers: { "content-type": "application/json", ...headers },
        body: typeof body === "string" ? body : JSON.stringify(body),
      },
    );
    const text = await response.text();
    const type = response.headers.get("content-type").split(";")[0];
    assert.equal(response.status, status, `${method} ${path}: ${text}`);
    const { schema } = operation.responses[status].content[type];
    const values = (type === "text/event-stream" ? text.match(/(?<=^data: ).*/gm) : [text]).map(
      (it) => JSON.parse(it),
    );
    for (const value of values) {
      assert.ok(conforms(schema, value), `${method} ${path}: ${ajv.errorsText()}`);
      assert.ok(!conforms(schema, { ...value, stray: 1 }), "the schema must be able to refuse");
    }
    if (status < 300 && body)
      assert.ok(conforms(operation.requestBody.content["application/json"].schema, body));
    if (status < 300) tried.add(operation);
    return values;
  }

  const all = "/api/notes";
  const one = "/api/notes/{id}";
  await call(200, "get", "/api/stats");
  const keyed = { body: { title: "Tea", tags: "a, b" }, headers: { "idempotency-key": "k" } };
  const [{ data }] = await call(201, "post", all, keyed);
  assert.deepEqual((await call(201, "post", all, keyed))[0].data, data);
  const { id } = data;
  for (const body of [{}, [], "{", "null", { title: 1 }, '{"__proto__":{}}'])
    await call(400, "post", all, { body });
  await call(413, "post", all, { body: { title: "x".repeat(256_001) } });
  await call(403, "get", all, { headers: { origin: "https://evil.test" } });
  await call(200, "get", all, { query: "?query=tea&tag=a&limit=5" });
  for (const query of ["?limit=0", "?limit=x", "?q=tea", "?tag=a&tag=b"])
    await call(400, "get", all, { query });
  await call(200, "get", one, { id });
  await call(400, "get", one, { id: "%zz" });
  await call(200, "patch", one, { id, body: { body: "Green" } });
  await call(400, "patch", one, { id, body: {} });
  await call(409, "patch", one, { id, body: { body: "Late", version: data.updatedAt } });
  await call(200, "delete", one, { id });
  await call(200, "post", `${one}/restore`, { id });
  await call(200, "get", "/api/summary");
  await call(200, "delete", one, { id });
  for (const method of ["get", "delete"]) await call(404, method, one, { id });
  await call(404, "patch", one, { id, body: { body: "" } });
  const events = await call(200, "post", "/api/chat", {
    body: { message: "add milk", conversation: "c", key: "m" },
  });
  const run = "/api/chat/{conversation}/{key}";
  assert.deepEqual(await call(200, "get", run, { id: "c/m" }), events);
  await call(200, "delete", run, { id: "c/m" });
  await call(404, "get", run, { id: "c/other" });
  assert.deepEqual(
    events.map(({ type }) => type),
    ["call", "result", "reply"],
  );
  await call(400, "post", "/api/chat", { body: { message: " " } });
  const { file } = await service.stats();
  writeFileSync(file, "{");
  await call(500, "get", all);

  const operations = Object.values(paths).flatMap(Object.values);
  assert.deepEqual(
    operations.filter((it) => !tried.has(it)).map((it) => it.operationId),
    [],
  );
});

test("a port that is taken, or is no port, gets one clear message", async (t) => {
  const { url, service } = await start(t);
  const parts = { service, newChat: () => createChat(service) };
  await assert.rejects(serve(parts, new URL(url).port), /is in use. Choose another with --port/);
  for (const port of ["", "80a", "70000"]) await assert.rejects(serve(parts, port), /not a port/);
});

describe("in Chromium", () => {
  const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser?.close());

  async function visit(t, url, path, options = {}) {
    const context = await browser.newContext(options);
    t.after(() => context.close());
    context.setDefaultTimeout(120_000);
    const faults = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (it) => it.url().startsWith(url) || faults.push(it.url()));
    context.on("console", (it) => /Content Security/.test(it.text()) && faults.push(it.text()));
    const page = await context.newPage();
    await page.goto(url + path);
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    async function inspect() {
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate("axe.run({ preload: false })");
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id} ${nodes[0].html}`),
        [],
      );
      assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
      assert.equal(await page.locator("main b:text('bold'), img[src=x]").count(), 0);
      assert.deepEqual(faults, []);
    }
    return { page, press, inspect };
  }

  test("notes are added, searched, edited and deleted, and shown as text", async (t) => {
    const { url, service, close } = await start(t);
    const { page, press, inspect } = await visit(t, url, "/");
    const count = (text) => page.locator("#count").getByText(text, { exact: true }).waitFor();
    await page.getByText("A clean page").waitFor();
    const title = page.locator("#composer").getByLabel("Title");
    for (const [text, total] of [
      ["Renew the lease #home", "1 note"],
      [MARKUP, "2 notes"],
    ]) {
      await title.fill(text);
      await title.press("Enter");
      await count(total);
    }
    await page.getByRole("heading", { name: MARKUP }).waitFor();
    await inspect();
    await page.getByLabel("Search notes").fill("LEASE");
    await count("1 note");
    assert.equal(await page.locator("mark").innerText(), "lease");

    await press("Edit Renew the lease");
    const editor = page.getByRole("dialog");
    await editor.getByLabel("Details").fill("By March");
    await editor.getByLabel("Tags").fill("a/b");
    await press("Save");
    await editor.getByText("Tags: “a/b” is not a tag").waitFor();
    await editor.getByLabel("Tags").fill("money");
    await press("Save");
    await page.locator(".note").getByText("By March").waitFor();
    assert.deepEqual((await service.search({ query: "march" })).notes[0].tags, ["money"]);

    await press("Delete Renew the lease");
    await press("Keep it");
    await press("Delete Renew the lease");
    await press("Delete");
    await page.getByText("Nothing matches").waitFor();
    assert.deepEqual(await titlesIn(service), [MARKUP]);

    await close();
    await title.fill("Not lost");
    await title.press("Enter");
    await page.getByText("The server does not answer").waitFor();
    assert.equal(await title.inputValue(), "Not lost");
  });

  test("the editor loses neither what was typed nor another tab's edit", async (t) => {
    const { url, service } = await start(t);
    const { id } = await service.add({ title: "Plan", body: "First" });
    const { page, press, inspect } = await visit(t, url, "/");
    const details = page.getByRole("dialog").getByLabel("Details");
    await press("Edit Plan");
    await details.fill("Mine");
    for (let times = 0; times < 3; times++) await page.keyboard.press("Escape");
    await page.getByText("Your changes are not saved").waitFor();
    await press("Keep editing");
    const other = await visit(t, url, "/");
    await other.press("Edit Plan");
    await other.page.getByRole("dialog").getByLabel("Title").fill("Plan B");
    await other.page.getByRole("dialog").getByLabel("Details").fill("Theirs");
    await other.press("Save");
    await other.page.locator(".note").getByText("Theirs").waitFor();
    await press("Save");
    await page.getByText("Details: Theirs").waitFor();
    await inspect();
    assert.deepEqual(
      [await details.inputValue(), (await service.get(id)).body],
      ["Mine", "Theirs"],
    );
    await press("Replace it with mine");
    await page.locator(".note").getByText("Mine").waitFor();
    assert.deepEqual(await titlesIn(service), ["Plan B"]);

    await press("Edit Plan B");
    await details.fill("Rescued");
    await service.delete(id);
    await press("Save");
    await press("Save as a new note");
    await page.locator(".note").getByText("Rescued").waitFor();
  });

  test("a message is finished after a reload or a visit to the notes, and Stop stops it", async (t) => {
    const calls = new EventEmitter();
    const model = (_messages, _format, signal) =>
      new Promise((resolve, reject) => {
        signal.addEventListener("abort", reject);
        calls.emit("call", () => resolve(JSON.stringify(action("add_note", { text: "" }))));
      });
    const { url, service, close } = await start(t, { model });
    const { page, press } = await visit(t, url, "/chat", { viewport: { width: 390, height: 500 } });
    async function say(text) {
      await page.getByLabel("Message").fill(text);
      const [[answer]] = await Promise.all([once(calls, "call"), press("Send")]);
      return answer;
    }
    await say("Remember to wait");
    await press("Stop");
    await page.getByText("Stopped. Nothing was changed.").waitFor();
    const answerGas = await say("Remember to pay the gas bill");
    await page.reload();
    answerGas();
    await page.locator(".answer").getByText("Saved “pay the gas bill”").waitFor();
    const answerRent = await say("Remember to pay the rent");
    await page.getByRole("link", { name: "Notes", exact: true }).last().click();
    await page.getByRole("heading", { name: "pay the gas bill" }).waitFor();
    answerRent();
    await page.getByRole("heading", { name: "pay the rent" }).waitFor();
    assert.deepEqual(await titlesIn(service), ["pay the rent", "pay the gas bill"]);

    await page.goto(`${url}/chat`);
    await say("Remember to call Al");
    await page.goto("about:blank");
    await close();
    const restarted = await serve(
      { service, newChat: () => createChat(service) },
      new URL(url).port,
    );
    t.after(restarted.close);
    await page.goto(url);
    await page.getByText("Your last chat message got no reply").waitFor();
    await page.goto(`${url}/chat`);
    await page.waitForFunction(`document.querySelector(".choices")?.getBoundingClientRect().bottom
      <= document.querySelector("#ask").getBoundingClientRect().top`);
    await press("Try again");
    await page.locator(".answer").getByText("Saved “call Al”").waitFor();
  });

  test("the chat shows tool calls and asks before deleting, on a phone in the dark", async (t) => {
    const { model } = scripted(
      action("add_note", { text: MARKUP }),
      action("delete_note", { note: "bold" }),
    );
    const { url, service } = await start(t, { model });
    const phone = { viewport: { width: 340, height: 640 }, colorScheme: "dark" };
    const { page, press, inspect } = await visit(t, url, "/chat", phone);
    async function say(text) {
      await page.getByLabel("Message").fill(text);
      await press("Send");
    }
    await say(`add ${MARKUP}`);
    await page.locator(".tool.done").getByText("add_note").waitFor();
    await say("drop the bold one");
    await page.getByRole("button", { name: "Yes" }).waitFor();
    assert.deepEqual(await titlesIn(service), [MARKUP]);
    await page.reload();
    await press("Yes");
    await page.locator(".answer").getByText("Deleted").waitFor();
    assert.deepEqual(await titlesIn(service), []);
    await say("list");
    await page.getByText("The model failed, so the command router answered").waitFor();
    await inspect();

    await page.getByRole("link", { name: "API" }).click();
    await page.getByText("Add a note").click();
    await press("Send request");
    await page.getByText("201 Created").waitFor();
    assert.deepEqual(await titlesIn(service), ["Renew the lease"]);
    await inspect();
  });
});
