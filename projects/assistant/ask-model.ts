// The two things that the model is asked, each through part 1's constrained step, and the checks
// on what it says. The system prompt is the same for both, so Ollama reads it once.
import { AIMessage } from "@langchain/core/messages";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { settings } from "../../lib/kit/system/settings.ts";
import { choicesFor, type Choices, type Tool } from "../agent/actions.ts";
import { callMessage, decideTurn, type AgentOptions, type Listener } from "../agent/decide.ts";
import { checkedAnswer, plainAccount } from "../agent/honesty.ts";
import type { Call, Turn } from "../agent/turn.ts";
import { cited, NOT_IN_DOCUMENTS, NOT_ON_WEB, notThere, sourceReport } from "./citing.ts";
import { claimsFalsely, isFromUser, NOTHING_CHANGED, saysKept } from "./claims.ts";
import { EXAMPLES, withFacts } from "./examples.ts";
import { asksAboutSelf } from "./request.ts";
import { asksTheTime, asQuery, hasDocuments, type RouteContext } from "./route.ts";
import { bestExtracts, sourcesIn } from "./sources.ts";
import { quote } from "./tools/memory.ts";
import { asRead, recalledIn } from "./view.ts";
import { contentWords } from "./words.ts";

export interface Asking {
  model: BaseChatModel;
  tools: Tool[];
  /** As the model reads them. */
  earlier: Turn[];
  listener: Listener;
  /** The call to make if the model finds the user's statement worth keeping. */
  keep?: Call;
  /** What the user said, in the same message, before the question. */
  told?: string;
  /** The only tools that the model may choose. */
  only?: string[];
}

type Rules = NonNullable<AgentOptions["rules"]>;

const NOT_TOLD = "You have not told me that.";

/** The tools in the system prompt. Code makes the calls to the others. */
const isListed = ({ name }: Tool): boolean =>
  name === "search_web"
    ? settings.web !== "off"
    : /^(time|calc|remember|search_documents)$/.test(name);

function decide(asking: Asking, turn: Turn, rules: Rules, listener: Listener): Promise<AIMessage> {
  const { model, earlier } = asking;
  const tools = asking.tools.filter(isListed);
  const { persona, toolCalls } = settings;
  const options = { model, tools, examples: EXAMPLES, persona, toolCalls, rules };
  return decideTurn(options, [...earlier, turn], listener);
}

/** Lets the model choose a tool or answer. */
export async function askModel(
  turn: Turn,
  asking: Asking,
  context: RouteContext,
): Promise<AIMessage> {
  const { keep, told, only, earlier, listener } = asking;
  const facts = recalledIn(turn);
  const read = asRead(turn);
  if (told && facts.length === 0) read.question = withFacts(turn.question, [told]);
  const isAboutUser = asksAboutSelf(turn.question);

  const mayLookUp = read.steps.length === 0 && !keep && !(isAboutUser && facts.length > 0);
  const allowed: Record<string, boolean> = {
    remember: keep !== undefined,
    search_documents: mayLookUp && (await hasDocuments(context)),
    search_web: mayLookUp,
  };
  function choices(tools: Tool[]): Choices {
    const needsClock = read.steps.length === 0 && asksTheTime(turn.question) && !keep;
    const offered = tools.filter(({ name }) => only?.includes(name) ?? allowed[name] ?? true);
    if (!needsClock) return choicesFor(offered, read);
    return { tools: tools.filter(({ name }) => !(name in allowed)), mayAnswer: false };
  }

  function checked(text: string, turns: Turn[]): string {
    if (read.steps.length > 0) {
      return claimsFalsely(text) ? plainAccount(read) : checkedAnswer(text, turns);
    }
    // A promise to remember is made true below.
    if (claimsFalsely(text)) return keep && saysKept(text) ? text : NOTHING_CHANGED;
    const known = [...facts.map((fact) => fact.text), told ?? ""];
    if (!isAboutUser || isFromUser(text, turn.question, known, earlier)) return text;
    if (facts.length === 0) return NOT_TOLD;
    return `The nearest that you have told me is ${facts.map(quote).join(", and ")}`;
  }

  // An answer that a check may replace is not streamed.
  const heard = isAboutUser || keep ? { signal: listener.signal } : listener;
  const rules = { choicesFor: choices, claimsFalsely, checkedAnswer: checked };
  const reply = await decide(asking, read, rules, heard);
  const [call] = reply.tool_calls ?? [];
  if (keep && (call ? call.name === "remember" : saysKept(reply.text))) return callMessage(keep);
  // The whole question finds more than a small model's keywords, unless it leans on an earlier one.
  if (call?.name === "search_documents" && !isFollowUp(turn.question, earlier)) {
    return callMessage({ name: call.name, args: { query: asQuery(turn.question) } });
  }
  return reply;
}

const isFollowUp = (question: string, earlier: Turn[]): boolean =>
  earlier.length > 0 &&
  (contentWords(question).length < 2 || /^(and|(what|how) about)\b/i.test(question));

/** Has the model word an answer from what was found. It gets no tool, whatever a page tells it. */
export async function answerFromSources(turn: Turn, asking: Asking): Promise<AIMessage> {
  const { question } = turn;
  const searchedAt = turn.steps.findLastIndex(({ name }) => name.startsWith("search_"));
  const steps = turn.steps.slice(searchedAt); // With no search, -1 leaves the one page.
  const [first] = steps;
  const isDocuments = first.name === "search_documents";
  const verdict = isDocuments ? NOT_IN_DOCUMENTS : NOT_ON_WEB;
  if (first.failed) return new AIMessage(first.result);

  const topic = isFollowUp(question, asking.earlier)
    ? `${question} ${first.args.query ?? ""}`
    : question;
  const sources = await bestExtracts(steps.flatMap(sourcesIn), asQuery(topic));
  if (sources.length === 0) return new AIMessage(notThere(verdict, question, []));

  const rules: Rules = {
    choicesFor: () => ({ tools: [], mayAnswer: true }),
    claimsFalsely,
    checkedAnswer: (text) =>
      (!claimsFalsely(text) && cited(text, question, sources)) ||
      notThere(verdict, question, sources),
  };
  const name = isDocuments ? first.name : "search_web";
  const report = sourceReport(sources, question);
  const step = { ...first, name, args: { query: asQuery(topic) }, then: "answer", report };
  // Where the model gives no usable reply, `result` is what the user is shown.
  const result = `${sources[0].text} ${sources[0].citation}`;
  return decide(asking, { question, steps: [{ ...step, result }] }, rules, asking.listener);
}
