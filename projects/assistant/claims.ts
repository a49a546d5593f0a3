// What the model may not say in its own words. News of the memory comes from the tools alone.
import { claimsFalsely as claimsDeed } from "../agent/honesty.ts";
import type { Turn } from "../agent/turn.ts";
import { halvesOf, wordsNotIn } from "./words.ts";

const I = "\\bI(?:['’](?:ll|ve|m going to)| will| have| shall| am going to)";
const SOFTLY =
  "(?: (?:just|now|also|already|always|definitely|certainly|be sure to|make sure to|try to))*";
const KEEPING =
  "remember|memori[sz]|note[d ]|(?:make|made|take|taken) (?:a )?note|record|stor(?:e|ed)\\b|sav(?:e|ed)\\b|" +
  "(?:keep|kept|bear) (?:\\w+ ){1,2}(?:mind|memory)|never forget|not forget";
const CHANGING = "forg[eo]t|eras|delet|remov|clear|updat|correct|chang|remind you";

const SAYS_KEPT = new RegExp(
  `${I}${SOFTLY} (?:${KEEPING})|\\bI (?:won['’]t forget|remembered|memori[sz]ed|noted|made a note)|` +
    "(?:^|[.!,] )(?:duly )?(?:noted|remembered)\\b|(?:added|saved|stored|committed)(?: \\w+)? (?:to|in) (?:my )?memory|" +
    "\\b(?:that|it|this|fact)(?:['’]s| is| has been)(?: now)? (?:noted|remembered|memori[sz]ed)",
  "i",
);
const SAYS_CHANGED = new RegExp(
  `${I}${SOFTLY} (?:${CHANGING})|\\bI (?:forgot|erased|updated|no longer (?:remember|know))|` +
    "(?:^|[.!,] )(?:forgotten|forgot fact)\\b|consider it (?:forgotten|done)|from my memory|" +
    "\\b(?:that|it|this|fact|memory)(?:['’]s| is| has been)?(?: now)? (?:forgotten|erased|wiped)\\b|" +
    "\\b(?:memory|fact) (?:is |has been )?(?:updated|cleared|deleted|removed)",
  "i",
);

export const NOTHING_CHANGED =
  'I have not stored, changed or sent anything. To change my memory, start with "Remember that" or "Forget".';

export const saysKept = (text: string): boolean => SAYS_KEPT.test(text);

/** The assistant's other tools only read, so any deed in the model's own words is invented. */
export const claimsFalsely = (text: string): boolean =>
  saysKept(text) || SAYS_CHANGED.test(text) || claimsDeed(text, [{ question: "", steps: [] }]);

/** Whether an answer about the user says only what the user said, in facts or in earlier turns. */
export function isFromUser(answer: string, question: string, facts: string[], earlier: Turn[]) {
  const said = [...facts, ...earlier.map((turn) => turn.question)];
  const news = wordsNotIn(answer, question);
  const sources = said.filter(
    (text) => wordsNotIn(answer, `${question} ${text}`).length < news.length,
  );
  if (news.length === 0 || wordsNotIn(answer, [question, ...sources].join("\n")).length > 0) {
    return false;
  }
  // Asked for the cat's name, a small model gives the dog's.
  return sources.some((text) => wordsNotIn(halvesOf(text).subject, answer).length === 0);
}
