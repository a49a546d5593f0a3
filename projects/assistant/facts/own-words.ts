// A fact is stored in the user's words. The model may shorten and reorder them, and code checks that
// it added nothing, so neither its slip nor a web page can plant a fact.
import { sentencesOf, termsOf } from "../../../lib/kit/documents/terms.ts";

const NEGATION = /\b(no|not|never|cannot)\b|n['’]t\b/i;

const clausesOf = (text: string): string[] =>
  text.split(/[,;:.!?]\s+|\s+(?:and|but)\s+/).filter((clause) => clause.trim());

/** The part that has the most of these terms, if any has one. */
function closest(parts: string[], terms: string[]): string | undefined {
  const counts = parts.map((part) => terms.filter((term) => termsOf(part).has(term)).length);
  const most = Math.max(0, ...counts);
  return most > 0 ? parts[counts.indexOf(most)] : undefined;
}

/** Codes and passwords: words with a digit or a symbol, whose every character counts. */
const codesIn = (text: string): string[] =>
  text
    .split(/\s+/)
    .map((word) => word.replace(/^["“(]|[.,;:?"”)]+$/g, ""))
    .filter((word) => /[^\p{L}\p{M}'’]/u.test(word.replace(/(?<=^\p{L}+)!$/u, "")));

/**
 * The model's wording of a fact if it is true to the message, or else the sentence that it came from.
 * Undefined if it came from none. `known` is what the user said before: a correction may reuse that.
 */
export function inOwnWords(written: string, message: string, known: string[]): string | undefined {
  const terms = [...termsOf(written)];
  const old = termsOf(known.join("\n"));
  const fresh = terms.filter((term) => !old.has(term));
  const clause = closest(clausesOf(message), [...terms, ...fresh]);
  if (!clause) return undefined;

  const said = termsOf(message);
  const shares = (code: string) => [...termsOf(code)].some((term) => terms.includes(term));
  const isTrue =
    fresh.every((term) => said.has(term)) &&
    NEGATION.test(written) === NEGATION.test(clause) &&
    codesIn(clause).every((code) => !shares(code) || written.includes(code)) &&
    // A fact with no new word may be the very one that the message takes back.
    (fresh.length > 0 || [...termsOf(clause)].every((term) => old.has(term)));
  if (isTrue) return written;
  const statements = sentencesOf(message).filter((sentence) => !sentence.endsWith("?"));
  return closest(statements, [...terms, ...fresh]);
}

/**
 * "I left Acme, I am at Bolt now" is one change: taken apart, its second half is about nothing. So a
 * sentence stays whole if it gives several facts, and one of them repeats a name or number that is stored.
 */
export function withChangesWhole(facts: string[], message: string, stored: string[]): string[] {
  const values = termsOf(
    stored.flatMap((text) => text.match(/(?<= )[\p{Lu}\d]\S+/gu) ?? []).join(" "),
  );
  const sentences = facts.map((fact) => closest(sentencesOf(message), [...termsOf(fact)]));
  return facts.map((fact, i) => {
    const together = facts.filter((_, j) => sentences[j] === sentences[i]);
    const isChange =
      together.length > 1 && [...termsOf(together.join(" "))].some((term) => values.has(term));
    return (isChange && sentences[i]) || fact;
  });
}
