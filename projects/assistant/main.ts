// Does what the command line asks, and opens only what that needs.
import { openMemory } from "../../lib/kit/memory/index.ts";
import { checkQuestion } from "../agent/conversation.ts";
import { note, printable } from "../agent/terminal.ts";
import type { Wishes } from "./flags.ts";
import * as manage from "./manage.ts";
import { DEFAULT_SESSION, openStore, sessionName } from "./sessions.ts";
import type { Store } from "./stores/store.ts";

export async function main(wishes: Wishes): Promise<void> {
  const { job, what, paths, json } = wishes;
  const session = sessionName(wishes.session ?? DEFAULT_SESSION);
  if (job === "ask") checkQuestion(what);
  const print = ({ value, text }: manage.Listing) =>
    console.log(json ? JSON.stringify(value) : printable(text));

  if (paths.length > 0) {
    const added = await manage.addDocuments(paths);
    if (!job) return print(added);
    note(added.text);
  }
  if (job === "list" && what === "documents") return print(await manage.documents());
  if (job === "delete-document") return print(await manage.removeDocument(what));

  const memory = openMemory();
  let store: Store | undefined;
  try {
    if (job === "list" && what === "facts") return print(manage.facts(memory));
    if (job === "delete-fact") return print(manage.removeFact(memory, what));
    store = await openStore(memory);
    if (job === "list") return print(await manage.sessions(store));
    if (job === "history") return print(await manage.history(store, session));
    if (job === "delete-session") return print(await manage.removeSession(store, what));
    const { talk } = await import("./talk.ts");
    await talk(wishes, session, memory, store);
  } finally {
    await store?.close();
    memory.close();
  }
}
