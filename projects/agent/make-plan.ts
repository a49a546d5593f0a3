// The first step of a turn: the model plans the whole request, and code checks that plan.
import { AIMessage } from "@langchain/core/messages";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { EARLIER_RESULT, isDeclined, type Choices, type Tool } from "./actions.ts";
import { askModel, confirms } from "./ask-model.ts";
import type { Context } from "./context.ts";
import { examplesFor } from "./few-shot.ts";
import { evidenceIn, isGrounded } from "./grounding.ts";
import * as honesty from "./honesty.ts";
import * as checks from "./plan-checks.ts";
import { replyOf, withRightTypes, type Reply } from "./reply.ts";
import { callMessage, isCall, type Call, type Remark } from "./turn.ts";

const ATTEMPTS = 3;

/** What a rejected plan leaves for the next attempt. */
interface Attempts {
  choices: Choices;
  /** Calls that were planned before the result that they need. */
  postponed: Call[];
}

const unusable = (why = ""): Reply => ({ kind: "unusable", why });

export async function makePlan(context: Context): Promise<AIMessage> {
  const { options, rules, turns, turn, listener } = context;
  const attempts = { choices: rules.choicesFor(options.tools, turn), postponed: [] };
  const onAnswer = (soFar: string) => {
    const words = soFar.match(/\S+\s*/g) ?? [];
    const isSafe = !rules.claimsFalsely(soFar, turns);
    if (isSafe) listener.onAnswer?.(words.slice(0, -honesty.LONGEST_CLAIM_WORDS).join(""));
  };

  let complaint = "";
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const heard = { ...listener, onAnswer };
    const written = await askModel(options, turns, attempts.choices, complaint, heard);
    const reply = await checkedPlan(written, attempts, context);
    if (reply.kind === "call") {
      if (attempt === ATTEMPTS || !asksForThought(reply, attempts, context)) {
        return callMessage(reply.call, reply.then, reply.later);
      }
    }
    if (reply.kind === "answer") return new AIMessage(answerWithoutTools(reply, context));
    complaint = reply.kind === "unusable" ? reply.why : "";
  }
  throw new WorkbookError(
    `The model gave no usable reply in ${ATTEMPTS} tries (${complaint || "no step could run"}).`,
    "Ask in other words, or set CHAT_MODEL to a larger model.",
  );
}

async function checkedPlan(reply: Reply, attempts: Attempts, context: Context): Promise<Reply> {
  if (reply.kind === "unusable") return reply;
  const { options, turns, turn } = context;
  const { choices, postponed } = attempts;
  const written = reply.kind === "call" ? [reply.call, ...(reply.later ?? [])] : reply.remarks;
  const wanted = checks.withoutPadding([...(written ?? []), ...postponed], options.tools, turn);
  const remarks = wanted.filter((step): step is Remark => !isCall(step));
  if (remarks.some(({ name }) => options.tools.some((tool) => tool.name === name))) {
    return askAgain(attempts);
  }

  const calls: Call[] = [];
  for (const step of wanted.filter(isCall)) {
    const offered = postponed.includes(step) ? options.tools : choices.tools;
    const tool = offered.find(({ name }) => name === step.name);
    if (!tool) return unusable(`${step.name} is not available for this question`);
    let call = checks.withoutInventedOptions(withRightTypes(step, tool), tool, turns);
    const forbidden = checks.forbiddenArgument(call, tool, turn);
    if (forbidden) return unusable(`it did not use the ${forbidden} that I gave`);
    if (calls.some((one) => checks.sameTarget(one, call, tool, turn))) continue;

    if (calls.length === 0 && checks.waitsForResult(call)) {
      const said = remarks.find((remark) => !isDeclined(remark));
      if (!said) {
        attempts.postponed = [call];
        return askAgain(attempts, tool);
      }
      call = checks.withResult(call, said.text);
    }
    if (!(await isRightTool(call, tool, context))) return askAgain(attempts, tool);
    calls.push(call);
  }

  const planned = checks.withLookups([...calls, ...remarks], choices.tools, turns);
  const steps = (await options.revisePlan?.(planned)) ?? planned;
  if (steps.length === 0 && reply.kind === "answer") return reply;
  const checked = replyOf(steps);
  // Only a list of steps says what comes after its last call.
  const isOpenEnded = reply.kind === "call" && written?.length === 1 && steps.length === 1;
  return isOpenEnded && checked.kind === "call" ? { ...checked, then: reply.then } : checked;
}

/** A larger model, or one that has seen the tool's examples, is trusted to leave it alone. */
async function isRightTool(call: Call, tool: Tool, context: Context): Promise<boolean> {
  const { options, turns, listener } = context;
  const examples = examplesFor(options.tools, options.examples);
  if (options.toolCalls === "native" || examples.some(({ use }) => use === tool.name)) return true;
  return !checks.isDoubtful(call, tool, turns) || confirms(options, tool, turns, listener.signal);
}

/** Asks again without a tool. A made-up name could be that tool's, so none is allowed. */
function askAgain(attempts: Attempts, without?: Tool): Reply {
  const tools = attempts.choices.tools.filter((tool) => tool !== without);
  attempts.choices = { ...attempts.choices, tools, isClosed: true };
  return unusable();
}

/** Left to itself, a small model seldom reasons first. If this plan needs that, the next one must. */
function asksForThought(
  reply: Reply & { kind: "call" },
  attempts: Attempts,
  context: Context,
): boolean {
  const { options, turn } = context;
  const steps = [reply.call, ...(reply.later ?? [])];
  if (attempts.choices.mustThink || options.toolCalls === "native" || !steps.every(isCall))
    return false;
  const tool = checks.toolNeedingThought(steps, options.tools, turn);
  if (tool) attempts.choices = { tools: [tool], mayAnswer: false, mustThink: true };
  return tool !== undefined;
}

function answerWithoutTools(reply: Reply & { kind: "answer" }, { rules, turns }: Context): string {
  const source = turns.findLast(({ steps }) => steps.length > 0);
  const quotesResult = reply.remarks?.some(({ name }) => name === EARLIER_RESULT);
  if (source && quotesResult && !isGrounded(reply.text, evidenceIn(turns))) {
    return honesty.plainAccount(source);
  }
  return rules.checkedAnswer(reply.text, turns);
}
