// The model chooses what to do. The words that are saved or shown come from the user, the notes
// and the skills, so no check has to recognise a false sentence.
import { tagsIn, withoutTags } from "../core/tags.ts";
import { keywordsIn, stem, wordsIn } from "../core/text.ts";
import { COMMANDS, route } from "./router.ts";
import { textToAdd } from "./wording.ts";

const stems = (text: string): string[] => keywordsIn(withoutTags(text)).map(stem);

const missing = (parts: string[], from: string[]): string[] =>
  parts.filter((part) => !from.includes(part));

/** An answer may use only the words of the facts, and must say more than the question did. */
export function isGrounded(answer: string, facts: string, question: string): boolean {
  return (
    missing(keywordsIn(answer).map(stem), wordsIn(facts).map(stem)).length === 0 &&
    missing(stems(answer), stems(question)).length > 0
  );
}

/** The reply when no tool ran. The model may have written "Saved!", so only a skill's words show. */
export function smallTalk(proposed: string, skills: string): string {
  const isFromSkill = proposed.trim() && skills.includes(JSON.stringify(proposed));
  return isFromSkill ? `${proposed}\nNothing was changed.` : `Nothing was changed. ${COMMANDS}`;
}

const BETWEEN_CLAUSES = /[,;.]?\s+(?:and then|then|and)\s+|[,;.]\s+/gi;

/** Drops a last clause only if both the model and the router take it for the second request. */
function withoutSecondRequest(text: string, proposed: string, nextTool: string): string {
  const last = [...text.matchAll(BETWEEN_CLAUSES)].at(-1);
  if (!last) return text;
  const clause = text.slice(last.index + last[0].length);
  const isRequest = route(clause)?.name === nextTool && !proposed.includes(clause);
  return isRequest ? text.slice(0, last.index) : text;
}

/** The user's own words. The model's text can add only a tag from the message or the skills. */
export function textToSave(proposed: string, message: string, nextTool: string, skills: string) {
  const own = withoutSecondRequest(textToAdd(message) || message, proposed, nextTool);
  const allowed = [...wordsIn(message), ...tagsIn(skills)];
  const tags = missing(tagsIn(proposed), tagsIn(own)).filter((tag) => allowed.includes(tag));
  return [own, ...tags.map((tag) => `#${tag}`)].join(" ");
}

/** For "save that": the earlier message that the model took its words from, if not from this one. */
export function earlierSource(proposed: string, message: string, earlier: string[]) {
  const words = stems(proposed);
  const isOwn = stems(textToAdd(message) ?? "").length > 0;
  if (isOwn || missing(words, stems(message)).length < words.length) return undefined;
  return earlier.findLast((text) => words.length > 0 && !missing(words, stems(text)).length);
}
