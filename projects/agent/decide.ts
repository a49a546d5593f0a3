// One step of the agent: given the conversation, the next tool call or the answer.
// The model plans the whole request at once. Code then follows that plan, one call at each step.
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import { traitsOf } from "../../lib/kit/chat/tool-traits.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { choicesFor, EARLIER_RESULT, isDeclined, MAX_CALLS, mayRetry } from "./actions.ts";
import type { Choices, Tool } from "./actions.ts";
import { askModel, confirms, type Listener, type ModelOptions } from "./ask-model.ts";
import { examplesFor } from "./few-shot.ts";
import { evidenceIn, isGrounded } from "./grounding.ts";
import * as honesty from "./honesty.ts";
import * as checks from "./plan-checks.ts";
import { replyOf, withRightTypes, wordsOf, type Reply } from "./reply.ts";
import { callMessage, foundNothing, isCall, isSameCall, readTurns } from "./turn.ts";
import type { Call, PlannedStep, Remark, Turn } from "./turn.ts";

export { callMessage, type Listener };

/** What the model may do next, which words may not be shown, and what becomes of its answer. */
const RULES = {
  choicesFor,
  claimsFalsely: honesty.claimsFalsely,
  checkedAnswer: honesty.checkedAnswer,
};

export interface AgentOptions extends ModelOptions {
  /** For an agent whose tools need other guards than these. */
  rules?: typeof RULES;
}

interface Context {
  options: AgentOptions;
  rules: typeof RULES;
  turns: Turn[];
  turn: Turn;
  listener: Listener;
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
  const turn = turns.at(-1);
  if (!turn) throw new WorkbookError("The agent got no question.", "Pass it a user message.");
  const context = { options, rules: options.rules ?? RULES, turns, turn, listener };
  return turn.steps.length === 0 ? plan(context) : followPlan(context);
}

async function plan(context: Context): Promise<AIMessage> {
  const { options, rules, turns, turn, listener } = context;
  const choices = rules.choicesFor(options.tools, turn);
  const onAnswer = (soFar: string) => {
    const words = soFar.match(/\S+\s*/g) ?? [];
    const isSafe = !rules.claimsFalsely(soFar, turns);
    if (isSafe) listener.onAnswer?.(words.slice(0, -honesty.LONGEST_CLAIM_WORDS).join(""));
  };

  const postponed: Call[] = [];
  let complaint = "";
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const written = await askModel(options, turns, choices, complaint, { ...listener, onAnswer });
    const reply = await checkedPlan(written, choices, postponed, context);
    if (reply.kind === "call") return callMessage(reply.call, reply.then, reply.later);
    if (reply.kind === "answer") return new AIMessage(answerWithoutTools(reply, context));
    complaint = reply.why;
  }
  throw new WorkbookError(
    `The model gave no usable reply in ${ATTEMPTS} tries (${complaint}).`,
    "Ask in other words, or set CHAT_MODEL to a larger model.",
  );
}

/** For the next attempt, this may narrow `choices`, and postpone a call that came too early. */
async function checkedPlan(
  reply: Reply,
  choices: Choices,
  postponed: Call[],
  context: Context,
): Promise<Reply> {
  if (reply.kind === "unusable") return reply;
  const { options, turns, turn, listener } = context;
  const written = reply.kind === "call" ? [reply.call, ...(reply.later ?? [])] : reply.remarks;
  const examples = examplesFor(options.tools, options.examples);
  const steps: PlannedStep[] = [];
  for (const step of checks.withoutPadding(
    [...(written ?? []), ...postponed],
    options.tools,
    turn,
  )) {
    if (!isCall(step)) {
      if (options.tools.some(({ name }) => name === step.name)) return narrowed(choices);
      steps.push(step);
      continue;
    }
    const offered = postponed.includes(step) ? options.tools : choices.tools;
    const tool = offered.find(({ name }) => name === step.name);
    if (!tool) return { kind: "unusable", why: `${step.name} is not available for this question` };
    const call = checks.withoutInventedOptions(withRightTypes(step, tool), tool, turns);
    const forbidden = checks.forbiddenArgument(call, tool, turn);
    if (forbidden) return { kind: "unusable", why: `it did not use the ${forbidden} that I gave` };
    if (steps.some((one) => isCall(one) && checks.sameTarget(one, call, tool, turn))) continue;

    if (checks.waitsForResult(call) && !steps.some(isCall)) {
      const said = steps.findLast((one): one is Remark => !isCall(one) && !isDeclined(one));
      if (said) {
        steps.push(checks.withResult(call, said.text));
        continue;
      }
      if (!postponed.includes(step)) postponed.push(call);
      return narrowed(choices, tool);
    }

    // A larger model, or one that has seen the tool's examples, is trusted to leave it alone.
    const isTaught = options.toolCalls === "native" || examples.some((it) => it.use === tool.name);
    const isDoubtful = !isTaught && checks.isDoubtful(call, tool, turns);
    if (isDoubtful && !(await confirms(options, tool, turns, listener.signal))) {
      return narrowed(choices, tool);
    }
    steps.push(call);
  }

  const tool = checks.toolNeedingThought(steps.filter(isCall), choices.tools, turn);
  const isWholePlan = options.toolCalls !== "native" && !steps.some(isDeclined);
  if (tool && isWholePlan && !choices.mustThink) {
    Object.assign(choices, { tools: [tool], mustThink: true });
    return { kind: "unusable", why: "" };
  }

  const whole = checks.withLookups(steps, choices.tools, turns);
  if (whole.length === 0 && reply.kind === "answer") return reply;
  const checked = replyOf(whole);
  // Only a list of steps says what comes after its last call.
  const isOpenEnded = reply.kind === "call" && whole.length === 1 && checked.kind === "call";
  return isOpenEnded ? { ...checked, then: reply.then } : checked;
}

