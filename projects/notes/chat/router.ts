// The chat without a model: a handful of patterns choose the same tools.
import { prepareQuestion, runTool, toolFor, type Tool } from "./tools.ts";
import { account, DECLINED, type Call, type Outcome, type Turn } from "./turn.ts";
import { isQuestion, textToAdd, withoutPoliteness } from "./wording.ts";

export const COMMANDS =
  "Try “add buy milk #shopping”, “find milk”, “list”, “delete milk” or “summarize”.";

const FILLER =
  /^(?:(?:me|all|everything|of|my|the|for|notes?|about|on|tagged|with|tag|id)(?:\s+|$))+/i;

/** "me all my notes about the lease" is about "lease". */
const subjectOf = (words: string): string =>
  words
    .trim()
    .replace(FILLER, "")
    .replace(/(?:^|\s)(?:notes?|please)$/i, "")
    .trim();

export function route(message: string): Call | undefined {
  const text = textToAdd(message);
  if (text !== undefined) return text ? { name: "add_note", args: { text } } : undefined;
  const request = withoutPoliteness(message).replace(/[.?!]$/, "");
  const [, verb = "", rest = ""] = /^(look (?:for|up)|\w+):?(.*)$/is.exec(request) ?? [];
  const subject = subjectOf(rest);
  if (/^summar(y|i[sz]e)$/i.test(verb)) return { name: "summarize_notes", args: { tag: subject } };
  if (/^(delete|remove|forget)$/i.test(verb))
    return { name: "delete_note", args: { note: subject } };
  if (!/^(list|show|notes|find|search|look .+)$/i.test(verb)) {
    // A search changes nothing, so it is a safe guess at any question.
    return isQuestion(message) ? { name: "search_notes", args: { query: request } } : undefined;
  }
  if (/^(#\S+)?$/.test(subject)) return { name: "list_notes", args: { tag: subject } };
  return { name: "search_notes", args: { query: subject } };
}

export async function runRouter(tools: Tool[], turn: Turn): Promise<Outcome> {
  const call = route(turn.message);
  if (!call) return { answer: `That is not a command that I know, so I did nothing. ${COMMANDS}` };
  const run = async (chosen: Call, now: Turn): Promise<Outcome> => {
    await runTool(tools, chosen, now);
    return { answer: account(now) };
  };
  if (!toolFor(tools, call).ask) return run(call, turn);
  const asked = await prepareQuestion(tools, call, turn);
  if (!asked) return { answer: account(turn) };
  // Someone who typed the very id has left nothing to guess, and so nothing to confirm.
  if (JSON.stringify(asked.call) === JSON.stringify(call)) return run(call, turn);
  return {
    answer: asked.question,
    resume: async (agreed, next) => (agreed ? run(asked.call, next) : { answer: DECLINED }),
  };
}
