// All that code changes in the model's plan, in order.
import { settings } from "../../../lib/kit/system/settings.ts";
import { isDeclined, SMALL_TALK } from "../../agent/actions.ts";
import type { PlannedStep } from "../../agent/turn.ts";
import { searchInstead, withoutSecondSearch } from "./documents.ts";
import { withMissedFact, withoutEmptyRecalls, withOwnWords, withRecall } from "./memory.ts";
import type { Situation } from "./situation.ts";

const WEB_IS_OFF =
  "The web is off. To switch it on, set WEB in .env to sample, wikipedia or searxng.";

export async function revisePlan(
  planned: PlannedStep[],
  situation: Situation,
): Promise<PlannedStep[]> {
  let steps = await withoutEmptyRecalls(withoutSecondSearch(planned), situation);
  steps = withOwnWords(await withMissedFact(steps, situation), situation);
  const search = await searchInstead(steps, situation);
  return search ? [search] : withRecall(steps.map(withWebAdvice), situation);
}

/** With the web off the model has no such tool, and makes up a name for it. */
function withWebAdvice(step: PlannedStep): PlannedStep {
  const wantsWeb = isDeclined(step) && /web|online|internet|url|page|wiki/i.test(step.name);
  return wantsWeb && settings.web === "off" ? { name: SMALL_TALK, text: WEB_IS_OFF } : step;
}
