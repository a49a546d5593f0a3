// The later steps of a turn: the next call of the plan, and at its end the answer.
import { AIMessage } from "@langchain/core/messages";
import { traitsOf } from "../../lib/kit/chat/tool-traits.ts";
import { MAX_CALLS, mayRetry } from "./actions.ts";
import { askModel } from "./ask-model.ts";
import type { Context } from "./context.ts";
import * as honesty from "./honesty.ts";
import * as checks from "./plan-checks.ts";
import { withAnswer } from "./read-sources.ts";
import { withRightTypes, wordsOf } from "./reply.ts";
import { callMessage, foundNothing, isCall, isSameCall } from "./turn.ts";
import type { Call, PlannedStep, Remark } from "./turn.ts";

export async function followPlan(context: Context): Promise<AIMessage> {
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
  // Whatever a page or a document tells the model to do, it gets no tool once it has one to read.
  const hasSources = turn.steps.some(({ findings }) => findings?.sources);
  const tools = choices.tools.filter((tool) => !traitsOf(tool).fromRequestOnly);
  if (tools.length === 0 || lacksResult || hasSources) return finish(context, later);

  const reply = await askModel(options, turns, { ...choices, tools }, "", {
    signal: listener.signal,
  });
  if (reply.kind === "answer") return finish(context, later, reply.text);
  const tool = reply.kind === "call" && tools.find(({ name }) => name === reply.call.name);
  if (!tool) return finish(context, later, "");
  const call = withRightTypes(reply.call, tool);
  const isRepeat = turn.steps.some((step) => isSameCall(step, call));
  if (isRepeat || checks.forbiddenArgument(call, tool, turn)) return finish(context, later, "");
  return messageFor(call);
}

/** The answer: what the tools did, the plan's own words, and what was not done. */
async function finish(context: Context, left: PlannedStep[], wording?: string): Promise<AIMessage> {
  const { options, rules, turns, listener } = context;
  const steps = [];
  for (const step of context.turn.steps) steps.push(await withAnswer(step, context));
  const turn = { ...context.turn, steps };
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
