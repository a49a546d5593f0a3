// One step of the assistant, for both engines: given the conversation, a tool call or the answer.
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { Tool } from "../agent/actions.ts";
import { callMessage, type Listener } from "../agent/decide.ts";
import { readTurns, type ToolStep, type Turn } from "../agent/turn.ts";
import { answerFromSources, askModel, type Asking } from "./ask-model.ts";
import { NOT_IN_DOCUMENTS } from "./citing.ts";
import { asksAboutSelf, asksForAllFacts, readRequest, seeksInformation } from "./request.ts";
import type { Previous, Request } from "./request.ts";
import { mayBeGeneral, plainCall, type RouteContext } from "./route.ts";
import { READING_TOOLS } from "./sources.ts";
import { factsIn, NO_FACT } from "./tools/memory.ts";
import { earlierTurns, recalledIn } from "./view.ts";
import { contentWords } from "./words.ts";

export interface StepOptions extends RouteContext {
  model: BaseChatModel;
  tools: Tool[];
}

const OWN_ANSWER = `${NOT_IN_DOCUMENTS} This is the model's own answer:`;

const changesMemory = ({ name }: ToolStep): boolean => /^(remember|correct|forget)$/.test(name);

const asksMore = ({ rest }: Request): boolean =>
  seeksInformation(rest) || contentWords(rest).length > 1;

export async function nextStep(
  options: StepOptions,
  messages: BaseMessage[],
  listener: Listener,
): Promise<AIMessage> {
  listener.signal?.throwIfAborted();
  const turns = readTurns(messages);
  const turn = turns.pop()!;
  const request = readRequest(turn.question, previousOf(turns.at(-1)));
  if (request.order && turn.steps.length === 0) return callMessage(request.order);

  const { model, tools, memory } = options;
  const asking = { model, tools, earlier: earlierTurns(turns, memory), listener };
  const change = turn.steps.find(changesMemory);
  if (!change) {
    // "I buy 14 boxes. How many eggs is that?" tells something, but not to have it kept.
    const name = request.isCorrection ? "correct" : "remember";
    const isNews = request.statement !== "" && !asksMore(request);
    const keep = isNews ? { name, args: { fact: request.statement } } : undefined;
    return respond(turn, { ...asking, keep }, options);
  }

  // News of the memory is given in the tool's own words, and then the rest is answered.
  if (change.failed || !asksMore(request)) return new AIMessage(change.result);
  const rest = { question: request.rest, steps: turn.steps.filter((step) => step !== change) };
  return withOpening(change.result, { ...asking, told: request.statement }, (later) =>
    respond(rest, later, options),
  );
}

/** Puts a line in front of an answer, both as it streams and as it is stored. */
async function withOpening(
  opening: string,
  asking: Asking,
  work: (asking: Asking) => Promise<AIMessage>,
): Promise<AIMessage> {
  const { listener } = asking;
  const onAnswer = (soFar: string) => soFar && listener.onAnswer?.(`${opening}\n${soFar}`);
  const reply = await work({ ...asking, listener: { ...listener, onAnswer } });
  return reply.tool_calls?.length ? reply : new AIMessage(`${opening}\n${reply.text}`);
}

async function respond(turn: Turn, asking: Asking, context: RouteContext): Promise<AIMessage> {
  const call = asking.keep ? undefined : await plainCall(turn, context);
  if (call) return callMessage(call);

  const last = turn.steps.at(-1);
  if (last?.name === "recall" && (last.failed || asksForAllFacts(turn.question))) {
    return new AIMessage(last.result === NO_FACT ? "I have no facts stored." : last.result);
  }
  if (last && READING_TOOLS.includes(last.name)) {
    const reply = await answerFromSources(turn, asking);
    const isMiss = reply.text.startsWith(NOT_IN_DOCUMENTS) && !asksAboutSelf(turn.question);
    if (!isMiss || !(await mayBeGeneral(turn.question))) return reply;
    const rest = { question: turn.question, steps: [] };
    return withOpening(OWN_ANSWER, asking, (later) =>
      askModel(rest, { ...later, only: ["search_web"] }, context),
    );
  }
  // The clock's sentence is the answer already, and a model could only get it wrong.
  if (last?.name === "time" && !last.failed && !/^(time|calc)$/.test(last.then ?? "")) {
    const done = turn.steps.filter(({ name, failed }) => name !== "recall" && !failed);
    return new AIMessage(done.map(({ result }) => result).join("\n"));
  }
  return askModel(turn, asking, context);
}

/** What "that" could mean in the next message. */
function previousOf(turn: Turn | undefined): Previous {
  if (!turn) return {};
  const stored = turn.steps.find(changesMemory)?.result.match(/^Remembered .*/m)?.[0] ?? "";
  const facts = asksAboutSelf(turn.question) && !stored ? recalledIn(turn) : factsIn(stored);
  return { question: turn.question, factId: facts.length === 1 ? facts[0].id : undefined };
}
