// The conversation as the model reads it. The stored one is never changed.
import { wasDeleted, type Database } from "../../lib/kit/memory/index.ts";
import type { ToolStep, Turn } from "../agent/turn.ts";
import { withFacts } from "./examples.ts";
import { READING_TOOLS } from "./sources.ts";
import { factsIn } from "./tools/memory.ts";

/** Code makes these calls, and the model's prompt does not list them. */
const UNLISTED = ["recall", "forget", "fetch_page"];

export const recalledIn = ({ steps }: Turn): ReturnType<typeof factsIn> =>
  steps.filter(({ name }) => name === "recall").flatMap(({ result }) => factsIn(result));

/** Recalled facts go in front of the question. */
export function asRead(turn: Turn): Turn {
  const facts = recalledIn(turn).map(({ text }) => text);
  const steps = turn.steps.filter(({ name }) => !UNLISTED.includes(name));
  return { ...turn, question: withFacts(turn.question, facts), steps };
}

/**
 * The earlier turns. One that quotes a fact which has been deleted is left out, or else
 * "forget" would have no effect until that turn left the window. So is one that was cut off.
 */
export function earlierTurns(turns: Turn[], memory: Database): Turn[] {
  const isCurrent = ({ name, result }: ToolStep) =>
    READING_TOOLS.includes(name) || factsIn(result).every(({ id }) => !wasDeleted(memory, id));
  return turns
    .filter(({ answer, steps }) => answer !== undefined && steps.every(isCurrent))
    .map(asRead)
    .map((turn) => ({ ...turn, steps: turn.steps.map(briefly) }));
}

/** Old passages would fill the window in three turns, and their gist is in the answer. */
function briefly(step: ToolStep): ToolStep {
  if (step.name === "correct") return briefly({ ...step, name: "remember" });
  if (step.name === "time" || step.name === "calc") return step;
  return { ...step, report: `Result:\n${step.failed ? "It failed." : "(left out)"}` };
}
