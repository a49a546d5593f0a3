import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import fc from "fast-check";
import { findChatModel } from "../../../../lib/kit/services/ollama/models.ts";
import { WorkbookError } from "../../../../lib/kit/system/errors.ts";
import { ensureChroma, ensureOllama } from "../../../../lib/kit/services/index.ts";
import {
  allRecords,
  ensureRunning,
  findRunning,
  stopService,
} from "../../../../lib/kit/services/background.ts";
import { isChroma } from "../../../../lib/kit/services/chroma.ts";
import { isListening, parseAddress } from "../../../../lib/kit/services/network.ts";
import { root } from "../../../../lib/kit/system/settings.ts";
import { stopServices } from "../../../../scripts/services/stop-services.ts";
import { closedPort, serve, tempFolder, useEnv } from "../../../scripts/setup/sandbox.ts";

const address = (text) => parseAddress(text, 11434, "OLLAMA_HOST");
const timeout = 120_000;

test("what is no address is refused by the name of its setting", () => {
  for (const text of ["11434", "ftp://box", "box:port", "two words"])
    assert.throws(() => address(text), /OLLAMA_HOST is not/);
});

test("any text gives an address that reads back the same, or a clear refusal", () => {
  const parts = fc.array(
    fc.constantFrom("http://", "box", ":", "80", "/", ".", "[", "]", "0", " ", "@"),
    { minLength: 1 },
  );
  const property = fc.property(parts, (list) => {
    try {
      const url = address(list.join(""));
      assert.equal(address(url), url);
    } catch (error) {
      if (!(error instanceof WorkbookError)) throw error;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a named server that is down is reported, and not replaced", async (t) => {
  const url = `http://127.0.0.1:${await closedPort()}`;
  useEnv(t, { OLLAMA_HOST: url, CHROMA_URL: url });
  await assert.rejects(ensureOllama(), /Ollama does not answer at .*npm run setup/);
  await assert.rejects(ensureChroma(), /Chroma does not answer at .*npm run setup/);
});

test("before set-up, Chroma names the command that installs it", async (t) => {
  useEnv(t, { CHROMA_URL: undefined, WORKBOOK_CACHE: tempFolder(t), WORKSPACE_DIR: tempFolder(t) });
  await assert.rejects(ensureChroma(), /Chroma is not installed. Run `npm run setup`/);
});

test("the chat model is CHAT_MODEL or nothing, else the first default", async (t) => {
  const names = ["other:latest", "smollm2-tools:1.7b-q8_0", "qwen3:0.6b-q4_k_m"];
  const url = await serve(t, (_, reply) =>
    reply.end(JSON.stringify({ models: names.map((name) => ({ name })) })),
  );
  useEnv(t, { CHAT_MODEL: undefined });
  assert.equal(await findChatModel(url), "qwen3:0.6b-q4_K_M");
  useEnv(t, { CHAT_MODEL: "other" });
  assert.equal(await findChatModel(url), "other");
  useEnv(t, { CHAT_MODEL: "other:7b" });
  await assert.rejects(findChatModel(url), /does not have CHAT_MODEL "other:7b".*npm run setup/);
  await assert.rejects(
    findChatModel(await serve(t, (_, reply) => reply.end("<p>"))),
    /does not answer as Ollama/,
  );
});

test(
  "each workspace gets one Chroma, however many processes ask at once",
  { timeout },
  async (t) => {
    const first = tempFolder(t);
    const second = tempFolder(t);
    useEnv(t, { CHROMA_URL: undefined, WORKSPACE_DIR: first });
    // It returns only if the server does not hold on to its pipes.
    const script =
      'import("./lib/kit/services/chroma.ts").then(async (m) => console.log(await m.ensureChroma()))';
    const ask = async () =>
      (
        await promisify(execFile)(process.execPath, ["--import", "tsx", "-e", script], {
          cwd: root,
          env: { ...process.env, PATH: "" },
        })
      ).stdout.trim();
    const urls = await Promise.all([ask(), ask()]);
    assert.deepEqual(urls, [await ensureChroma(), await ensureChroma()]);

    useEnv(t, { WORKSPACE_DIR: second });
    const other = await ensureChroma();
    assert.deepEqual(
      (await stopServices(first)).map(({ url }) => url),
      [urls[0]],
    );
    assert.deepEqual([await isListening(urls[0]), await isChroma(other)], [false, true]);

    rmSync(join(second, "chroma", "server-id")); // As deleting the workspace does.
    while (await isListening(other)) await sleep(50);
  },
);

/** A server that stands for any of the real ones. */
function echo(
  port,
  code = "require('http').createServer((_, r) => r.end()).listen(process.argv[1], '127.0.0.1')",
) {
  return {
    name: "Echo",
    port,
    launch: (port) => ({ argv: [process.execPath, "-e", code, `${port}`] }),
    isHealthy: ({ url }) => isListening(url),
  };
}

test("a busy port is passed over, and stop leaves its holder alone", { timeout }, async (t) => {
  useEnv(t, { WORKBOOK_CACHE: tempFolder(t) });
  const stranger = await serve(t, (_, reply) => reply.end());
  const { url } = await ensureRunning(echo(Number(new URL(stranger).port)));
  assert.notEqual(url, stranger);
  assert.equal((await stopServices()).length, 1);
  assert.deepEqual([await isListening(url), await isListening(stranger)], [false, true]);
});

test(
  "a server that crashed is started again, and one that lost its keeper is stopped",
  { timeout },
  async (t) => {
    useEnv(t, { WORKBOOK_CACHE: tempFolder(t) });
    const service = echo(await closedPort());
    const crashed = await ensureRunning(service);
    process.kill(crashed.server.pid, "SIGKILL");
    while (await findRunning(service)) await sleep(20);
    const orphan = await ensureRunning(service);
    assert.notEqual(orphan.id, crashed.id);

    process.kill(orphan.keeper.pid, "SIGKILL");
    await stopServices();
    assert.equal(await isListening(orphan.url), false);
  },
);

test(
  "stop spares another checkout's server, and a process that inherited an old id",
  { timeout },
  async (t) => {
    const cache = tempFolder(t);
    useEnv(t, { WORKBOOK_CACHE: cache });
    const record = await ensureRunning(echo(await closedPort()));
    const file = join(cache, "services", "echo.json");
    writeFileSync(`${file}.new`, JSON.stringify({ ...record, root: cache }));
    renameSync(`${file}.new`, file);
    const fixture = readFileSync(join(import.meta.dirname, "fixtures", "service-v1.json"), "utf8");
    const old = { ...JSON.parse(fixture), root };
    old.server.pid = record.server.pid;
    writeFileSync(join(cache, "services", "ollama.json"), JSON.stringify(old));
    assert.equal(allRecords().length, 2);

    assert.deepEqual(await stopServices(), []);
    assert.ok(await isListening(record.url));
    assert.ok(await stopService(record));
  },
);

test("two spellings of a folder, such as c:\\ and C:\\, share a server", { timeout }, async (t) => {
  const [workspace, elsewhere] = [tempFolder(t), tempFolder(t)];
  useEnv(t, { WORKBOOK_CACHE: elsewhere });
  const alias = join(elsewhere, "alias");
  symlinkSync(workspace, alias, "junction");
  const service = echo(await closedPort());
  const first = await ensureRunning({ ...service, folder: join(alias, "data") });
  assert.deepEqual(await ensureRunning({ ...service, folder: join(workspace, "data") }), first);
  assert.deepEqual(await stopServices(workspace), [first]);
});

test("a server that will not start is reported with its own last words", { timeout }, async (t) => {
  useEnv(t, { WORKBOOK_CACHE: tempFolder(t) });
  const broken = echo(await closedPort(), "console.error('disk on fire'); process.exit(1)");
  await assert.rejects(ensureRunning(broken), /Echo did not start \(disk on fire\).*echo\.log/);
});

test(
  "a running Ollama is used, else the one that set-up saw is started",
  { timeout, skip: process.platform === "win32" },
  async (t) => {
    const cache = tempFolder(t);
    const running = await serve(t, (_, reply) => reply.end('{"version":"0.24.0"}'));
    useEnv(t, {
      WORKBOOK_CACHE: cache,
      OLLAMA_HOST: undefined,
      WORKBOOK_OLLAMA_PORT: new URL(running).port,
      PATH: "",
    });
    assert.equal(await ensureOllama(), running);

    const program = join(cache, "elsewhere", "ollama");
    const code = `require("http").createServer((_, r) => r.end(JSON.stringify({ version: "1" }))).listen(process.env.OLLAMA_HOST.split(":")[1], "127.0.0.1")`;
    mkdirSync(join(cache, "elsewhere"));
    writeFileSync(program, `#!/bin/sh\nexec "${process.execPath}" -e '${code}'\n`, { mode: 0o755 });
    writeFileSync(join(cache, "ollama-path.txt"), program);
    const port = await closedPort();
    useEnv(t, { WORKBOOK_OLLAMA_PORT: `${port}`, OLLAMA_HOST: `0.0.0.0:${port}` });
    assert.equal(await ensureOllama(), `http://127.0.0.1:${port}`);
    assert.deepEqual(
      (await stopServices()).map(({ name }) => name),
      ["Ollama"],
    );
  },
);
