// What code checks in a plan before any of it runs.
import { traitsOf } from "../../lib/kit/chat/tool-traits.ts";
import { allowedValues, argumentsOf, isDeclined, SMALL_TALK, type Tool } from "./actions.ts";
import { FROM_RESULT } from "./few-shot.ts";
import { argumentText, evidenceIn, isGrounded, plain, stemsOf } from "./grounding.ts";
import { isCall, isSameCall, type Call, type PlannedStep, type Remark, type Turn } from "./turn.ts";

const wordsOf = (text: string): string[] => plain(text).match(/[\p{L}\p{N}]+/gu) ?? [];

const textOf = (step: PlannedStep): string =>
  isCall(step) ? argumentText(step) : `${step.name} ${step.text}`;

/** The name of an argument whose value the request does not allow, if there is one. */
export function forbiddenArgument({ args }: Call, tool: Tool, turn: Turn): string | undefined {
  const rules = Object.entries(allowedValues(tool, turn));
  return rules.find(([name, values]) => !values.includes(String(args[name])))?.[0];
}

/** A model fills in optional filters that nobody asked for. */
export function withoutInventedOptions(call: Call, tool: Tool, turns: Turn[]): Call {
  const { required = [] } = argumentsOf(tool);
  const evidence = plain(evidenceIn(turns));
  const isGiven = (value: unknown) =>
    typeof value === "boolean" ||
    wordsOf(JSON.stringify(value)).some((word) => evidence.includes(word.slice(0, 4)));
  const kept = Object.entries(call.args).filter(
    ([name, value]) => required.includes(name) || isGiven(value),
  );
  return { ...call, args: Object.fromEntries(kept) };
}

/** Below this many words in common with its description, a tool may be about something else. */
const SHARED_WORDS = 2;

/** Whether a call fits the request so badly that the model must confirm its choice of tool. */
export function isDoubtful(call: Call, tool: Tool, turns: Turn[]): boolean {
  const turn = turns[turns.length - 1];
  const asked = stemsOf(turn.question);
  const shared = [...stemsOf(`${tool.name} ${tool.description}`)].filter((stem) => asked.has(stem));
  const givenNumbers: string[] = plain(evidenceIn(turns)).match(/\d+/g) ?? [];
  const inventsNumber = (argumentsOf(tool).required ?? []).some((name) => {
    const value = call.args[name];
    return Number.isInteger(value) && !givenNumbers.includes(String(Math.abs(value as number)));
  });
  const isNamed = [...stemsOf(tool.name)].some((stem) => asked.has(stem));
  return !isNamed || shared.length < SHARED_WORDS || inventsNumber;
}

/** A request of this many words is no bare sum. */
const WORD_PROBLEM = 16;

/** The one tool that a plan uses for a long request, if its examples reason before they call it. */
export function toolNeedingThought(calls: Call[], tools: Tool[], turn: Turn): Tool | undefined {
  const tool = tools.find(({ name }) => name === calls[0]?.name);
  const reasons = tool && traitsOf(tool).examples?.some(({ think }) => think);
  const isAlone = calls.every(({ name }) => name === tool?.name);
  const isOneQuestion = turn.question.split("?").filter((part) => part.trim()).length === 1;
  const isLong = wordsOf(turn.question).length >= WORD_PROBLEM;
  return reasons && isAlone && isOneQuestion && isLong ? tool : undefined;
}

export const waitsForResult = ({ args }: Call): boolean =>
  Object.values(args).includes(FROM_RESULT);

/** For a plan that answers from the model's own knowledge, and then saves that answer. */
export function withResult(call: Call, result: string): Call {
  const args = Object.entries(call.args).map(([name, value]) => [
    name,
    value === FROM_RESULT ? result : value,
  ]);
  return { ...call, args: Object.fromEntries(args) };
}

/** Whether a later call's arguments have to be written again, now that there are results. */
export function needsResults(call: Call, tool: Tool, turns: Turn[]): boolean {
  if (traitsOf(tool).fromRequestOnly) return false;
  const { required = [] } = argumentsOf(tool);
  const isOpen = required.some((name) =>
    [undefined, FROM_RESULT].includes(call.args[name] as string),
  );
  if (isOpen || traitsOf(tool).writes) return true;
  return !isGrounded(argumentText(call), turns.map(({ question }) => question).join("\n"));
}

