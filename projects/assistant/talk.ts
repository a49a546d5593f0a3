// A chat or one question: the only jobs that need the model and the engines.
import type { Database } from "../../lib/kit/memory/index.ts";
import { createModel } from "../../lib/model.ts";
import { note } from "../agent/terminal.ts";
import { createAssistant } from "./assistant.ts";
import { answerAloud, chat, showBriefly } from "./chat.ts";
import type { Wishes } from "./flags.ts";
import type { Store } from "./stores/store.ts";

export async function talk(
  wishes: Wishes,
  session: string,
  memory: Database,
  store: Store,
): Promise<void> {
  const { job, what: question, engine, json } = wishes;
  const model = await createModel();
  const assistant = createAssistant({ model, memory, store, engine, onNotice: note });
  if (!job) return chat({ assistant, memory, store, model: model.model, session });
  if (!json) return answerAloud(assistant, session, question);
  const outcome = await assistant(session, question, { onStep: showBriefly });
  console.log(JSON.stringify({ ...outcome, model: model.model }));
}
