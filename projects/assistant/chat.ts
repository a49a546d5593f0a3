// The assistant in a terminal: answers on stdout, tool calls and remarks on stderr.
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import type { Database } from "../../lib/kit/memory/index.ts";
import { truncate } from "../../lib/kit/system/truncate.ts";
import { settings } from "../../lib/kit/system/settings.ts";
import { answerAloud, eachLine, note, printable, showStep, type Ask } from "../agent/terminal.ts";
import type { ToolStep } from "../agent/turn.ts";
import type { Assistant } from "./assistant.ts";
import * as manage from "./manage.ts";
import { sessionName, transcript } from "./sessions.ts";
import type { Store } from "./stores/store.ts";

const HELP = `/session NAME   go to another conversation, or start it
/new            start one named after the time
/history        what was said in this one
/sessions, /facts, /documents
/ingest PATH    add a file or a folder to the documents
/exit           leave. Ctrl-C stops an answer`;

/** One line for each source. Five whole passages would push the answer off the screen. */
function showBriefly(step: ToolStep): void {
  const lines = (step.findings?.sources ?? []).map(
    ({ citation, text }) => `${citation} ${truncate(text, 60)}`,
  );
  showStep(lines.length > 0 ? { ...step, result: lines.join("\n") } : step);
}

/** The assistant in one session, as part 1's terminal asks it. */
export const inSession =
  (assistant: Assistant, session: string): Ask =>
  (question, watcher) =>
    assistant(session, question, { ...watcher, onStep: showBriefly });

export interface ChatOptions {
  assistant: Assistant;
  memory: Database;
  store: Store;
  model: string;
  session: string;
}

export async function chat(options: ChatOptions): Promise<void> {
  const { assistant, memory, store, model } = options;
  let session = "";
  async function enter(name: string): Promise<void> {
    const { length } = await transcript(store, name);
    session = sessionName(name);
    const place = settings.databaseUrl ? " in Postgres" : "";
    note(`Session "${session}"${place}: ${length ? `going on from turn ${length}` : "new"}.`);
  }

  const commands: Record<string, (rest: string) => Promise<manage.Listing | void>> = {
    help: async () => note(HELP),
    session: (name) => enter(name || session),
    new: () => enter(new Date().toLocaleString("sv")),
    history: () => manage.history(store, session),
    sessions: () => manage.sessions(store),
    facts: async () => manage.facts(memory),
    documents: () => manage.documents(),
    // Dragging a file into a terminal may put quotes round it.
    ingest: (path) => manage.addDocuments([path.replace(/^(["'])(.*)\1$/, "$2")]),
  };

  note(`Chatting with ${model}. Web: ${settings.web}. /help lists the commands.`);
  await enter(options.session);
  await eachLine(async (line, signal) => {
    const [, name, rest = ""] = /^\/(\w+)(?:\s+(.*))?$/.exec(line) ?? [];
    if (!name) return answerAloud(inSession(assistant, session), line, signal);
    if (!Object.hasOwn(commands, name)) {
      throw new WorkbookError(`There is no command /${name}.`, "/help lists them.");
    }
    const listing = await commands[name](rest);
    if (listing) console.log(printable(listing.text));
  });
}
