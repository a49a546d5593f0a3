// What one step of the agent works with.
import { choicesFor } from "./actions.ts";
import type { Listener, ModelOptions } from "./ask-model.ts";
import * as honesty from "./honesty.ts";
import type { Turn } from "./turn.ts";

/** What the model may do next, which words may not be shown, and what becomes of its answer. */
export const RULES = {
  choicesFor,
  claimsFalsely: honesty.claimsFalsely,
  checkedAnswer: honesty.checkedAnswer,
};

export interface AgentOptions extends ModelOptions {
  /** For an agent whose tools need other guards than these. */
  rules?: typeof RULES;
}

export interface Context {
  options: AgentOptions;
  rules: typeof RULES;
  turns: Turn[];
  turn: Turn;
  listener: Listener;
}
