// What the model reads. The start of the prompt never changes and a conversation only grows at its end,
// so Ollama reads each token once and takes the rest from its cache.
import {
  AIMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
  type BaseMessage,
} from "@langchain/core/messages";
import { argumentsOf, OWN_KNOWLEDGE, REMARKS, SMALL_TALK, type Tool } from "./actions.ts";
import { shownPlans, type Example, type ShownPlan } from "./few-shot.ts";
import { isCall, type PlannedStep, type ToolStep, type Turn } from "./turn.ts";

export const PERSONA = "You are a helpful assistant.";
const MAX_RESULT_CHARACTERS = 1600;
/** The question follows each result again. A long one would fill the window. */
const MAX_REPEATED_CHARACTERS = 600;

function asJson(steps: PlannedStep[]): string {
  const written = steps.map((step) => ({ [step.name]: isCall(step) ? step.args : step.text }));
  return JSON.stringify({ steps: written });
}

const VERDICTS = [
  [
    "moon_phase: Gives the phase of the Moon.",
    "How old is the Moon?",
    "the Moon's age",
    "the Moon's phase",
  ],
  [
    "loan_cost: Calculates the cost of a loan.",
    "What will 900 at 4% cost me over two years?",
    "a loan's cost",
    "a loan's cost",
  ],
  [
    "find_recipe: Finds a recipe for a dish.",
    "Where can I eat paella?",
    "a restaurant",
    "a recipe",
  ],
  ["reserve: Books a restaurant.", "I need a table for two", "a table booking", "a table booking"],
];

/**
 * Asks about one tool alone. A model that must choose from a list chooses the nearest tool, and
 * one that is asked only for yes or no says yes. So it first names the two things to compare.
 */
export function verdictChat({ name, description }: Tool, request: string): BaseMessage[] {
  const ask = (tool: string, text: string) =>
    new HumanMessage(`Request: ${text}\nTool: ${tool}\nDoes the tool give what the user wants?`);
  const shown = VERDICTS.flatMap(([tool, text, wanted, given]) => [
    ask(tool, text),
    new AIMessage(JSON.stringify({ wanted, given, same: wanted === given })),
  ]);
  return [...shown, ask(`${name}: ${description}`, request)];
}

/** The examples are turns of the chat. Listed in the system prompt, a model runs them together. */
export function promptStart(persona: string, tools: Tool[], examples: Example[]): BaseMessage[] {
  const hasExample = (tool: Tool) => examples.some(({ use }) => use === tool.name);
  const describe = (tool: Tool) => describeTool(tool, examples);
  const menu = [
    `${persona} Reply in JSON, with one step for each thing that the user asks for. Steps:`,
    ...Object.entries(REMARKS).map(([name, meaning]) => `${name}: ${meaning}`),
    ...tools.filter(hasExample).map(describe),
    "For any other action, make up a name.",
  ];
  const plans = shownPlans(tools, examples);
  // What a model read last, it uses most. A tool with no example needs that place.
  const untaught = tools.filter((tool) => !hasExample(tool)).map(describe);
  if (untaught.length > 0) {
    const question = ["You also have these tools:", ...untaught].join("\n");
    plans.push({ question, steps: [{ name: SMALL_TALK, text: "I will use them." }] });
  }
  return [new SystemMessage(menu.join("\n")), ...plans.flatMap(asChat)];
}

function asChat({ question, steps, reading }: ShownPlan): BaseMessage[] {
  const plan = [new HumanMessage(question), new AIMessage(asJson(steps))];
  if (!reading) return plan;
  const [{ args }] = steps.filter(isCall);
  const report = sourcesReport([reading.text], String(Object.values(args)[0]));
  return [
    ...plan,
    new HumanMessage(report),
    new AIMessage(JSON.stringify({ answer: reading.answer })),
  ];
}

export function sourcesReport(texts: string[], question: string): string {
  const shown = texts.map((text) => text.replace(/\s+/g, " ")).join("\n\n");
  return `Text:\n${shown}\nQuestion: ${question}\nAnswer in one full sentence, if the text says.`;
}

/**
 * Puts the profile before the last example's request, so that a new fact does not make the server read
 * the others again. As a turn of its own, it would teach the model to reply "OK" to all that follows.
 */
