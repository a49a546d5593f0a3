// A conversation. The model answers if it can, and the command router if it cannot.
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { messageOf, parse } from "../core/errors.ts";
import { Key, type Service } from "../service/service.ts";
import { readConsent } from "./consent.ts";
import type { Message, Model } from "./model.ts";
import { runRouter } from "./router.ts";
import { loadSkills } from "./skills.ts";
import { createTools } from "./tools.ts";
import { account, type Outcome, type Progress, type Reply, type Turn } from "./turn.ts";
import { isUndo, undo } from "./undo.ts";
import { consentIn } from "./wording.ts";

export const Question = z.object({
  message: z
    .string()
    .trim()
    .min(1, "Write at least one character")
    .max(2000, "Keep it to 2,000 characters, or add it as a note's body"),
  key: Key.describe("Send the same key with a retry, and no note is added twice"),
});

export interface ChatOptions {
  /** Without one, the chat is offline. */
  model?: Model;
  skillsFolder?: string;
}

export interface SendOptions {
  key?: string;
  onProgress?: (event: Progress) => void;
  signal?: AbortSignal;
}

export interface Chat {
  send(message: string, options?: SendOptions): Promise<Reply>;
}

type Handled = Outcome & Pick<Reply, "by" | "notice">;

/** Six turns. Half of them go at once, since each cut makes Ollama read the rest again. */
const MAX_HISTORY = 12;

export function createChat(service: Service, { model, skillsFolder }: ChatOptions = {}): Chat {
  const tools = createTools(service);
  const history: Message[] = [];
  let last: Handled | undefined;
  let justDeleted: string | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  async function handle(turn: Turn, previous?: Handled): Promise<Handled> {
    if (isUndo(turn.message)) return { by: "router", ...(await undo(service, turn, justDeleted)) };
    if (!previous?.resume && consentIn(turn.message) !== undefined) {
      return { answer: "No question is waiting, so nothing was changed.", by: "router" };
    }
    try {
      if (previous?.resume) {
        const consent = await readConsent(turn, model);
        if (consent === "unclear") return { ...previous, notice: "Please answer yes or no." };
        if (consent !== "other") {
          return { by: previous.by, ...(await previous.resume(consent === "yes", turn)) };
        }
      }
      if (!model) return await byRouter(turn, "Offline, so the command router answered.");
      if (history.length > MAX_HISTORY) history.splice(0, history.length - MAX_HISTORY / 2);
      // Loaded here, so that offline commands start at once.
      const { runAgent } = await import("./agent.ts");
      const skills = await loadSkills(skillsFolder);
      return { by: "model", ...(await runAgent({ model, tools, skills, history }, turn)) };
    } catch (error) {
      turn.signal?.throwIfAborted();
      const why = messageOf(error);
      if (turn.steps.length === 0) {
        return byRouter(turn, `The model failed, so the command router answered. ${why}`);
      }
      // A tool has run already. The router would start from the top, and run it again.
      const notice = `The model failed half way. This is what had been done. ${why}`;
      return { answer: account(turn), by: "model", notice };
    }
  }

  async function byRouter(turn: Turn, notice: string): Promise<Handled> {
    return { by: "router", notice, ...(await runRouter(tools, turn)) };
  }

  async function send(text: string, options: SendOptions): Promise<Reply> {
    const { onProgress: emit = () => {}, signal } = options;
    const { message, key = randomUUID() } = parse(Question, { message: text, key: options.key });
    const turn: Turn = { message, key, steps: [], emit, signal };
    signal?.throwIfAborted();
    // Any other request closes a question, so a later "yes" cannot delete anything.
    const previous = last;
    last = undefined;
    last = await handle(turn, previous);
    justDeleted = turn.steps.find((it) => it.name === "delete_note" && !it.failed)?.args.note;
    const { answer, by, notice, resume } = last;
    const toolCalls = turn.steps.map(({ name, args, result, failed }) => {
      return { name, args, result, ...(failed && { failed }) };
    });
    return { answer, toolCalls, by, ...(notice && { notice }), confirm: Boolean(resume) };
  }

  return {
    send(message, options = {}) {
      const reply = queue.then(() => send(message, options));
      queue = reply.catch(() => {});
      return reply;
    },
  };
}
