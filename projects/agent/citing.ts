// An answer from passages or pages. The model words it. Code finds the sentences that support it and
// adds their citation, so a citation is never invented.
import type { Source } from "../../lib/kit/chat/tool-traits.ts";
import { sentencesOf, shareHeld, termsOf } from "../../lib/kit/documents/terms.ts";
import { truncate } from "../../lib/kit/system/truncate.ts";
import { isGrounded, specifics, withoutThousands } from "./grounding.ts";

/** How likely it is, from 0 to 1, that a claim follows from a text, and that the text denies it. */
export type Inference = (
  text: string,
  claim: string,
) => Promise<{ entailment: number; contradiction: number }>;

export const NOT_FOUND = "I did not find that";

/** An answer is in a source's words if that holds this share of those that it adds to the question. */
const MIN_SHARE = 2 / 3;
const LIKELY = 0.6;
/** How many stretches of the sources are compared with an answer. */
const CANDIDATES = 4;
const MAX_QUOTE_CHARACTERS = 300;

/** Brackets after a space. Those in `argv[0]` are part of the answer. */
const OWN_CITATION = /(?:^|\s)\[[^\]]*\]/g;

const NUMBERS =
  `zero, one first once, two second twice, three third, four fourth, five fifth, six sixth,
  seven seventh, eight eighth, nine ninth, ten tenth, eleven eleventh, twelve twelfth dozen`
    .split(",")
    .map((names) => names.trim().split(" "));

/** "Every third day" and "every 3 days" have the same number. "One" is too often no number. */
const withDigits = (text: string, least: number): string =>
  text.replace(/(?<=\d)(st|nd|rd|th)\b/g, "").replace(/\p{L}+/gu, (word) => {
    const value = NUMBERS.findIndex((names) => names.includes(word.toLowerCase()));
    return value >= least ? String(value) : word;
  });

const numbersIn = (text: string, least: number): string[] => specifics(withDigits(text, least));

/** To the entailment model, "1,200" contradicts "1200". */
const oneSpelling = (text: string): string => withDigits(withoutThousands(text), 2);

const claimTerms = (text: string): Set<string> => termsOf(oneSpelling(text));

const shareIn = (text: string, terms: string[]): number => shareHeld(oneSpelling(text), terms);

/** Each run of `length` sentences or fewer, and those that hold most of the terms first. */
function stretches(sources: Source[], length: number, terms: string[]): Source[] {
  const all = sources.flatMap(({ citation, text }) => {
    const sentences = sentencesOf(text);
    return sentences.flatMap((_, start) =>
      sentences.slice(start, start + length).map((_, more) => {
        const stretch = sentences.slice(start, start + more + 1).join(" ");
        return { citation, text: stretch, share: shareIn(stretch, terms) - 0.05 * more };
      }),
    );
  });
  return all.sort((a, b) => b.share - a.share);
}

/** The answer with its citation, or undefined if no source supports it. */
export async function cite(
  written: string,
  question: string,
  sources: Source[],
  infer?: Inference,
): Promise<string | undefined> {
  const answer = written.replace(OWN_CITATION, "").trim();
  const terms = [...claimTerms(answer)];
  const asked = claimTerms(question);
  const added = terms.filter((term) => !asked.has(term));
  // Numbers and names are what a model invents most readily, and no other word can stand for them.
  const everything = [question, ...sources.flatMap(({ citation, text }) => [citation, text])].join(
    "\n",
  );
  if (!isGrounded(withDigits(answer, 2), `${everything}\n${withDigits(everything, 0)}`))
    return undefined;

  for (const { citation, text } of stretches(sources, 3, [...terms, ...added]).slice(
    0,
    CANDIDATES,
  )) {
    const given = numbersIn(`${text}\n${question}`, 0);
    if (!numbersIn(answer, 2).every((number) => given.includes(number))) continue;
    const { entailment = 0, contradiction = 0 } =
      (await infer?.(oneSpelling(text), oneSpelling(answer))) ?? {};
    const isInItsWords = shareIn(text, added.length > 0 ? added : terms) >= MIN_SHARE;
    if (entailment >= LIKELY || (isInItsWords && contradiction < LIKELY))
      return `${answer} ${citation}`;
  }
  return undefined;
}

/** Says that there is no answer. The model may have missed it, so the nearest sentence is shown. */
export function notFound(question: string, sources: Source[], place = "in the sources"): string {
  const verdict = `${NOT_FOUND} ${place}.`;
  const asked = [...claimTerms(question)];
  const [best] = stretches(sources, 1, asked);
  if (!best || shareIn(best.text, asked) < 0.5) return verdict;
  return `${verdict} The nearest is: "${truncate(best.text, MAX_QUOTE_CHARACTERS)}" ${best.citation}`;
}
