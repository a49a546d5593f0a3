import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { after, beforeEach, test } from "node:test";
import { ingestFiles } from "../../../../lib/kit/documents/ingest.ts";
import { storedPath } from "../../../../lib/kit/documents/location.ts";
import { openStore, readEntries, writeEntry } from "../../../../lib/kit/documents/store.ts";
import { ensureChroma } from "../../../../lib/kit/services/index.ts";
import { root } from "../../../../lib/kit/system/settings.ts";
import { workspaceId } from "../../../../lib/kit/system/workspace-id.ts";
import { dropCollections } from "../../../../lib/kit/vectors/collections.ts";
import { fixture } from "./read.ts";

process.env.CHROMA_URL = await ensureChroma();
const sandbox = realpathSync.native(mkdtempSync(join(tmpdir(), "ingest-")));
const workspaces = new Set<string>();
let home: string;

beforeEach(async () => {
  home = mkdtempSync(join(sandbox, "home-"));
  process.env.WORKSPACE_DIR = join(home, "workspace");
  workspaces.add(await workspaceId());
});
after(async () => {
  for (const id of workspaces) await dropCollections(id);
  rmSync(sandbox, { recursive: true });
});

function save(name: string, content: string | Buffer): void {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), content);
}
const ingest = (name: string) => ingestFiles(join(home, name), (text) => (text ? [text] : []), {});
const stored = async () => (await (await openStore()).passages.get()).documents.sort();

test("only a file inside the course is stored relative to it", () => {
  assert.equal(storedPath(join(realpathSync.native(root), "data", "a.txt")), join("data", "a.txt"));
  assert.equal(storedPath(join(home, "a.txt")), join(home, "a.txt"));
});

test("paths of release 0.1.0 are mended after the course has moved", async () => {
  save("papers/rent.txt", "The rent is 900.");
  save("papers/pets.txt", "No pets.");
  await ingest("papers");
  const store = await openStore();
  for (const entry of await readEntries(store)) {
    // As the course wrote it when it lay beside the papers.
    await writeEntry(store, { ...entry, path: join("..", relative(home, entry.path)) });
  }
  save("papers/rent.txt", "The rent is 950.");
  rmSync(join(home, "papers/pets.txt"));
  const { added, removed } = await ingest("papers");
  assert.deepEqual(
    [added, removed, await stored()],
    [["rent.txt"], ["pets.txt"], ["The rent is 950."]],
  );
});

test("edits and deletions count in a folder that has moved", async () => {
  for (const name of ["bins", "rent", "pets"]) save(`old/${name}.txt`, `About ${name}.`);
  await ingest("old");
  renameSync(join(home, "old"), join(home, "new"));
  save("new/rent.txt", "The rent is 950.");
  rmSync(join(home, "new/pets.txt"));
  await ingest("new");
  assert.deepEqual(await stored(), ["About bins.", "The rent is 950."]);
});

test("a drive that is unplugged keeps its documents, and a namesake is pointed out", async () => {
  save("drive/papers/notes.txt", "Apples ripen.");
  await ingest("drive/papers");
  rmSync(join(home, "drive"), { recursive: true });
  save("papers/notes.txt", "Boats float.");
  const { skipped } = await ingest("papers");
  assert.deepEqual(await stored(), ["Apples ripen.", "Boats float."]);
  assert.match(skipped[0].reason, /earlier notes.txt is no longer at .*stays indexed/);
});

test("a stamped scan is named while OCR cannot be installed, and read once it can", async () => {
  save("scan.pdf", fixture("stamped-scan.pdf"));
  save("bins.txt", "Bins go out on Tuesday.");
  await ingest("bins.txt");
  const { WORKBOOK_CACHE = "" } = process.env;
  // Nothing can be installed under a file.
  process.env.WORKBOOK_CACHE = join(home, "bins.txt");
  const without = await ingest("scan.pdf").finally(
    () => (process.env.WORKBOOK_CACHE = WORKBOOK_CACHE),
  );
  assert.match(without.skipped[0].reason, /picture on pages 1-2.*OCR, which could not be run/);

  const { added, skipped } = await ingest("scan.pdf");
  assert.deepEqual(added, ["scan.pdf"]);
  assert.match(skipped[0].reason, /^scan.pdf was read by OCR on pages 1-2/);
  const pages = (await stored()).filter((text) => text!.includes("1A2B3C4D-0000-1111"));
  assert.equal(pages.length, 2);
  for (const text of pages)
    assert.match(text!, /The deposit is 750 pounds\.\s+It is returned within thirty days\./);
});
