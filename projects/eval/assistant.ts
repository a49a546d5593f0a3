// The assistant and its document search, in the shape that `npm run eval` scores.
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findPassages, ingest, listDocuments } from "../../lib/documents.ts";
import { openDatabase } from "../../lib/kit/memory/database.ts";
import { shortHash } from "../../lib/kit/system/hash.ts";
import { settings, withSettings } from "../../lib/kit/system/settings.ts";
import { createChatModel } from "../agent/chat-model.ts";
import { createAssistant } from "../assistant/assistant.ts";
import { sqliteStore } from "../assistant/stores/sqlite.ts";
import { refuseTools, type Contestant } from "./contestant.ts";

/** Runs `work` in a workspace that holds these files and none of the learner's own. */
async function withDocuments<T>(files: string[], work: () => Promise<T>): Promise<T> {
  const hashes = await Promise.all(files.map(async (file) => shortHash(await readFile(file))));
  const WORKSPACE_DIR = join(
    settings.workspaceDir,
    "eval",
    `documents-${shortHash(hashes.join())}`,
  );
  return withSettings({ WORKSPACE_DIR }, async () => {
    if (files.length > 0 && (await listDocuments()).length < files.length) {
      for (const file of files) await ingest(file);
    }
    return work();
  });
}

/** Each case starts with no facts. "/new" among its questions starts another session, as in a chat. */
export async function assistant(): Promise<Contestant> {
  const model = await createChatModel();
  const folder = mkdtempSync(join(tmpdir(), "workbook-eval-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return (tools) => {
    refuseTools(tools);
    const file = join(mkdtempSync(join(folder, "case-")), "memory.sqlite");
    let session = 1;
    return async ({ question, files, signal }) => {
      if (question === "/new") return { answer: `Session ${++session}`, toolCalls: [] };
      const memory = openDatabase(file);
      const ask = createAssistant({ model, memory, store: sqliteStore(memory) });
      return withDocuments(files, () => ask(`${session}`, question, { signal })).finally(() =>
        memory.close(),
      );
    };
  };
}

/** Answers with the best passages, so a case passes if the search found its answer. */
export function passages(limit: number): Contestant {
  return (tools) => {
    refuseTools(tools);
    return async ({ question, files }) => {
      const found = await withDocuments(files, () => findPassages(question, limit));
      return { answer: found.map(({ text }) => text).join("\n\n"), toolCalls: [] };
    };
  };
}
