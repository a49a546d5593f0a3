// What an agent must look like to be scored.
import { HumanMessage, type BaseMessage } from "@langchain/core/messages";
import { outcomeOf, type Outcome } from "../agent/conversation.ts";
import { readTurns } from "../agent/turn.ts";

export interface Question {
  question: string;
  files: string[];
  signal: AbortSignal;
}

/** Starts a conversation that remembers nothing, and gives the function that asks in it. */
export type Contestant = () => (question: Question) => Promise<Outcome>;

export interface MessageGraph {
  invoke(
    input: { messages: BaseMessage[] },
    config: { signal: AbortSignal; recursionLimit: number },
  ): Promise<{ messages: BaseMessage[] }>;
}

/** The model and the tools take turns, so this is room for four rounds of tools and an answer. */
const STEP_LIMIT = 10;

/** Makes a contestant of any graph whose state is a list of messages. */
export function fromGraph(graph: MessageGraph, recursionLimit = STEP_LIMIT): Contestant {
  return () => {
    let messages: BaseMessage[] = [];
    return async ({ question, signal }) => {
      const input = { messages: [...messages, new HumanMessage(question)] };
      ({ messages } = await graph.invoke(input, { signal, recursionLimit }));
      return outcomeOf(readTurns(messages).at(-1) ?? { question, steps: [] });
    };
  };
}
