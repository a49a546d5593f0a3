// Putting questions to an agent, one after another.
import { HumanMessage, type BaseMessage } from "@langchain/core/messages";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import type { Agent } from "./agent.ts";
import { readTurns, type ToolStep, type Turn } from "./turn.ts";

export interface Outcome {
  answer: string;
  toolCalls: { name: string; args: Record<string, unknown>; result: string; byRule?: true }[];
}

export function outcomeOf({ steps, answer = "" }: Turn): Outcome {
  const toolCalls = steps.map(({ name, args, result, byRule }) => {
    return byRule ? { name, args, result, byRule } : { name, args, result };
  });
  return { answer, toolCalls };
}

export interface Watcher {
  /** A tool call has finished. */
  onStep?: (step: ToolStep) => void;
  /** The next piece of the answer. */
  onText?: (text: string) => void;
  signal?: AbortSignal;
}

export const MAX_QUESTION_CHARACTERS = 4000;
/** Far more than fits a context window. Older messages could never be read again. */
const KEPT_MESSAGES = 400;

export function checkQuestion(question: string): void {
  if (!question.trim()) throw new WorkbookError("The question is empty.", "Type one.");
  if (question.length > MAX_QUESTION_CHARACTERS) {
    throw new WorkbookError(
      `The question has ${question.length} characters; the limit is ${MAX_QUESTION_CHARACTERS}.`,
      "Ask a shorter one.",
    );
  }
}

/** Returns a function that asks the agent, and remembers what was said for the next question. */
export function startConversation(
  agent: Agent,
): (question: string, watcher?: Watcher) => Promise<Outcome> {
  let history: BaseMessage[] = [];

  return async (question, watcher = {}) => {
    checkQuestion(question);
    const earlier = history.length > KEPT_MESSAGES ? history.slice(-KEPT_MESSAGES / 2) : history;
    const stream = await agent.stream(
      { messages: [...earlier, new HumanMessage(question)] },
      { streamMode: ["values", "custom"], signal: watcher.signal },
    );

    const { onAnswer, onMessages, finish } = follow(watcher);
    for await (const [mode, value] of stream) {
      if (mode === "custom") onAnswer(value as string);
      else {
        onMessages(value.messages);
        // Kept as soon as a tool has run: if the model then fails, the deed is still on record.
        const { steps, answer } = readTurns(value.messages).at(-1)!;
        if (steps.length > 0 || answer !== undefined) history = value.messages;
      }
    }
    return finish();
  };
}

/** Follows one turn as it grows, and tells the watcher only what is new. */
export function follow({ onStep, onText }: Watcher) {
  let shown = "";
  let turn: Turn = { question: "", steps: [] };

  function onAnswer(soFar: string): void {
    if (shown.startsWith(soFar)) return;
    // If the check replaced an answer that had begun to show, the true one gets its own line.
    onText?.(soFar.startsWith(shown) ? soFar.slice(shown.length) : `…\n${soFar}`);
    shown = soFar;
  }

  function onMessages(messages: BaseMessage[]): void {
    const reported = turn.steps.length;
    turn = readTurns(messages).at(-1)!;
    for (const step of turn.steps.slice(reported)) onStep?.(step);
  }

  function finish(): Outcome {
    const outcome = outcomeOf(turn);
    onAnswer(outcome.answer);
    return outcome;
  }

  return { onAnswer, onMessages, finish };
}
