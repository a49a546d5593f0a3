// Lesson 13's graph on a SQLite file, with one thread for each file that is being drafted.
import { Command } from "@langchain/langgraph";
import type { z } from "zod";
import { buildDrafter, rewriteWith } from "../../lib/drafter.ts";
import type { Decision, Draft, Rewrite } from "../../lib/drafter.ts";
import { messageOf } from "../../lib/kit/system/errors.ts";
import { openMemory, SqliteSaver } from "../../lib/kit/memory/index.ts";

export interface Drafts {
  list(): Promise<{ file: string; request: string }[]>;
  /** The draft that is waiting, once any step that a kill broke off has been finished. */
  find(file: string): Promise<Draft | undefined>;
  start(file: string, request: string): Promise<Draft>;
  decide(file: string, decision: z.infer<typeof Decision>): Promise<Draft>;
}

/** The model is loaded for its first rewrite, so that approving needs no Ollama. */
const rewriteLive: Rewrite = async (text, request) => {
  console.error("Writing…");
  const { createChatModel } = await import("../agent/chat-model.ts");
  // Room for the whole text again and an addition, but not for minutes of rambling.
  const maxTokens = Math.min(2048, 512 + Math.ceil(text.length / 2));
  return rewriteWith(await createChatModel({ maxTokens }))(text, request);
};

export function openDrafts(rewrite: Rewrite = rewriteLive): Drafts {
  const saver = new SqliteSaver(openMemory("drafts"));
  const graph = buildDrafter(rewrite, saver);
  const thread = (file: string) => ({
    configurable: { thread_id: file },
    durability: "sync" as const,
  });
  type Input = Parameters<typeof graph.invoke>[0];

  async function run(file: string, input: Input): Promise<Draft> {
    let state: Draft;
    try {
      state = await graph.invoke(input, thread(file));
    } catch (error) {
      return recover(file, error);
    }
    if (state.outcome !== "waiting") await saver.deleteThread(file);
    return state;
  }

  /** A step that failed would be tried again for ever. Go back to the last draft, if there is one. */
  async function recover(file: string, error: unknown): Promise<Draft> {
    const { original, draft }: Partial<Draft> = (await graph.getState(thread(file))).values;
    if (draft === original) {
      await saver.deleteThread(file);
      throw error;
    }
    await graph.updateState(thread(file), { warning: messageOf(error) }, "write");
    return graph.invoke(null, thread(file));
  }

  return {
    async list() {
      const states = await Promise.all(saver.threads().map((id) => graph.getState(thread(id))));
      return states
        .filter(({ next, values }) => next.length > 0 && values.file)
        .map(({ values: { file, request } }) => ({ file, request }));
    },
    async find(file) {
      const { next, tasks, values } = await graph.getState(thread(file));
      if (tasks.some(({ interrupts }) => interrupts.length > 0)) return values;
      return next.length > 0 ? run(file, null) : undefined;
    },
    start: (file, request) => run(file, { file, request }),
    decide: (file, resume) => run(file, new Command({ resume })),
  };
}
