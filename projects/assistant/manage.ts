// Listing, deleting and ingesting, for the command's flags and the chat's slash commands alike.
// Each gives a value for --json and the same as text. None needs the chat model.
import { deleteDocument, ingest, type IngestReport } from "../../lib/documents.ts";
import { messageOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import { deleteFact, listFacts, type Database } from "../../lib/kit/memory/index.ts";
import { formatBytes, statusLine } from "../../lib/kit/system/meter.ts";
import { userPath } from "../../lib/kit/system/settings.ts";
import {
  ENTAILMENT_BYTES,
  entailmentIsReady,
  prepareEntailment,
} from "../../lib/kit/vectors/cross-encoder/entailment.ts";
import { note } from "../agent/terminal.ts";
import { deleteSession, listSessions, transcript } from "./sessions.ts";
import type { Store } from "./stores/store.ts";
import { listDocuments } from "./tools/documents.ts";
import { quote } from "./tools/memory.ts";

export interface Listing<Value = unknown> {
  value: Value;
  text: string;
}

const count = (number: number, noun: string): string =>
  `${number} ${noun}${number === 1 ? "" : "s"}`;

const listing = <Item>(value: Item[], none: string, line: (item: Item) => string): Listing => ({
  value,
  text: value.map(line).join("\n") || none,
});

export async function sessions(store: Store): Promise<Listing> {
  return listing(await listSessions(store), "There are no sessions.", (session) => {
    const when = new Date(session.updated).toLocaleString("sv").slice(0, 16); // 2031-05-02 14:30
    return `${when}  ${session.name} (${count(session.turns, "turn")})`;
  });
}

export const facts = (memory: Database): Listing =>
  listing(listFacts(memory), "There are no facts.", ({ id, text }) => `${id}  ${text}`);

export async function documents(): Promise<Listing> {
  return listing(await listDocuments(), "There are no documents.", ({ id, pages, passages }) => {
    return `${id} (${pages ? `${count(pages, "page")}, ` : ""}${count(passages, "passage")})`;
  });
}

export async function history(store: Store, session: string): Promise<Listing> {
  const turns = (await transcript(store, session)).map(({ question, answer = null, steps }) => {
    const toolCalls = steps.map(({ name, args, result }) => ({ name, args, result }));
    return { question, answer, toolCalls };
  });
  const none = `Nothing has been said in "${session}".`;
  return listing(turns, none, (turn) => `> ${turn.question}\n${turn.answer ?? "(no answer)"}`);
}

export async function removeSession(store: Store, name: string): Promise<Listing> {
  await deleteSession(store, name, { onNotice: note });
  return { value: { deleted: [name] }, text: `Deleted the session "${name}". Its facts stay.` };
}

export function removeFact(memory: Database, which: string): Listing {
  const isAll = which.toLowerCase() === "all";
  const gone = memory.write(() => {
    const chosen = listFacts(memory).filter(({ id }) => isAll || String(id) === which.trim());
    for (const fact of chosen) deleteFact(memory, fact);
    return chosen;
  });
  if (gone.length === 0 && !isAll) {
    throw new WorkbookError(`There is no fact ${which}.`, "Give its number from --list facts.");
  }
  const { text } = listing(gone, "There are no facts.", (fact) => `Forgot ${quote(fact)}`);
  return { value: { deleted: gone }, text };
}

export async function removeDocument(id: string): Promise<Listing> {
  if (!(await deleteDocument(id))) {
    throw new WorkbookError(`There is no document called "${id}".`, "See --list documents.");
  }
  return { value: { deleted: [id] }, text: `Took ${id} out of the index. The file is untouched.` };
}

/** The first documents bring the model that checks answers. Without it, their words are compared. */
async function prepareChecker(): Promise<void> {
  if (entailmentIsReady()) return;
  note(`Installing the model that checks answers, once: about ${formatBytes(ENTAILMENT_BYTES)}.`);
  await prepareEntailment().catch((error: unknown) => {
    note(`${messageOf(error)} Until then, an answer must be in its source's own words.`);
  });
}

/** Every file that was passed over is named on stderr. It is a failure if all were. */
export async function addDocuments(paths: string[]): Promise<Listing<IngestReport>> {
  const all: IngestReport = {
    ...{ added: [], unchanged: [], removed: [], skipped: [] },
    ...{ passages: 0, embedded: 0 },
  };
  const { show, end } = statusLine();
  const onProgress = (done: number, total: number, name: string) =>
    show(`${done} of ${total}, ${name}`);
  for (const path of paths) {
    if (!path.trim()) throw new WorkbookError("The path is empty.", "Name a file or a folder.");
    const report = await ingest(userPath(path), { onProgress }).finally(end);
    for (const key of ["added", "unchanged", "removed"] as const) all[key].push(...report[key]);
    all.skipped.push(...report.skipped);
    all.passages += report.passages;
    all.embedded += report.embedded;
    for (const { reason } of report.skipped) console.error(reason);
  }
  if (all.added.length + all.unchanged.length + all.removed.length === 0) {
    throw new WorkbookError("Nothing was indexed.", "The reasons are above.");
  }
  await prepareChecker();
  const lines = [
    ...all.added.map((id) => `Added ${id}`),
    ...all.removed.map((id) => `Removed ${id}, which is gone`),
    `${count(all.added.length, "document")} added or updated (${count(all.passages, "passage")}), ${all.unchanged.length} unchanged.`,
  ];
  return { value: all, text: lines.join("\n") };
}
