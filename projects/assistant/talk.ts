// A chat or one question: the only jobs that need the model and the engines.
import type { Database } from "../../lib/kit/memory/index.ts";
import { warmUp } from "../agent/ask-model.ts";
import { createChatModel } from "../agent/chat-model.ts";
import { answerAloud, note } from "../agent/terminal.ts";
import { agentOptions, createAssistant } from "./assistant.ts";
import { chat, inSession } from "./chat.ts";
import type { Wishes } from "./flags.ts";
import type { Store } from "./stores/store.ts";

export async function talk(
  wishes: Wishes,
  session: string,
  memory: Database,
  store: Store,
): Promise<void> {
  const { job, what: question, engine, json } = wishes;
  const model = await createChatModel();
  const assistant = createAssistant({ model, memory, store, engine, onNotice: note });
  if (!job) {
    const leaving = new AbortController();
    // While the user types. If it fails, so will the first question, which then says why.
    if (process.stdin.isTTY)
      warmUp(agentOptions(memory, { model }), leaving.signal).catch(() => {});
    return chat({ assistant, memory, store, model: model.model, session }).finally(() =>
      leaving.abort(),
    );
  }
  const ask = inSession(assistant, session);
  if (!json) return answerAloud(ask, question);
  console.log(JSON.stringify({ ...(await ask(question)), model: model.model }));
}
