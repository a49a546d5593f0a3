// The model words the answer; code checks it against what really happened.
import { foundNothing, type ToolStep, type Turn } from "./turn.ts";

const SAVED = "saved|stored|(?:written|wrote|added|put)(?: \\w+){0,2} (?:to|in|into) \\S+\\.\\w+";
const OTHER =
  "sent|e-?mailed|deleted|removed|booked|scheduled|ordered|enrolled|set (?:an?|the|your)";

const claimOf = (deeds: string): RegExp =>
  new RegExp(
    "(?:\\bI(?:['’]ve| have)?|\\b(?:has|have) been|\\b(?:is|are) now|(?<=^|[.!] )(?=saved\\b)|" +
      "\\b(?:file|note|text|result|it) (?:is|was))" +
      `\\s*(?:(?:just|now|already|also|successfully) )?(?:${deeds})\\b|` +
      "\\b(?:I(?:['’]ve| have)? created (?:a|the) file|(?<=^|[.!] )file (?:saved|created))",
    "i",
  );

/** No claim is longer than this, so a stream that holds this many words back never shows one. */
export const LONGEST_CLAIM_WORDS = 9;

export const NOTHING_DONE =
  "I did not do that: no tool ran, so nothing was saved, sent or changed.";

const succeeded = ({ steps }: Turn): ToolStep[] => steps.filter((step) => !step.failed);
const saved = (turn: Turn): boolean => succeeded(turn).some(({ name }) => name === "write_text");

/** Whether a text reports a deed that none of the conversation's tool calls did. */
export function claimsFalsely(text: string, turns: Turn[]): boolean {
  const turn = turns[turns.length - 1];
  // What a learner's own tool does is unknown here, so its report gets the benefit of the doubt.
  const asksBack = /^\s*(did|have|has|was|where|what|which)\b/i.test(turn.question);
  const relevant = asksBack ? turns : [turn];
  if (relevant.flatMap(succeeded).some(({ name }) => !Object.hasOwn(KEY_FACT, name))) return false;
  return claimOf(relevant.some(saved) ? OTHER : `${SAVED}|${OTHER}`).test(text);
}

/** The part of each tool's result that an answer must pass on. */
const KEY_FACT: Record<string, (firstLine: string) => string> = {
  calc: (line) => line.split(" = ").at(-1) ?? line,
  search_courses: (line) => line.split(" ")[0],
  search_images: (line) => line.replace(/ \(score .*/, ""),
  write_text: (line) => /^Saved (?:as )?(.+?)(?:, because .*|\.)$/.exec(line)?.[1] ?? line,
};

const plain = (text: string): string => text.toLowerCase().replace(/(?<=\d),(?=\d{3}\b)/g, "");

/** Numbers, codes and file names: the things that a model must copy and never make up. */
function specifics(text: string): string[] {
  const words = plain(text).match(/(?:(?<!\w)-(?=\d))?[\p{L}\p{N}_]+(?:\.[\p{L}\p{N}_]+)*/gu) ?? [];
  return words.filter((word) => /\d|\.\p{L}{2,}/u.test(word));
}

/** Capitalised words inside a sentence: people, places and institutions. */
const namesIn = (text: string): string[] => text.match(/(?<=[\p{Ll},] )\p{Lu}\p{Ll}{2,}/gu) ?? [];

function isFaithful(text: string, turns: Turn[]): boolean {
  const turn = turns[turns.length - 1];
  const steps = succeeded(turn);
  const sources = [turn.question, ...steps.flatMap((s) => [s.result, ...Object.values(s.args)])];
  const source = plain(sources.join("\n"));
  const known = new Set(specifics(source));
  const said = specifics(text);
  const facts = steps.flatMap(({ name, result }) =>
    Object.hasOwn(KEY_FACT, name) ? [KEY_FACT[name](result.split("\n")[0])] : [],
  );
  return (
    said.every((word) => known.has(word)) &&
    namesIn(text).every((name) => source.includes(plain(name))) &&
    facts.every((fact) => plain(text).includes(plain(fact))) &&
    facts.flatMap(specifics).every((word) => said.includes(word)) &&
    !claimsFalsely(text, turns)
  );
}

/**
 * Asked to word bad news, a small model makes up something better. It cannot see a picture, so it
 * would only guess at one. And "Saved a.txt." is not worth the seconds that rewording it takes.
 */
export const needsNoWording = (step: ToolStep): boolean =>
  step.failed || foundNothing(step) || ["search_images", "write_text"].includes(step.name);

function pictureAccount(result: string): string {
  const [best, ...others] = result.split("\n").map(KEY_FACT.search_images);
  const rest = others.length > 0 ? ` After it: ${others.join(", ")}.` : "";
  return `The closest picture is ${best}.${rest}`;
}

/** What happened in a turn, in the tools' own words. */
export function plainAccount({ steps }: Turn): string {
  const last = steps[steps.length - 1];
  const lines = steps
    .filter((step) => !step.failed || step === last)
    .map((step) => {
      if (step.failed) return `${step.name} failed. ${step.result}`;
      if (foundNothing(step)) return `I found nothing. ${step.result}`;
      if (step.name === "search_images") return pictureAccount(step.result);
      return step.name.startsWith("search_") ? `I found:\n${step.result}` : step.result;
    });
  if (last.then === "write_text" && last.name !== "write_text") lines.push("Nothing was saved.");
  return lines.join("\n");
}

/** The model's wording if it is true to the turn's tool results, and a plain account if not. */
export function checkedAnswer(text: string, turns: Turn[]): string {
  const turn = turns[turns.length - 1];
  if (turn.steps.length === 0) return claimsFalsely(text, turns) ? NOTHING_DONE : text;
  return isFaithful(text, turns) ? text : plainAccount(turn);
}
