import assert from "node:assert/strict";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { join, win32 } from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import fc from "fast-check";
import { writeText } from "../../lib/files.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { safeParts } from "../../lib/kit/system/file-name.ts";
import { saveFile } from "../../lib/kit/system/save-file.ts";

let sandbox: string, files: string, outside: string;

beforeEach(() => {
  sandbox = fs.mkdtempSync(join(tmpdir(), "write-text-"));
  process.env.WORKSPACE_DIR = join(sandbox, "workspace");
  files = join(sandbox, "workspace", "files");
  outside = join(sandbox, "outside");
  fs.mkdirSync(files, { recursive: true });
  fs.mkdirSync(outside);
  fs.writeFileSync(join(outside, "precious.txt"), "precious");
});

afterEach(() => {
  assert.deepEqual(fs.readdirSync(sandbox).sort(), ["outside", "workspace"]);
  assert.deepEqual(fs.readdirSync(join(sandbox, "workspace")), ["files"]);
  assert.deepEqual(fs.readdirSync(outside), ["precious.txt"]);
  assert.equal(fs.readFileSync(join(outside, "precious.txt"), "utf8"), "precious");
  fs.rmSync(sandbox, { recursive: true });
});

const save = (filename: string, text = "new") => writeText.invoke({ filename, text });
const read = (name: string) => fs.readFileSync(join(files, name), "utf8");
const needsSymlinks = { skip: process.platform === "win32" && "links to files need privileges" };

test("saves the exact text, and names the file without the machine's path", async () => {
  fs.rmSync(join(sandbox, "workspace"), { recursive: true });
  assert.equal(await save("trip/café 日記.md", "é\r\n🙂"), "Saved trip/café 日記.md.");
  assert.equal(read("trip/café 日記.md"), "é\r\n🙂");
  assert.equal(await save(" ./workspace/files/a.txt "), "Saved a.txt.");
  assert.deepEqual(fs.readdirSync(files).sort(), ["a.txt", "trip"]);
});

test("keeps an earlier file, and a repeated call makes no further copy", async () => {
  await save("a.txt", "one");
  assert.equal(await save("a.txt", "two"), "Saved as a-2.txt, because a.txt exists.");
  assert.equal(await save("a.txt", "two"), "Saved as a-2.txt, because a.txt exists.");
  assert.equal(await save("a.txt", "one"), "Saved a.txt.");
  assert.deepEqual(fs.readdirSync(files).sort().map(read), ["two", "one"]);
});

async function checkConcurrentSaves() {
  const texts = Array.from({ length: 20 }, (_, i) => `text ${i}`);
  const saved = await Promise.all(texts.map((text) => saveFile("new/a.txt", text)));
  assert.deepEqual(
    saved.map(({ name }) => read(name)),
    texts,
  );
  assert.equal(fs.readdirSync(join(files, "new")).length, texts.length);
}

test("concurrent calls each get a file of their own", checkConcurrentSaves);

test("the same holds on a drive without hard links", async (t) => {
  const link = t.mock.method(fs.promises, "link", async () => {
    throw Object.assign(new Error("no links"), { code: "EPERM" });
  });
  syncBuiltinESMExports();
  await checkConcurrentSaves().finally(() => {
    link.mock.restore();
    syncBuiltinESMExports();
  });
});

test("refuses names that leave the folder, or that some system reads specially", async () => {
  const cases: [RegExp, string[]][] = [
    [/outside/, ["../a", "a/../../b", "..\\a", "..", join(outside, "a"), "C:a", "\\a", "~/a"]],
    [/character/, ["a\\b", "notes.txt:stream", "a?", "a\0b", "a\nb", "a\u202etxt.exe"]],
    [/device/, ["NUL", "con.txt", "a/COM1.tar.gz", "aux .md"]],
    [/dot or a space/, [".env", ".git/config", "a.", "a /b", "."]],
    [/empty/, ["", "  ", "a/", "a//b"]],
    [/longer/, ["é".repeat(101)]],
    [/folders/, ["a/b/c/d/e/f"]],
  ];
  for (const [message, names] of cases) {
    for (const name of names) await assert.rejects(save(name), message, name);
  }
  assert.deepEqual(fs.readdirSync(files), []);
});

test("does not write through a link to a file, even a dangling one", needsSymlinks, async () => {
  fs.symlinkSync(join(outside, "precious.txt"), join(files, "a.txt"));
  fs.symlinkSync(join(outside, "missing.txt"), join(files, "a-2.txt"));
  assert.match(await save("a.txt", "precious"), /^Saved as a-3\.txt/);
});

test("does not write through a hard link", async () => {
  fs.linkSync(join(outside, "precious.txt"), join(files, "a.txt"));
  assert.match(await save("a.txt"), /^Saved as a-2\.txt/);
});

test("does not enter a linked folder, not even files itself", async () => {
  fs.symlinkSync(outside, join(files, "door"), "junction");
  await assert.rejects(save("door/deeper/a.txt"), /door is a link or a file/);
  fs.rmSync(files, { recursive: true });
  fs.symlinkSync(outside, files, "junction");
  await assert.rejects(save("a.txt"), /files is a link or a file/);
});

test("the size limit counts bytes", async () => {
  assert.equal(await save("a.txt", "é".repeat(500_000)), "Saved a.txt.");
  await assert.rejects(save("b.txt", "é".repeat(500_001)), /over 1 MB/);
});

test("a failure of the system is reported without a path", async () => {
  process.env.WORKSPACE_DIR = join(outside, "precious.txt");
  await assert.rejects(save("a.txt"), ({ message }) => {
    return /system refused \(E[A-Z]+\)/.test(message) && !message.includes(sandbox);
  });
});

const pieces = ["a", "b", "é", ".", "..", "/", "/", "\\", " ", ":", "C:", "~", "nul", ".txt"];
const anyName = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 5 });

test("an accepted name stays inside the folder by Windows's rules too", () => {
  const accepted = fc.sample(anyName, { seed: 2, numRuns: 3000 }).flatMap((name) => {
    try {
      return [safeParts(name)];
    } catch {
      return [];
    }
  });
  assert.ok(accepted.length > 100);
  for (const parts of accepted) {
    assert.equal(win32.resolve("D:\\files", ...parts), ["D:\\files", ...parts].join("\\"));
  }
});

test("whatever the names, every text that was saved is still there at the end", async () => {
  const saved = new Map<string, string>();
  const property = fc.asyncProperty(anyName, fc.string(), async (filename, text) => {
    // One folder down, so that even a broken guard could not reach past the sandbox.
    await saveFile(`deep/${filename}`, text).then(
      ({ name }) => {
        assert.equal(saved.get(name) ?? text, text);
        saved.set(name, text);
      },
      (error) => assert.ok(error instanceof WorkbookError),
    );
  });
  await fc.assert(property, { seed: 2, numRuns: 300 });
  assert.ok(saved.size > 20);
  for (const [name, text] of saved) assert.equal(read(name), text);
});
