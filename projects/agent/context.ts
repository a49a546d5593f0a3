// What one step of the agent works with.
import { choicesFor } from "./actions.ts";
import type { Listener, ModelOptions } from "./ask-model.ts";
import type { Inference } from "./citing.ts";
import * as honesty from "./honesty.ts";
import type { PlannedStep, Turn } from "./turn.ts";

/** What the model may do next, which words may not be shown, and what becomes of its answer. */
export const RULES = {
  choicesFor,
  claimsFalsely: honesty.claimsFalsely,
  checkedAnswer: honesty.checkedAnswer,
};

export interface AgentOptions extends ModelOptions {
  /** For an agent whose tools need other guards than these. */
  rules?: typeof RULES;
  /** Changes a plan before it runs. A call that it adds should have `byRule`. */
  revisePlan?: (steps: PlannedStep[]) => Promise<PlannedStep[]>;
  /** Judges answers from sources. Without it, their words are compared. */
  infer?: Inference;
}

export interface Context {
  options: AgentOptions;
  rules: typeof RULES;
  turns: Turn[];
  turn: Turn;
  listener: Listener;
}