export function withProfile(start: BaseMessage[], facts: string[]): BaseMessage[] {
  if (facts.length === 0) return start;
  const profile = `(About the user: ${facts.join(" ")})`;
  const last = start.findLastIndex(({ type }) => type === "human");
  if (last < 0) return [new SystemMessage(`${start[0].text}\n${profile}`)];
  return start.with(last, new HumanMessage(`${profile}\n${start[last].text}`));
}

/** @deprecated Use promptStart, which a small model follows better. */
export function actionPrompt(persona: string, tools: Tool[], examples: Example[]): SystemMessage {
  const lines = promptStart(persona, tools, examples).map(({ type, text }) =>
    type === "human" ? `User: ${text}` : text,
  );
  return new SystemMessage(lines.join("\n"));
}

/** An argument that an example shows needs no description. */
function describeTool(tool: Tool, examples: Example[]): string {
  const { properties = {}, required = [] } = argumentsOf(tool);
  const shown = examples
    .filter(({ use }) => use === tool.name)
    .flatMap((example) => [example.with ?? {}].flat().flatMap(Object.keys));
  const parts = Object.entries(properties)
    .filter(([name, schema]) => !shown.includes(name) || schema.enum)
    .map(([name, { description, enum: values }]) => {
      const label = required.includes(name) ? name : `optional ${name}`;
      return [label, description, values?.join(" or ")].filter(Boolean).join(": ");
    });
  return `${tool.name}: ${tool.description}${parts.length > 0 ? ` (${parts.join("; ")})` : ""}`;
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
  for (const [index, step] of steps.entries()) {
    const plan = [step, ...(index === 0 ? (step.later ?? []) : [])];
    const next = index === 0 ? "the result" : "all the results";
    messages.push(new AIMessage(asJson(plan)), new HumanMessage(report(step, question, next)));
  }
  if (answer === undefined) return messages;
  const reply =
    steps.length > 0 ? JSON.stringify({ answer }) : asJson([{ name: OWN_KNOWLEDGE, text: answer }]);
  return [...messages, new AIMessage(reply)];
}

function report(step: ToolStep, question: string, results: string): string {
  if (step.report) return step.report;
  if (step.failed) return `That failed: ${shortResult(step)}\nTry again with other arguments.`;
  const next =
    step.then && step.then !== "answer"
      ? `Now use ${step.then}.`
      : `Answer in one short sentence, using ${results}.`;
  return `Result:\n${shortResult(step)}\nQuestion: ${question.slice(-MAX_REPEATED_CHARACTERS)}\n${next}`;
}

/** A turn as tool calls and tool messages, for the model's own template. */
export function asNativeCalls({ question, steps, answer }: Turn): BaseMessage[] {
  const calls = steps.flatMap((step, index) => {
    const { name, args, failed } = step;
    const id = `call_${index}`;
    const content = step.report ?? `${failed ? "Error: " : ""}${shortResult(step)}`;
    return [
      new AIMessage({ content: "", tool_calls: [{ id, name, args }] }),
      new ToolMessage({ content, name, tool_call_id: id }),
    ];
  });
  return [new HumanMessage(question), ...calls, ...(answer ? [new AIMessage(answer)] : [])];
}

function shortResult({ result }: ToolStep): string {
  if (result.length <= MAX_RESULT_CHARACTERS) return result;
  return `${result.slice(0, MAX_RESULT_CHARACTERS)} [the rest was cut]`;
}

/** In characters, with an allowance for the marks that a template puts around each message. */
export const sizeOf = (messages: BaseMessage[]): number =>
  messages.reduce((sum, { text }) => sum + text.length + 20, 0);

/**
 * The latest turns that fit a budget of characters. Old turns leave four at a time, because each
 * change to the start of the conversation makes Ollama read all of it again.
 */
export function latestTurns(turns: BaseMessage[][], budget: number): BaseMessage[] {
  const sizes = turns.map(sizeOf);
  let total = sizes.reduce((sum, size) => sum + size, 0);
  let first = 0;
  while (total > budget && first < turns.length - 1) total -= sizes[first++];
  const rounded = Math.ceil(first / 4) * 4;
  return turns.slice(rounded < turns.length - 1 ? rounded : first).flat();
}
