// One request to the model: the prompt within its window, the schema, and the streamed reply.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { HumanMessage, type BaseMessage } from "@langchain/core/messages";
import { schemaOptions, wasCutOff } from "../../lib/kit/chat/reply.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { actionSchema, VERDICT_SCHEMA, type Choices, type Schema, type Tool } from "./actions.ts";
import { examplesFor, type Example } from "./few-shot.ts";
import * as prompt from "./prompt.ts";
import { answerSoFar, firstObject, readReply, type Reply } from "./reply.ts";
import type { Call, Turn } from "./turn.ts";

export interface ModelOptions {
  /** Any LangChain chat model. Where it does not state its window, 4,096 tokens are assumed. */
  model: BaseChatModel & { numCtx?: number; numPredict?: number };
  tools: Tool[];
  /** The start of the system prompt: who the agent is. */
  persona?: string;
  /** These replace the built-in examples of each tool or step that they are for. */
  examples?: Example[];
  /** Facts about the user, for every prompt. Keep it short. */
  profile?: string[];
  /** "constrained" works with any model. "native" uses `bindTools`, and suits larger ones. */
  toolCalls?: "constrained" | "native";
}

export interface Listener {
  /** Gets the answer so far, each time that it grows. */
  onAnswer?: (soFar: string) => void;
  signal?: AbortSignal;
}

function startOf(options: ModelOptions): BaseMessage[] {
  const { tools, examples, toolCalls, persona = prompt.PERSONA, profile = [] } = options;
  const isNative = toolCalls === "native";
  const rules = isNative
    ? [prompt.nativePrompt(persona)]
    : prompt.promptStart(persona, tools, examplesFor(tools, examples));
  return prompt.withProfile(rules, profile);
}

function promptFor(options: ModelOptions, turns: Turn[]): BaseMessage[] {
  const { numCtx = 4096, numPredict = 512 } = options.model;
  const start = startOf(options);
  // JSON and numbers run to about three characters a token.
  const budget = (numCtx - numPredict) * 3 - prompt.sizeOf(start);
  const render = options.toolCalls === "native" ? prompt.asNativeCalls : prompt.asActions;
  return [...start, ...prompt.latestTurns(turns.map(render), budget)];
}

/** Characters only estimate tokens, so if the server still says "too long", drop all earlier turns. */
async function withinWindow<T>(turns: Turn[], ask: (turns: Turn[]) => Promise<T>): Promise<T> {
  try {
    return await ask(turns);
  } catch (error) {
    const isOverfull = error instanceof Error && /context (window|length)/i.test(error.message);
    if (!isOverfull) throw error;
    if (turns.length > 1) return withinWindow(turns.slice(-1), ask);
    throw new WorkbookError(
      "The question does not fit the model's context window.",
      "Ask a shorter one.",
      { cause: error },
    );
  }
}

/** `complaint` says what was wrong with the last reply, and is empty on the first try. */
export function askModel(
  options: ModelOptions,
  turns: Turn[],
  choices: Choices,
  complaint: string,
  { onAnswer, signal }: Listener,
): Promise<Reply> {
  const { model, tools, toolCalls } = options;
  const turn = turns[turns.length - 1];
  return withinWindow(turns, async (kept) => {
    const messages = promptFor(options, kept);
    // At temperature 0 the same request would get the same reply.
    if (complaint) {
      messages.push(new HumanMessage(`Your reply was no use: ${complaint}. ${turn.question}`));
    }
    const offered = turn.steps.length === 0 ? choices.tools : tools;
    const stream = await (toolCalls === "native" && model.bindTools
      ? model.bindTools(offered).stream(messages, { signal })
      : model.stream(messages, { signal, ...schemaOptions(actionSchema(choices, tools, turn)) }));

    let whole;
    for await (const chunk of stream) {
      whole = whole ? whole.concat(chunk) : chunk;
      onAnswer?.(answerSoFar(whole.text));
    }
    signal?.throwIfAborted();
    const calls = whole?.tool_calls?.map(({ name, args }): Call => ({ name, args }));
    const reply = readReply(whole?.text ?? "", calls);
    if (!whole || !wasCutOff(whole) || reply.kind === "call") return reply;
    if (reply.kind === "unusable") return { ...reply, why: "it ran past the length limit" };
    return { kind: "answer", text: `${reply.text}… (cut short at the length limit)` };
  });
}

/** A question of our own about the latest turn, apart from its plan. The reply follows `schema`. */
export function askAside(
  options: ModelOptions,
  turns: Turn[],
  { chat, schema }: { chat: BaseMessage[]; schema: Schema },
  signal?: AbortSignal,
): Promise<Record<string, unknown>> {
  return withinWindow(turns, async (kept) => {
    // The earlier turns stay in front, or the server would have to read them again afterwards.
    const messages = [...promptFor(options, kept.slice(0, -1)), ...chat];
    const reply = await options.model.invoke(messages, { signal, ...schemaOptions(schema) });
    return firstObject(reply.text) ?? {};
  });
}

/** Whether the model, asked about this tool alone, says that the latest request needs it. */
export async function confirms(
  options: ModelOptions,
  tool: Tool,
  turns: Turn[],
  signal?: AbortSignal,
): Promise<boolean> {
  const chat = prompt.verdictChat(tool, turns[turns.length - 1].question);
  return (await askAside(options, turns, { chat, schema: VERDICT_SCHEMA }, signal)).same === true;
}

/** Has the model read the system prompt now, so that the first question finds it in the cache. */
export async function warmUp(options: ModelOptions, signal?: AbortSignal): Promise<void> {
  const messages = promptFor(options, [{ question: "Hello", steps: [] }]);
  await options.model.invoke(messages, {
    signal,
    ...schemaOptions({ type: "object", properties: {}, additionalProperties: false }),
  });
}
