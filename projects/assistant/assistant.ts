// The assistant: a model, its tools, an engine to run them, and a store for what was said.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { calc } from "../../lib/calc.ts";
import type { Database } from "../../lib/kit/memory/index.ts";
import { stopTracing } from "../../lib/kit/system/no-tracing.ts";
import { fetchPage, searchWeb } from "../../lib/web.ts";
import { checkQuestion, follow, type Outcome, type Watcher } from "../agent/conversation.ts";
import type { Engine, Parts } from "./engines/engine.ts";
import { graphEngine } from "./engines/graph.ts";
import { handEngine } from "./engines/hand.ts";
import { inTurn, sessionName } from "./sessions.ts";
import { nextStep } from "./step.ts";
import type { Store } from "./stores/store.ts";
import { searchDocuments } from "./tools/documents.ts";
import { memoryTools } from "./tools/memory.ts";
import { time } from "./tools/time.ts";

const ENGINES = { graph: graphEngine, hand: handEngine } satisfies Record<string, Engine>;

export interface AssistantOptions {
  model: BaseChatModel;
  /** Holds the facts. */
  memory: Database;
  /** Holds the conversations. */
  store: Store;
  engine?: keyof typeof ENGINES;
  /** Gets remarks that are no part of an answer, such as "waiting". */
  onNotice?: (text: string) => void;
}

export type Assistant = (session: string, question: string, watcher?: Watcher) => Promise<Outcome>;

export function createAssistant(options: AssistantOptions): Assistant {
  const { model, memory, store, engine = "graph" } = options;
  stopTracing();
  const tools = [time, calc, ...memoryTools(memory), searchDocuments, searchWeb, fetchPage];

  return async (session, question, watcher = {}) => {
    checkQuestion(question);
    const name = sessionName(session);
    const { signal } = watcher;
    const noticed = new Set<string>();
    function onNotice(text: string): void {
      if (!noticed.has(text)) options.onNotice?.(text);
      noticed.add(text);
    }

    const step: Parts["step"] = (messages, listener) =>
      nextStep({ model, tools, memory, onNotice }, messages, listener);
    const parts = { step, tools, checkpointer: store.checkpointer };
    const { onAnswer, onMessages, finish } = follow(watcher);
    await inTurn(store, name, { onNotice, signal }, () =>
      ENGINES[engine](parts, name, question, { onAnswer, onMessages, signal }),
    );
    return finish();
  };
}
