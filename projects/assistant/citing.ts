// Answers from documents and web pages. The model words the answer. Code finds where its words
// came from and adds the citation, so a citation is never invented.
import { truncate } from "../../lib/kit/system/truncate.ts";
import type { Source } from "./sources.ts";
import { contentWords, sentencesOf, wordsNotIn } from "./words.ts";

export const NOT_IN_DOCUMENTS = "I did not find that in the documents.";
export const NOT_ON_WEB = "I did not find that on the web.";

/** The share of an answer's own words that its sources must hold. All its numbers must be there. */
const MIN_SUPPORT = 2 / 3;
const MAX_CITATIONS = 3;
const MAX_QUOTE_CHARACTERS = 300;

/** Brackets after a space. Those in `argv[0]` are part of the answer. */
const OWN_CITATION = /(?:^|\s)\[[^\]]*\]/g;

const DECLINES =
  /\b(not|n['’]t) (there|in the (text|passages?|documents?|sources?)|(explicitly )?(mention|specif|stat(e|ed)\b|say|contain|know|find))|\bno (information|mention)\b|cannot (find|be determined)/i;

/** What the model reads: the sources, then the question once more. */
export function sourceReport(sources: Source[], question: string): string {
  const texts = sources.map(({ text }) => text.replace(/\s+/g, " "));
  return (
    `Result:\n${texts.join("\n\n")}\nQuestion: ${truncate(question, 400)}\n` +
    'Answer in one full sentence, in the words of the result. If it does not say, answer "Not there."'
  );
}

/** The answer with its citations, or undefined if the sources do not bear it out. */
export function cited(written: string, question: string, sources: Source[]): string | undefined {
  const answer = written.replace(OWN_CITATION, "").trim();
  if (DECLINES.test(answer)) return undefined;
  // "Yes, dogs are allowed" adds no word to its question, and then all its words have to be found.
  const own = wordsNotIn(answer, question);
  const claimed = own.length > 0 ? own : contentWords(answer);
  const asked = contentWords(question);

  let missing = claimed;
  const citations = new Set<string>();
  const indexed = sources.map((source) => ({
    ...source,
    words: new Set(contentWords(source.text)),
  }));
  while (citations.size < MAX_CITATIONS && !isEnough(missing, claimed)) {
    const score = ({ words }: (typeof indexed)[number]) =>
      countIn(missing, words) + countIn(asked, words) / (asked.length + 1);
    const best = indexed.toSorted((a, b) => score(b) - score(a))[0];
    if (!best || countIn(missing, best.words) === 0) break;
    citations.add(best.citation);
    missing = missing.filter((word) => !best.words.has(word));
  }
  const isSupported = citations.size > 0 && isEnough(missing, claimed);
  const namesUnknown = missing.some((word) => namesIn(answer).includes(word));
  return isSupported && !namesUnknown ? `${answer} ${[...citations].join(" ")}` : undefined;
}

const countIn = (wanted: string[], words: Set<string>): number =>
  wanted.filter((word) => words.has(word)).length;

const isEnough = (missing: string[], claimed: string[]): boolean =>
  !missing.some((word) => /\d/.test(word)) && missing.length <= claimed.length * (1 - MIN_SUPPORT);

/** Words with a capital letter inside a sentence. */
const namesIn = (text: string): string[] =>
  contentWords(text.match(/(?<=[\p{Ll},] )\p{Lu}\p{L}+/gu)?.join(" ") ?? "");

/** Says that there is no answer. The model may have missed it, so the nearest sentence is shown. */
export function notThere(verdict: string, question: string, sources: Source[]): string {
  const asked = contentWords(question);
  const [best] = sources
    .flatMap(({ citation, text }) =>
      sentencesOf(text.replace(/(?<!\n)\n(?!\n)/g, " ")).map((sentence) => {
        const shared = countIn(asked, new Set(contentWords(sentence)));
        return { citation, sentence, shared };
      }),
    )
    .sort((a, b) => b.shared - a.shared);
  if (!best || best.shared < Math.max(1, asked.length / 2)) return verdict;
  return `${verdict} The nearest is: "${truncate(best.sentence, MAX_QUOTE_CHARACTERS)}" ${best.citation}`;
}
