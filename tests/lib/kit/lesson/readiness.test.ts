import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { checkReadiness } from "../../../../lib/kit/lesson/readiness.ts";
import { pretendOllama } from "../services/pretend-ollama.ts";

const folder = mkdtempSync(join(tmpdir(), "readiness-"));
const ollama = await pretendOllama();
const gone = await pretendOllama();
gone.close();
after(() => {
  ollama.close();
  rmSync(folder, { recursive: true });
});

async function readinessWith(env) {
  Object.assign(process.env, {
    OLLAMA_HOST: ollama.url,
    CHAT_MODEL: "pretend:1b",
    CHROMA_URL: gone.url,
    WORKBOOK_CACHE: join(folder, "cache"),
    WORKSPACE_DIR: join(folder, "workspace"),
    WORKBOOK_REPLIES: "",
    ...env,
  });
  const rows = await checkReadiness();
  return Object.fromEntries(rows.map((row) => [row.part, `${row.status}: ${row.detail}`]));
}

test("each part is judged on its own, and one that is missing names its fix", async () => {
  const found = await readinessWith({});
  assert.equal(found["Chat model"], "ready: pretend:1b is in Ollama.");
  assert.match(found.Chroma, /^not ready: .*CHROMA_URL/);
  assert.match(found["Text model"], /^not ready: .*npm run setup/);
  assert.match(found["Picture model"], /^not ready: .*npm run setup/);
  assert.match(found.Workspace, /^ready/);
  assert.deepEqual(readdirSync(join(folder, "workspace")), []);
});

test("without Ollama the chat model is recorded, and the row says why", async () => {
  const found = await readinessWith({ OLLAMA_HOST: gone.url });
  assert.match(found["Chat model"], /^recorded: Replaying what .* Ollama does not answer/);
});

test("a workspace that cannot be made is not ready", async () => {
  writeFileSync(join(folder, "file"), "");
  const found = await readinessWith({ WORKSPACE_DIR: join(folder, "file") });
  assert.match(found.Workspace, /^not ready: .*WORKSPACE_DIR/);
});
