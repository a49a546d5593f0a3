// The chat without a model: a handful of patterns choose the same tools.
import { keywordsIn } from "../core/text.ts";
import { prepareQuestion, runTool, toolFor, type Tool } from "./tools.ts";
import { account, DECLINED, type Call, type Outcome, type Turn } from "./turn.ts";
import { afterAddCommand, isQuestion, textToAdd, withoutPoliteness } from "./wording.ts";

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
  const query = afterAddCommand(message);
  if (query) return { name: "search_notes", args: { query } };
  const request = withoutPoliteness(message).replace(/[.?!]$/, "");
  const [, verb = "", rest = ""] = /^(look (?:for|up)|\w+):?(.*)$/is.exec(request) ?? [];
  const subject = subjectOf(rest);
  if (/^summar(y|i[sz]e)$/i.test(verb)) return { name: "summarize_notes", args: { tag: subject } };
  // "Forget it" is a way to say "never mind", so "forget" deletes only what is called a note.
  if (/^(delete|remove)$/i.test(verb) || (/^forget$/i.test(verb) && /\bnote\b/i.test(rest))) {
    // "Delete it" names no note, and must not find one with "IT" in it.
    const isNamed = keywordsIn(subject).length > 0 || !/\p{Ll}/u.test(subject);
    return isNamed ? { name: "delete_note", args: { note: subject } } : undefined;
  }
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
    const mayHaveMeantAdd = chosen.name === "search_notes" && afterAddCommand(turn.message);
    const hint = mayHaveMeantAdd ? "\nNothing was changed. To make a note, start with “add:”." : "";
    return { answer: account(now) + hint };
  };
  if (!toolFor(tools, call).ask) return run(call, turn);
  const asked = await prepareQuestion(tools, call, turn);
  if (!asked) return { answer: account(turn) };
  // Someone who typed the very id has left nothing to guess, and can restore the note.
  if (JSON.stringify(asked.call) === JSON.stringify(call)) return run(call, turn);
  return {
    answer: asked.question,
    resume: async (agreed, next) => (agreed ? run(asked.call, next) : { answer: DECLINED }),
  };
}
