// The conversation as the model reads it. The stored one is never changed.
import { wasDeleted, type Database } from "../../lib/kit/memory/index.ts";
import type { ToolStep, Turn } from "../agent/turn.ts";

/** Code adds this to a reply. A model that read it would copy it. */
export const NOTHING_STORED = "\n(Nothing was stored.)";

const MEMORY_TOOLS = ["remember", "recall", "correct", "forget"];

/** Release 0.1.0 stored no findings, so its facts' numbers are read from the text. */
const factsTouched = ({ findings, result }: ToolStep): string[] =>
  findings?.found ?? [...result.matchAll(/^[^"\n]*\bfact (\d+): "/gim)].map(([, id]) => id);

/**
 * The turns that the model may read. One that quotes a fact which has been deleted is left out, or
 * else "forget" would have no effect until that turn left the window. So is one that was cut off.
 */
export function visibleTurns(turns: Turn[], memory: Database): Turn[] {
  const isCurrent = (step: ToolStep) =>
    !MEMORY_TOOLS.includes(step.name) ||
    factsTouched(step).every((id) => !wasDeleted(memory, Number(id)));
  const earlier = turns
    .slice(0, -1)
    .filter(({ answer, steps }) => answer !== undefined && steps.every(isCurrent))
    .map((turn) => ({
      ...turn,
      steps: turn.steps.map(briefly),
      answer: turn.answer?.replace(NOTHING_STORED, ""),
    }));
  return [...earlier, turns[turns.length - 1]];
}

/** Old passages would fill the window in three turns, and their gist is in the answer. */
function briefly(step: ToolStep): ToolStep {
  // The model never writes a correction itself, and must not learn to.
  if (step.name === "correct") {
    return briefly({ ...step, name: "remember", args: { fact: step.args.fact } });
  }
  const isInAnswer =
    MEMORY_TOOLS.includes(step.name) || step.findings?.sources || step.findings?.answer;
  return isInAnswer ? { ...step, report: "Done." } : step;
}
