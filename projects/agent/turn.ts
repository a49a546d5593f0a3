// A conversation, read as turns: a question, the tool calls that it led to, and the answer.
import { AIMessage, HumanMessage, ToolMessage, type BaseMessage } from "@langchain/core/messages";
import type { Findings } from "../../lib/kit/chat/tool-traits.ts";

export interface Call {
  name: string;
  args: Record<string, unknown>;
  /** Code added this call to the model's plan. */
  byRule?: boolean;
}

/** A step of a plan that needs no tool: an answer, or a part of the request that is declined. */
export interface Remark {
  name: string;
  text: string;
}

export type PlannedStep = Call | Remark;

export const isCall = (step: PlannedStep): step is Call => "args" in step;

export interface ToolStep extends Call {
  result: string;
  failed: boolean;
  /** The result as data, if the tool gives it. */
  findings?: Findings;
  /** What was left of the plan when this call was made. */
  later?: PlannedStep[];
  /** The next tool in that plan, or "answer". A call that was made with no plan has none. */
  then?: string;
  /** What the model reads in place of the usual report of the result. */
  report?: string;
}

/** @deprecated Use ToolStep. */
export type Step = ToolStep;

export interface Turn {
  question: string;
  steps: ToolStep[];
  answer?: string;
}

/** What a message with a tool call carries in `additional_kwargs`. */
type PlanNotes = Pick<ToolStep, "later" | "then" | "byRule">;

/** A call as a message for ToolNode. The rest of the plan travels with it, and so is in the state. */
export function callMessage(call: Call, then?: string, later?: PlannedStep[]): AIMessage {
  const { name, args, byRule } = call;
  // Not randomUUID, which a page on a plain http address does not have.
  const id = `call_${crypto.getRandomValues(new Uint32Array(3)).join("")}`;
  const tool_calls = [{ id, name, args, type: "tool_call" as const }];
  const notes = Object.entries({ then, later, byRule }).filter(([, value]) => value);
  return new AIMessage({ content: "", tool_calls, additional_kwargs: Object.fromEntries(notes) });
}

export function readTurns(messages: BaseMessage[]): Turn[] {
  const turns: Turn[] = [];
  let caller: AIMessage | undefined;
  for (const message of messages) {
    const turn = turns.at(-1);
    if (HumanMessage.isInstance(message)) turns.push({ question: message.text, steps: [] });
    else if (turn && AIMessage.isInstance(message)) {
      caller = message;
      if (!message.tool_calls?.length) turn.answer = message.text;
    } else if (turn && caller && ToolMessage.isInstance(message)) {
      const call = caller.tool_calls?.find(({ id }) => id === message.tool_call_id);
      if (call) turn.steps.push(toolStep(call, message, caller.additional_kwargs as PlanNotes));
    }
  }
  return turns;
}

function toolStep({ name, args }: Call, message: ToolMessage, notes: PlanNotes): ToolStep {
  const { then, later, byRule } = notes;
  const failed = message.status === "error";
  const result = failed ? plainError(message.text) : message.text;
  const findings = Array.isArray(message.artifact?.found) ? message.artifact : undefined;
  return { name, args, result, failed, findings, then, later, byRule };
}

/** ToolNode wraps an error in words that are meant for a model. */
function plainError(text: string): string {
  return text.replace(/^Error: /, "").replace(/\s*Please fix your mistakes\.$/, "");
}

export const foundNothing = ({ findings }: ToolStep): boolean => findings?.found.length === 0;

export function isSameCall(a: Call, b: Call): boolean {
  const spell = ({ name, args }: Call) => JSON.stringify([name, Object.entries(args).sort()]);
  return spell(a) === spell(b);
}
