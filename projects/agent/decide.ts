// One step of the agent: given the conversation, the next tool call or the answer.
import { AIMessage, HumanMessage, type BaseMessage } from "@langchain/core/messages";
import type { ChatOllama } from "@langchain/ollama";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { actionSchema, choicesFor, permitted, type Choices, type Tool } from "./actions.ts";
import { workedExamples, type Example } from "./examples.ts";
import {
  checkedAnswer,
  claimsFalsely,
  LONGEST_CLAIM_WORDS,
  needsNoWording,
  plainAccount,
} from "./honesty.ts";
import { fileNamesIn } from "./permission.ts";
import * as prompt from "./prompt.ts";
import { answerSoFar, readReply, withRightTypes, type Reply } from "./reply.ts";
import { isSameCall, readTurns, type Call, type Turn } from "./turn.ts";

export interface AgentOptions {
  model: ChatOllama;
  tools: Tool[];
  /** The start of the system prompt: who the agent is. */
  persona?: string;
  /** Worked examples. Add one or two for a tool of your own. */
  examples?: Example[];
  /** "constrained" works with any model. "native" uses `bindTools`, and suits larger ones. */
  toolCalls?: "constrained" | "native";
  /** For an agent whose tools need other guards than these. */
  rules?: typeof RULES;
}

/** What the model may do next, which words may not be shown, and what becomes of its answer. */
const RULES = { choicesFor, claimsFalsely, checkedAnswer };

export interface Listener {
  /** Gets the answer so far, each time that it grows. */
  onAnswer?: (soFar: string) => void;
  signal?: AbortSignal;
}

const ATTEMPTS = 3;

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
  const { rules = RULES } = options;
  const turn = turns.at(-1);
  if (!turn) throw new WorkbookError("The agent got no question.", "Pass it a user message.");
  const choices = rules.choicesFor(options.tools, turn);
  const last = turn.steps.at(-1);
  if (last && choices.tools.length === 0 && needsNoWording(last)) {
    return new AIMessage(plainAccount(turn));
  }

  let complaint = "";
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const reply = await askWithinWindow(options, turns, choices, complaint, listener);
    if (reply.kind === "answer") return new AIMessage(rules.checkedAnswer(reply.text, turns));
    if (reply.kind === "unusable") {
      complaint = reply.why;
      if (last) break;
      continue;
    }
    const tool = choices.tools.find(({ name }) => name === reply.call.name);
    const call = tool && withRightTypes(reply.call, tool);
    if (last && (!call || turn.steps.some((step) => isSameCall(step, call)))) break;
    if (!call) complaint = `${reply.call.name} is not available for this question`;
    else if (namesAnotherFile(call, turn)) complaint = "it did not use the file name that I gave";
    else return callMessage(call, reply.then);
  }
  if (last) return new AIMessage(plainAccount(turn));
  throw new WorkbookError(
    `The model gave no usable reply in ${ATTEMPTS} tries (${complaint}).`,
    "Ask in other words, or set CHAT_MODEL to a larger model.",
  );
}

function namesAnotherFile({ name, args }: Call, { question }: Turn): boolean {
  const names = name === "write_text" ? fileNamesIn(question) : [];
  return names.length > 0 && !names.includes(String(args.filename));
}

export function callMessage({ name, args }: Call, then?: string): AIMessage {
  const tool_calls = [{ id: crypto.randomUUID(), name, args, type: "tool_call" as const }];
  return new AIMessage({ content: "", tool_calls, additional_kwargs: then ? { then } : {} });
}

/** Characters only estimate tokens, so if Ollama still says "too long", drop all earlier turns. */
async function askWithinWindow(...args: Parameters<typeof askModel>): Promise<Reply> {
  const [options, turns, ...rest] = args;
  try {
    return await askModel(...args);
  } catch (error) {
    const isOverfull = error instanceof Error && /context (window|length)/i.test(error.message);
    if (!isOverfull) throw error;
    if (turns.length > 1) return askWithinWindow(options, turns.slice(-1), ...rest);
    throw new WorkbookError(
      "The question does not fit the model's context window.",
      "Ask a shorter one.",
      { cause: error },
    );
  }
}

async function askModel(
  options: AgentOptions,
  turns: Turn[],
  choices: Choices,
  complaint: string,
  { onAnswer, signal }: Listener,
): Promise<Reply> {
  const { model, tools, toolCalls, rules = RULES } = options;
  const { persona = prompt.PERSONA, examples = workedExamples() } = options;
  const turn = turns[turns.length - 1];
  const isNative = toolCalls === "native";
  const system = isNative
    ? prompt.nativePrompt(persona)
    : prompt.actionPrompt(persona, tools, examples);
  // JSON and numbers run to about three characters a token.
  const budget = ((model.numCtx ?? 4096) - (model.numPredict ?? 512)) * 3 - system.text.length;
  const rendered = turns.map(isNative ? prompt.asNativeCalls : prompt.asActions);
  const messages = [system, ...prompt.latestTurns(rendered, budget)];
  // At temperature 0 the same request would get the same reply.
  if (complaint) {
    messages.push(new HumanMessage(`Your reply was no use: ${complaint}. ${turn.question}`));
  }

  const stream = await (isNative
    ? model.bindTools(permitted(tools, turn)).stream(messages, { signal })
    : model.stream(messages, { signal, format: { ...actionSchema(choices, tools, turn) } }));
  let text = "";
  let wasCut = false;
  const calls: Call[] = [];
  for await (const chunk of stream) {
    text += chunk.text;
    calls.push(...(chunk.tool_calls ?? []));
    wasCut ||= chunk.response_metadata.done_reason === "length";
    // An answer about a tool's result is short, and is checked whole before any of it is shown.
    if (onAnswer && turn.steps.length === 0) {
      const soFar = answerSoFar(text);
      const isSafe = !rules.claimsFalsely(soFar, turns);
      if (isSafe) onAnswer(withoutLastWords(soFar, LONGEST_CLAIM_WORDS));
    }
  }
  signal?.throwIfAborted();
  const reply = readReply(text, calls);
  if (!wasCut || reply.kind === "call") return reply;
  if (reply.kind === "unusable") return { ...reply, why: "it ran past the length limit" };
  return { ...reply, text: `${reply.text}… (cut short at the length limit)` };
}

function withoutLastWords(text: string, count: number): string {
  return (text.match(/\S+\s*/g) ?? []).slice(0, -count).join("");
}
