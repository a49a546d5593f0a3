// A conversation, read as turns: a question, the tool calls that it led to, and the answer.
import { AIMessage, HumanMessage, ToolMessage, type BaseMessage } from "@langchain/core/messages";

export interface Call {
  name: string;
  args: Record<string, unknown>;
}

export interface ToolStep extends Call {
  result: string;
  failed: boolean;
  /** The tool that the model said it would need next, or "answer". Native calls do not say. */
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

export function readTurns(messages: BaseMessage[]): Turn[] {
  const turns: Turn[] = [];
  let caller: AIMessage | undefined;
  for (const message of messages) {
    const turn = turns.at(-1);
    if (HumanMessage.isInstance(message)) turns.push({ question: message.text, steps: [] });
    else if (turn && AIMessage.isInstance(message)) {
      caller = message;
      if (!message.tool_calls?.length) turn.answer = message.text;
    } else if (turn && ToolMessage.isInstance(message)) {
      const call = caller?.tool_calls?.find(({ id }) => id === message.tool_call_id);
      if (!call) continue;
      const failed = message.status === "error";
      const then = caller?.additional_kwargs.then as string | undefined;
      const result = failed ? plainError(message.text) : message.text;
      turn.steps.push({ name: call.name, args: call.args, result, failed, then });
    }
  }
  return turns;
}

/** ToolNode wraps an error in words that are meant for a model. */
function plainError(text: string): string {
  return text.replace(/^Error: /, "").replace(/\s*Please fix your mistakes\.$/, "");
}

/** The course's search tools start with "No " when nothing matches. */
export const foundNothing = ({ name, result }: ToolStep): boolean =>
  name.startsWith("search_") && result.startsWith("No ");

export function isSameCall(a: Call, b: Call): boolean {
  const spell = ({ name, args }: Call) => JSON.stringify([name, Object.entries(args).sort()]);
  return spell(a) === spell(b);
}
