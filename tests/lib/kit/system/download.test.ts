import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { download } from "../../../../lib/kit/system/download.ts";
import { closedPort, serve, tempFolder, useEnv } from "../../../scripts/setup/sandbox.ts";

const DATA = randomBytes(100_000);
const quick = { retryDelayMs: 1 };

/** Sends at most `state.most` bytes of each reply, then drops the line or falls silent. */
function flaky(state) {
  return (request, response) => {
    if (state.status) return response.writeHead(state.status).end();
    const { data = DATA, most = Infinity } = state;
    const asked = Number(/\d+/.exec(request.headers.range ?? "")?.[0] ?? 0);
    const from = state.ignoresRange ? 0 : asked;
    (state.asked ??= []).push(asked);
    response.writeHead(from ? 206 : 200, {
      etag: state.etag ?? "one",
      "content-length": data.length - from,
      ...(from && { "content-range": `bytes ${from}-${data.length - 1}/${data.length}` }),
    });
    if (from + most >= data.length) return response.end(data.subarray(from));
    response.write(data.subarray(from, from + most));
    state.cut = () => state.stalls || response.destroy();
  };
}

/** Cuts the line only once the bytes sent have arrived, so that the test needs no clock. */
const cutting = (state) => ({
  ...quick,
  onProgress: (bytes) => bytes % state.most === 0 && state.cut(),
});

async function halfDownloaded(t) {
  const state: any = { most: 40_000 };
  const url = await serve(t, flaky(state));
  const file = join(tempFolder(t), "model.bin");
  const onProgress = (bytes) => bytes === 40_000 && ((state.status = 403), state.cut());
  await assert.rejects(download(url, file, { ...quick, onProgress }), /HTTP 403/);
  assert.ok(!existsSync(file));
  Object.assign(state, { status: undefined, most: undefined, asked: [] });
  return { state, url, file };
}

test("a connection that keeps dropping is resumed until the file is whole", async (t) => {
  const state: any = { most: 10_000 };
  const file = join(tempFolder(t), "a", "model.bin");
  const sha256 = createHash("sha256").update(DATA).digest("hex");
  await download(await serve(t, flaky(state)), file, { ...cutting(state), sha256 });
  assert.deepEqual(readFileSync(file), DATA);
  assert.deepEqual(
    state.asked,
    Array.from({ length: 10 }, (_, i) => i * 10_000),
  );
  assert.deepEqual(readdirSync(dirname(file)), ["model.bin"]);
});

test("a connection that falls silent is resumed", async (t) => {
  const state: any = { most: 60_000, stalls: true };
  const file = join(tempFolder(t), "model.bin");
  await download(await serve(t, flaky(state)), file, {
    ...quick,
    patienceMs: { answer: 30_000, silence: 100 },
  });
  assert.deepEqual(readFileSync(file), DATA);
});

test("a later run asks only for the rest", async (t) => {
  const { state, url, file } = await halfDownloaded(t);
  await download(url, file, quick);
  assert.deepEqual([state.asked, readFileSync(file)], [[40_000], DATA]);
});

for (const change of [
  { etag: "two", data: randomBytes(100_000) },
  { data: randomBytes(90_000) },
  { ignoresRange: true },
]) {
  test(`two halves are never joined wrongly (${Object.keys(change)})`, async (t) => {
    const { state, url, file } = await halfDownloaded(t);
    Object.assign(state, change);
    await download(url, file, quick);
    assert.deepEqual(readFileSync(file), change.data ?? DATA);
  });
}

test("two callers at once make one request", async (t) => {
  const state: any = {};
  const url = await serve(t, flaky(state));
  const file = join(tempFolder(t), "model.bin");
  await Promise.all([download(url, file), download(url, file)]);
  assert.equal(state.asked.length, 1);
});

test("each failure is named, and leaves no file", async (t) => {
  const folder = tempFolder(t);
  const fails = (url, expected, options = {}) =>
    assert.rejects(download(url, join(folder, "model.bin"), { ...quick, ...options }), expected);
  await fails(await serve(t, flaky({ status: 404 })), {
    status: 404,
    message: /model\.bin.*HTTP 404/,
  });
  await fails(await serve(t, flaky({ status: 503 })), { status: 503 });
  await fails(`http://127.0.0.1:${await closedPort()}`, {
    status: undefined,
    message: /ECONNREFUSED/,
  });
  await fails(await serve(t, () => {}), /no answer/, { patienceMs: { answer: 50, silence: 50 } });
  await fails(
    await serve(t, (_, reply) => reply.writeHead(200, { "content-type": "text/html" }).end("<p>")),
    /sign in/,
  );
  await fails(await serve(t, flaky({})), /checksum/, { sha256: "0".repeat(64) });
  assert.deepEqual(readdirSync(folder), []);
});

test("a proxy in the environment is used", async (t) => {
  const { port } = new URL(await serve(t, flaky({})));
  const proxy = createServer(flaky({})).on("connect", (_, client) => {
    const upstream = connect(Number(port), "127.0.0.1", () =>
      client.write("HTTP/1.1 200 OK\r\n\r\n"),
    );
    client
      .on("error", () => {})
      .pipe(upstream.on("error", () => {}))
      .pipe(client);
    t.after(() => (client.destroy(), upstream.destroy()));
  });
  const url = await serve(t, proxy);
  useEnv(t, {
    HTTPS_PROXY: url,
    https_proxy: url,
    HTTP_PROXY: url,
    http_proxy: url,
    NO_PROXY: "",
    no_proxy: "",
  });
  const file = join(tempFolder(t), "model.bin");
  await download(`http://localhost:${await closedPort()}/only-through-the-proxy`, file, quick);
  assert.deepEqual(readFileSync(file), DATA);
});