/** Asks again without a tool. A made-up name could be that tool's, so none is allowed. */
function narrowed(choices: Choices, without?: Tool): Reply {
  choices.tools = choices.tools.filter((tool) => tool !== without);
  choices.isClosed = true;
  return { kind: "unusable", why: "" };
}

function answerWithoutTools(reply: Reply & { kind: "answer" }, { rules, turns }: Context): string {
  const source = turns.findLast(({ steps }) => steps.length > 0);
  const quotesResult = reply.remarks?.some(({ name }) => name === EARLIER_RESULT);
  if (source && quotesResult && !isGrounded(reply.text, evidenceIn(turns))) {
    return honesty.plainAccount(source);
  }
  return rules.checkedAnswer(reply.text, turns);
}

async function followPlan(context: Context): Promise<AIMessage> {
  const { options, rules, turns, turn, listener } = context;
  const last = turn.steps[turn.steps.length - 1];
  const choices = rules.choicesFor(options.tools, turn);
  const later =
    last.later ?? (last.then && last.then !== "answer" ? [{ name: last.then, args: {} }] : []);
  const isRetry = mayRetry(turn);
  const planned = isRetry ? undefined : later.find(isCall);
  const rest = later.filter((step) => step !== planned);
  const messageFor = (call: Call) => {
    const next = rest.find(isCall)?.name ?? (last.then && "answer");
    return callMessage(call, next, rest);
  };

  const plannedTool = choices.tools.find(({ name }) => name === planned?.name);
  if (planned && plannedTool && !checks.needsResults(planned, plannedTool, turns)) {
    return messageFor(planned);
  }
  // A step that was to use the last result cannot run without one.
  const lacksResult = !isRetry && (last.failed || foundNothing(last));
  if (choices.tools.length === 0 || lacksResult) return finish(context, later);

  const reply = await askModel(options, turns, choices, "", { signal: listener.signal });
  if (reply.kind === "answer") return finish(context, later, reply.text);
  const tool = reply.kind === "call" && choices.tools.find(({ name }) => name === reply.call.name);
  if (!tool) return finish(context, later, "");
  const call = withRightTypes(reply.call, tool);
  const isRepeat = turn.steps.some((step) => isSameCall(step, call));
  if (isRepeat || checks.forbiddenArgument(call, tool, turn)) return finish(context, later, "");
  return messageFor(call);
}

/** The answer: what the tools did, the plan's own words, and what was not done. */
async function finish(context: Context, left: PlannedStep[], wording?: string): Promise<AIMessage> {
  const { options, rules, turns, turn, listener } = context;
  const writes = (step: Call) =>
    options.tools.some((tool) => tool.name === step.name && traitsOf(tool).writes);
  const counted = turn.steps.filter(
    (step, index) => !step.failed || index === turn.steps.length - 1,
  );
  const toolsSpeak = left.length > 0 || counted.some((s) => honesty.needsNoWording(s) || writes(s));
  if (wording === undefined && !toolsSpeak) {
    const choices = { tools: [], mayAnswer: true };
    const reply = await askModel(options, turns, choices, "", { signal: listener.signal });
    if (reply.kind === "answer") wording = reply.text;
  }
  const account = wording ? rules.checkedAnswer(wording, turns) : honesty.plainAccount(turn);

  const remarks = wordsOf(left.filter((step): step is Remark => !isCall(step)));
  const skipped = [...new Set(left.filter(isCall).map(({ name }) => name))].join(" or ");
  const why = turn.steps.length >= MAX_CALLS ? `: the limit is ${MAX_CALLS} calls a message` : "";
  const lines = [
    account,
    ...remarks.filter((text) => !rules.claimsFalsely(text, turns)),
    ...(skipped ? [`I did not do the rest, which needed ${skipped}${why}.`] : []),
  ];
  return new AIMessage(lines.join("\n"));
}
