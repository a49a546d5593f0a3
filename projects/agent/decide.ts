// One step of the agent: given the conversation, the next tool call or the answer.
// The model plans the whole request at once. Code then follows that plan, one call at each step.
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import type { Listener } from "./ask-model.ts";
import { RULES, type AgentOptions } from "./context.ts";
import { followPlan } from "./follow-plan.ts";
import { makePlan } from "./make-plan.ts";
import { callMessage, readTurns, type Turn } from "./turn.ts";

export { callMessage, type AgentOptions, type Listener };

export const decide = (
  options: AgentOptions,
  messages: BaseMessage[],
  listener?: Listener,
): Promise<AIMessage> => decideTurn(options, readTurns(messages), listener);

export async function decideTurn(
  options: AgentOptions,
  turns: Turn[],
  listener: Listener = {},
): Promise<AIMessage> {
  const turn = turns.at(-1);
  if (!turn) throw new WorkbookError("The agent got no question.", "Pass it a user message.");
  const context = { options, rules: options.rules ?? RULES, turns, turn, listener };
  return turn.steps.length === 0 ? makePlan(context) : followPlan(context);
}
