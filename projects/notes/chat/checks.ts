// The model proposes. These functions compare what it wrote with what was said and done.
import { tagsIn, withoutTags } from "../core/tags.ts";
import { keywordsIn, stem, wordsIn } from "../core/text.ts";
import { textToAdd } from "./wording.ts";

const DAY_OR_MONTH =
  /^((mon|tues|wednes|thurs|fri|satur|sun)day|to(day|night|morrow)|january|february|march|april|june|july|august|(septem|octo|novem|decem)ber)$/;
const COUNTS = "two three four five six seven eight nine ten eleven twelve".split(" ");

/** Numbers and dates: what a model must copy and never make up. "three" counts as "3". */
function specifics(text: string): string[] {
  return wordsIn(text).flatMap((word) => {
    if (COUNTS.includes(word)) return [String(COUNTS.indexOf(word) + 2)];
    return DAY_OR_MONTH.test(word) ? [word] : (word.match(/\d+/g) ?? []);
  });
}

const negations = (text: string): string[] =>
  /\b(not|never|no)\b|n['’]t\b/i.test(text) ? ["not"] : [];

const stems = (text: string): string[] => keywordsIn(withoutTags(text)).map(stem);

const missing = (parts: string[], from: string[]): string[] =>
  parts.filter((part) => !from.includes(part));

const CLAIM =
  /(\bI(['’]ve| have|['’]ll| will)?|\b(has|have) been|\b(note|it) (is|was)|^|[.!] )\s*(just |now |also |successfully )?(saved?|add(ed)?|noted|stored?|created?|deleted?|removed?|updated?|changed?|remember|remind|made a note)\b/i;

/** Whether a text says that something was or will be done. Only a tool's result may say that. */
export const claimsADeed = (text: string): boolean => CLAIM.test(text);

/** An answer must take something from the facts, and bring no number, date or name of its own. */
export function isGrounded(answer: string, facts: string, question: string): boolean {
  const known = `${facts}\n${question}`;
  const names = answer.match(/(?<=[\p{Ll},] )\p{Lu}\p{L}+|#\p{L}+/gu) ?? [];
  const news = missing(stems(facts), stems(question));
  return (
    missing(specifics(answer), specifics(known)).length === 0 &&
    missing(names.flatMap(wordsIn), wordsIn(known)).length === 0 &&
    stems(answer).some((word) => news.includes(word)) &&
    !claimsADeed(answer)
  );
}

/**
 * The text to save: the model's if it is true to the message, and the user's own words if not.
 * `earlier` is the conversation so far. A tag may also come from the skills.
 */
export function textToSave(
  proposed: string,
  message: string,
  earlier: string,
  skills: string,
): string {
  const own = textToAdd(message) || message;
  // A model often copies the "remember to" as well.
  const copiesOpening = wordsIn(proposed)[0] !== wordsIn(own)[0];
  const written = (copiesOpening && textToAdd(proposed)) || proposed;
  const said = `${earlier}\n${message}`;
  const isFaithful =
    stems(written).length > 0 &&
    missing(stems(written), stems(said)).length <= stems(written).length / 4 &&
    missing(stems(own), stems(written)).length <= Math.max(3, stems(own).length / 4) &&
    missing(specifics(written), specifics(said)).length === 0 &&
    missing(specifics(own), specifics(written)).length === 0 &&
    missing(negations(own), negations(written)).length === 0 &&
    missing(tagsIn(written), [...wordsIn(message), ...tagsIn(`${message}\n${skills}`)]).length ===
      0;
  if (!isFaithful) return own;
  return [written, ...missing(tagsIn(message), tagsIn(written)).map((tag) => `#${tag}`)].join(" ");
}