/**
 * A model pads its plan: it repeats a call, tries variations of it that nobody asked for, copies an
 * example, and guesses a result. A further step must take up more of the user's words.
 */
export function withoutPadding(steps: PlannedStep[], tools: Tool[], turn: Turn): PlannedStep[] {
  const asked = wordsOf(turn.question);
  const calls = steps.filter(isCall);

  function isVariation(call: Call): boolean {
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool || call === calls[0]) return false;
    const before = calls.slice(0, calls.indexOf(call));
    const earlier = before.filter(({ name }) => name === call.name);
    if (earlier.some((one) => isSameCall(one, call))) return true;
    const text = argumentText(call);
    if (text.includes(FROM_RESULT) || traitsOf(tool).writes) return false;
    if (/\d/.test(text)) {
      // It may build on a result, unless it only repeats what another tool was given.
      const others = before.filter((one) => !earlier.includes(one)).map(argumentText);
      return wordsOf(text).every((word) => wordsOf(others.join(" ")).includes(word));
    }

    const used = wordsOf(earlier.map(argumentText).join(" "));
    const known = [...used, ...wordsOf(tool.description)];
    const words = wordsOf(text).filter((word) => word.length > 1);
    if (words.some((word) => asked.includes(word) && !known.includes(word))) return false;
    // What has no word of the request, of an earlier call or of an example may be a translation.
    const shown = wordsOf(JSON.stringify(traitsOf(tool).examples?.map((one) => one.with) ?? ""));
    return earlier.length > 0
      ? words.length === 0 || words.some((word) => [...known, ...shown].includes(word))
      : words.some((word) => shown.includes(word));
  }

  function isUnasked(step: PlannedStep): boolean {
    const earlier = steps.slice(0, steps.indexOf(step));
    const used = stemsOf(earlier.map(textOf).join(" "));
    const wanted = stemsOf(turn.question);
    const isNew = (stem: string) => wanted.has(stem) && !used.has(stem);
    return earlier.length > 0 && ![...stemsOf(textOf(step))].some(isNew);
  }

  const declines = steps.some((step) => isDeclined(step) && !isUnasked(step));
  return steps.filter((step) => {
    if (isCall(step)) return !isVariation(step);
    if (isDeclined(step)) return !isUnasked(step);
    return !isGuess(step, calls) && !(declines && (step.name === SMALL_TALK || isUnasked(step)));
  });
}

/** Words about what a call is yet to look up or work out. */
function isGuess({ name, text }: Remark, calls: Call[]): boolean {
  if (calls.length === 0) return false;
  if (name === SMALL_TALK) return true;
  const given = calls.map(argumentText).join("\n");
  const subjects = stemsOf(given);
  const hasNumbers = /\d/.test(given) && /\d/.test(text);
  return hasNumbers || [...stemsOf(text)].some((stem) => subjects.has(stem));
}

/** Whether two calls write to one target: the arguments that the request limits are the same. */
export function sameTarget(a: Call, b: Call, tool: Tool, turn: Turn): boolean {
  const limited = traitsOf(tool).writes ? Object.keys(allowedValues(tool, turn)) : [];
  const isSame = (name: string) => a.args[name] === b.args[name];
  return a.name === b.name && limited.length > 0 && limited.every(isSame);
}

/** Adds a call for each thing that the request names, and that the plan would describe unseen. */
export function withLookups(steps: PlannedStep[], tools: Tool[], turns: Turn[]): PlannedStep[] {
  const { question } = turns[turns.length - 1];
  const squashed = (text: string) => plain(text).replace(/[^\p{L}\p{N}\n]/gu, "");
  const planned = squashed(steps.filter(isCall).map(argumentText).join("\n"));
  const lookups = tools
    .flatMap((tool) => {
      const calls = traitsOf(tool).lookups?.(question) ?? [];
      return calls.map((args) => ({ name: tool.name, args, byRule: true }));
    })
    .filter((call) => !planned.includes(squashed(argumentText(call))));
  if (lookups.length === 0) return steps;
  return [...lookups, ...steps.filter((step) => isCall(step) || isDeclined(step))];
}
