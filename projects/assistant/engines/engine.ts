// What an engine is given. All that decides an answer is in `step`, so the two cannot drift apart.
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import type { BaseCheckpointSaver } from "@langchain/langgraph";
import type { Tool } from "../../agent/actions.ts";
import type { Listener } from "../../agent/decide.ts";

export interface Parts {
  /** Given the conversation, the next tool call or the answer. */
  step(messages: BaseMessage[], listener: Listener): Promise<AIMessage>;
  tools: Tool[];
  checkpointer: BaseCheckpointSaver;
}

export interface TurnListener extends Listener {
  /** Gets the conversation each time that it grows. */
  onMessages(messages: BaseMessage[]): void;
}

/** Adds a question to a thread and runs until it is answered, storing every step on the way. */
export type Engine = (
  parts: Parts,
  thread: string,
  question: string,
  listener: TurnListener,
) => Promise<void>;

/** `step` ends a turn long before this. It is the brake for a fault in `step` itself. */
export const MAX_ROUNDS = 10;
