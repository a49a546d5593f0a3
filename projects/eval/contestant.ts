// What an agent must look like to be scored.
import { HumanMessage, type BaseMessage } from "@langchain/core/messages";
import type { StructuredToolInterface } from "@langchain/core/tools";
import { outcomeOf, type Outcome } from "../agent/conversation.ts";
import { readTurns } from "../agent/turn.ts";
import { CannotScoreError } from "./model-watch.ts";

export interface Question {
  question: string;
  files: string[];
  signal: AbortSignal;
}

/**
 * Starts a conversation that remembers nothing, and gives the function that asks in it.
 * Where a case brings `tools`, the agent has those and no others.
 */
export type Contestant = (
  tools?: StructuredToolInterface[],
) => (question: Question) => Promise<Outcome>;

/** For an agent whose tools cannot be changed. Scored on BFCL, it would only ever be wrong. */
export function refuseTools(tools?: StructuredToolInterface[]): void {
  if (!tools) return;
  throw new CannotScoreError(
    "These cases bring their own tools, and this agent cannot take them.",
    "Use finished, plain, or a file that exports a function: its second argument holds `tools`.",
  );
}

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
  return (tools) => {
    refuseTools(tools);
    let messages: BaseMessage[] = [];
    return async ({ question, signal }) => {
      const input = { messages: [...messages, new HumanMessage(question)] };
      ({ messages } = await graph.invoke(input, { signal, recursionLimit }));
      return outcomeOf(readTurns(messages).at(-1) ?? { question, steps: [] });
    };
  };
}
