// What the model reads. The system prompt never changes and a conversation only grows at its end,
// so Ollama reads each token once and takes the rest from its cache.
import {
  AIMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
  type BaseMessage,
} from "@langchain/core/messages";
import { NO_TOOL, type Tool, argumentsOf } from "./actions.ts";
import type { Example } from "./examples.ts";
import type { ToolStep, Turn } from "./turn.ts";

export const PERSONA = "You are a helpful assistant.";
const MAX_RESULT_CHARACTERS = 1200;

export function actionPrompt(persona: string, tools: Tool[], examples: Example[]): SystemMessage {
  const known = ["answer", ...NO_TOOL, ...tools.map(({ name }) => name)];
  const shown = examples
    .filter(({ use, then = "answer" }) => known.includes(use) && known.includes(then))
    .map(({ question, then = "answer", ...action }) => {
      const reply = action.answer === undefined ? { ...action, then } : action;
      return `User: ${question}\n${JSON.stringify(reply)}`;
    });
  const lines = [
    `${persona} Reply in JSON. Choose what to use:`,
    "small_talk: Greetings, thanks and chat.",
    "general_knowledge: Facts, definitions, advice and anything else that you know yourself.",
    ...tools.map(describeTool),
    '"then" is "answer", unless the user also asked for a second tool.',
  ];
  return new SystemMessage(`${lines.join("\n")}\n\nExamples:\n${shown.join("\n")}`);
}

function describeTool(tool: Tool): string {
  const names = Object.entries(argumentsOf(tool).properties ?? {}).map(([name, { description }]) =>
    description ? `${name}: ${description}` : name,
  );
  return `${tool.name}: ${tool.description} (${names.join("; ")})`;
}

export function nativePrompt(persona: string): SystemMessage {
  return new SystemMessage(
    `${persona} Use a tool only when the question needs it, and answer small talk and general ` +
      "knowledge yourself. Quote the numbers, codes and file names that tools give you.",
  );
}

/** A turn as plain chat, which every model's template can show. */
export function asActions({ question, steps, answer }: Turn): BaseMessage[] {
  const messages: BaseMessage[] = [new HumanMessage(question)];
  for (const step of steps) {
    const action = { use: step.name, with: step.args, then: step.then ?? "answer" };
    messages.push(new AIMessage(JSON.stringify(action)), new HumanMessage(report(step, question)));
  }
  if (answer === undefined) return messages;
  const reply = steps.length > 0 ? { answer } : { use: "general_knowledge", answer };
  return [...messages, new AIMessage(JSON.stringify(reply))];
}

function report(step: ToolStep, question: string): string {
  if (step.report) return step.report;
  if (step.failed) return `That failed: ${clipped(step)}\nTry again with other arguments.`;
  const next =
    step.then && step.then !== "answer"
      ? `Now use ${step.then} with this result.`
      : "Answer in one short sentence, using the result.";
  return `Result:\n${clipped(step)}\nQuestion: ${question}\n${next}`;
}

/** A turn as tool calls and tool messages, for the model's own template. */
export function asNativeCalls({ question, steps, answer }: Turn): BaseMessage[] {
  const calls = steps.flatMap((step, index) => {
    const { name, args, failed } = step;
    const id = `call_${index}`;
    const content = step.report ?? `${failed ? "Error: " : ""}${clipped(step)}`;
    return [
      new AIMessage({ content: "", tool_calls: [{ id, name, args }] }),
      new ToolMessage({ content, name, tool_call_id: id }),
    ];
  });
  return [new HumanMessage(question), ...calls, ...(answer ? [new AIMessage(answer)] : [])];
}

function clipped({ result }: ToolStep): string {
  if (result.length <= MAX_RESULT_CHARACTERS) return result;
  return `${result.slice(0, MAX_RESULT_CHARACTERS)} [the rest was cut]`;
}

/**
 * The latest turns that fit a budget of characters. Old turns leave four at a time, because each
 * change to the start of the conversation makes Ollama read all of it again.
 */
export function latestTurns(turns: BaseMessage[][], budget: number): BaseMessage[] {
  const sizes = turns.map((turn) => turn.reduce((sum, { text }) => sum + text.length + 20, 0));
  let total = sizes.reduce((sum, size) => sum + size, 0);
  let first = 0;
  while (total > budget && first < turns.length - 1) total -= sizes[first++];
  const rounded = Math.ceil(first / 4) * 4;
  return turns.slice(rounded < turns.length - 1 ? rounded : first).flat();
}
