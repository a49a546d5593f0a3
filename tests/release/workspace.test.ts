// A workspace that release 0.1.0 wrote. Formats with a fixture beside their own tests are left out:
// site/docs/code.md lists them all.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { connectChroma } from "../../lib/kit/vectors/collections.ts";
import { listDocuments, nearestPassages } from "../../lib/kit/documents/store.ts";
import { ensureChroma } from "../../lib/kit/services/index.ts";
import { DEFAULT_EMBED_MODEL } from "../../lib/kit/system/settings.ts";
import { workspaceId } from "../../lib/kit/system/workspace-id.ts";
import { openDrafts } from "../../projects/draft/drafts.ts";

const fixtures = join(import.meta.dirname, "fixtures");
const workspace = mkdtempSync(join(tmpdir(), "released-"));
cpSync(join(fixtures, "workspace-0.1.0"), workspace, { recursive: true });
after(() => rmSync(workspace, { recursive: true, force: true }));

Object.assign(process.env, {
  CHROMA_URL: await ensureChroma(),
  WORKSPACE_DIR: workspace,
  EMBED_MODEL: DEFAULT_EMBED_MODEL,
});

test("its id is read", async () => {
  assert.equal(await workspaceId(), "25676791-13c0-4eb3-8ed7-c1e10cfc29be");
});

// The names of the graph's nodes and of its state's keys are part of what is stored.
test("a draft that was left waiting can be approved", async () => {
  const drafts = openDrafts(() => assert.fail("Approving needs no model."));
  assert.deepEqual(await drafts.list(), [{ file: "club.txt", request: "Make it Thursdays" }]);
  assert.equal((await drafts.decide("club.txt", { type: "approve" })).outcome, "saved");
  const saved = readFileSync(join(workspace, "files", "club.txt"), "utf8");
  assert.equal(saved, "We meet on Thursdays.\n");
});

// Unlike the other indexes, this one cannot be made again: its files may be gone.
test("its documents are found under the names that their collections were given", async (t) => {
  const stored = JSON.parse(readFileSync(join(fixtures, "documents-0.1.0.json"), "utf8"));
  const chroma = await connectChroma();
  for (const { name, metadata, records } of [stored.documents, stored.passages]) {
    const options = { configuration: { hnsw: { space: "cosine" } }, embeddingFunction: null };
    await (await chroma.getOrCreateCollection({ name, metadata, ...options })).upsert(records);
    t.after(() => chroma.deleteCollection({ name }));
  }
  assert.deepEqual(await listDocuments(), [{ id: "lease.txt", pages: 2, passages: 2 }]);
  const [{ id, page, text }] = await nearestPassages(stored.passages.records.embeddings[1], 1);
  assert.deepEqual([id, page, text], ["lease.txt", 2, "The rent is due on the 5th."]);
});
