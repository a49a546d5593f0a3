import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { Header } from "tar";
import { unpack } from "../../../scripts/setup/ollama/release.ts";
import { tempFolder } from "./sandbox.ts";

const notWindows = { skip: process.platform === "win32" };

/** An entry is a file's name, or a link's name and its target. */
async function unpacked(t, entries: string[][]) {
  const blocks = entries.flatMap(([path, linkpath]) => {
    const kind = linkpath
      ? { type: "SymbolicLink", linkpath, size: 0 }
      : { type: "File", size: 512 };
    const header = new Header({ path, mode: 0o755, ...kind });
    header.encode();
    return linkpath ? [header.block] : [header.block, Buffer.alloc(512, path)];
  });
  const home = tempFolder(t);
  const archive = join(home, "ollama-darwin.tgz");
  writeFileSync(archive, gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)])));
  const folder = join(home, "ollama");
  const error = await unpack(archive, folder).catch((thrown) => thrown);
  return { home, folder, error };
}

// In the order in which Ollama's build packs them for macOS.
const MAC = [
  ["ollama"],
  ["libggml-base.0.0.0.dylib"],
  ["libggml-base.0.dylib", "libggml-base.0.0.0.dylib"],
  ["libggml-base.dylib", "libggml-base.0.dylib"],
  ["bin/ollama", "../ollama"],
];

test("a link to a link is unpacked, in any order", notWindows, async (t) => {
  const orders = fc.shuffledSubarray(MAC, { minLength: MAC.length });
  const property = fc.asyncProperty(orders, async (entries) => {
    const { folder, error } = await unpacked(t, entries);
    assert.ifError(error);
    const link = join(folder, "libggml-base.dylib");
    assert.equal(readlinkSync(link), "libggml-base.0.dylib");
    assert.match(readFileSync(link, "utf8"), /^libggml-base\.0\.0\.0/);
  });
  await fc.assert(property, { seed: 1, numRuns: 10, examples: [[MAC]] });
});

for (const entries of [
  [["out", ".."]],
  [["../out", "ollama"]],
  [
    ["here", "."],
    ["out", "here/.."],
  ],
  [
    ["here", "."],
    ["here/out", ".."],
  ],
]) {
  test(`${JSON.stringify(entries)} is refused`, notWindows, async (t) => {
    const { home, folder, error } = await unpacked(t, [["ollama"], ...entries]);
    assert.ok(error instanceof Error);
    assert.deepEqual(readdirSync(home).sort(), ["ollama", "ollama-darwin.tgz"]);
    assert.ok(!existsSync(join(folder, "out")));
  });
}
