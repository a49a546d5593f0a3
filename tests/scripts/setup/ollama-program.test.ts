import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findOllama } from "../../../lib/kit/services/programs.ts";
import { installOllama } from "../../../scripts/setup/ollama/program.ts";
import { RELEASES } from "../../../scripts/setup/ollama/release.ts";
import { platform } from "../../../scripts/setup/pack.ts";
import { quiet, serve, tempFolder, useEnv } from "./sandbox.ts";

// Laid out and compressed as the Linux release is (zstd --ultra -22), with a script for a program.
const ARCHIVE = readFileSync(join(import.meta.dirname, "fixtures", "release.tar.zst"));
const linuxOnly = { skip: process.platform !== "linux" };
const yes = async () => true;

async function scene(t) {
  quiet(t);
  const cache = tempFolder(t);
  const bin = tempFolder(t);
  const release = { listed: ARCHIVE, sent: ARCHIVE, status: 200, requests: 0 };
  const url = await serve(t, (request, reply) => {
    release.requests++;
    const sums = `${createHash("sha256").update(release.listed).digest("hex")}  ./${RELEASES[platform].file}\n`;
    reply.writeHead(release.status).end(request.url === "/sha256sum.txt" ? sums : release.sent);
  });
  useEnv(t, {
    WORKBOOK_CACHE: cache,
    WORKBOOK_OLLAMA_RELEASE: url,
    PATH: bin,
    MAMBA_EXE: undefined,
    CONDA_EXE: undefined,
  });
  const addProgram = (name, script) =>
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { cache, bin, release, addProgram };
}

test(
  "with no conda, the release is unpacked into the cache and its archive deleted",
  linuxOnly,
  async (t) => {
    const { cache } = await scene(t);
    await installOllama(yes);
    assert.deepEqual(findOllama(), { program: join(cache, "ollama/bin/ollama"), ours: true });
    assert.equal(readFileSync(join(cache, "ollama/lib/ollama/libx.so"), "utf8"), "library\n");
    assert.deepEqual(readdirSync(join(cache, "downloads")), []);
  },
);

const junk = Buffer.from("not an archive");
const FAULTS = [
  [{ status: 404 }, /HTTP 404/],
  [{ sent: junk }, /checksum is wrong/],
  [{ listed: junk, sent: junk }, /could not be unpacked/],
  [{ listed: ARCHIVE.subarray(0, 150), sent: ARCHIVE.subarray(0, 150) }, /could not be unpacked/],
] as const;

for (const [i, [fault, message]] of FAULTS.entries()) {
  test(
    `a bad release (${i + 1}) installs nothing, and a second try works`,
    linuxOnly,
    async (t) => {
      const { release } = await scene(t);
      Object.assign(release, fault);
      await assert.rejects(installOllama(yes), message);
      assert.equal(findOllama(), undefined);
      Object.assign(release, { listed: ARCHIVE, sent: ARCHIVE, status: 200 });
      await installOllama(yes);
      assert.ok(findOllama());
    },
  );
}

test("an Ollama on PATH is left as it is", linuxOnly, async (t) => {
  const { cache, addProgram } = await scene(t);
  addProgram("ollama", "");
  await installOllama(yes);
  assert.deepEqual([findOllama().ours, existsSync(join(cache, "ollama"))], [false, false]);
});

test(
  "conda is asked for the CPU build unless there is a GPU, and the release follows its failure",
  linuxOnly,
  async (t) => {
    const { bin, release, addProgram } = await scene(t);
    addProgram("conda", 'echo "$@" > "$0.args"; echo "no such package"; exit 1');
    await assert.rejects(
      installOllama(async () => false),
      /conda could not install Ollama \(no such package\)/,
    );
    assert.match(readFileSync(join(bin, "conda.args"), "utf8"), /conda-forge ollama=[\d.]+=cpu\*/);
    assert.equal(release.requests, 0);

    addProgram("nvidia-smi", "echo 'GPU 0: A card'");
    await installOllama(yes);
    assert.match(readFileSync(join(bin, "conda.args"), "utf8"), /=cuda\*/);
    assert.ok(findOllama().ours);
  },
);
