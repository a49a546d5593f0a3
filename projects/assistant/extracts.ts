// The few lines of some passages or pages that the model gets to read. On a CPU, reading is most of
// an answer's time, and a small model is misled by all that it does not need.
import { chunk } from "../../lib/chunks.ts";
import { bestPart, flat, hybridScore } from "../../lib/documents.ts";
import { embed } from "../../lib/embeddings.ts";
import type { Source } from "../../lib/kit/chat/tool-traits.ts";
import { shareHeld, termsOf } from "../../lib/kit/documents/terms.ts";

/** The characters of each extract. The best hit gets most of the text around it. */
const SIZES = [500, 300, 200];

interface Sentence {
  source: Source;
  paragraph: number;
  text: string;
  score: number;
}

/** `share` says how much of the question a text holds. By default all its words weigh the same. */
export async function bestExtracts(
  sources: Source[],
  question: string,
  share = equalShare(question),
): Promise<Source[]> {
  const sentences = await scoreSentences(sources, question, share);
  const shown = new Set<string>();
  const extracts: Source[] = [];
  for (const size of SIZES) {
    const [hit] = sentences
      .filter(({ text }) => !shown.has(text))
      .sort((a, b) => b.score - a.score);
    if (!hit) break;
    const around = growAround(hit, sentences, size, shown);
    for (const { text } of around) shown.add(text);
    const text = around.map(
      (one, i) => (one.paragraph === around[i - 1]?.paragraph ? " " : "\n\n") + one.text,
    );
    extracts.push({ citation: hit.source.citation, text: text.join("").trim() });
  }
  return extracts;
}

function equalShare(question: string): (text: string) => number {
  const asked = [...termsOf(question)];
  return (text) => shareHeld(text, asked);
}

/** As a passage is scored: by the sentence and its paragraph, in meaning and in keywords. */
async function scoreSentences(
  sources: Source[],
  question: string,
  share: (text: string) => number,
) {
  const wanted = await embed(question);
  const sentences: Sentence[] = [];
  for (const source of sources) {
    for (const [paragraph, whole] of source.text.split(/\n\s*\n/).entries()) {
      const context = await bestPart(wanted, [whole]);
      const parts = whole.split(/(?<=[.!?])\s+/).flatMap((one) => chunk(one, SIZES[0], 0));
      for (const text of parts.map(flat)) {
        const meaning = (context + (await bestPart(wanted, [text]))) / 2;
        const score = hybridScore(meaning, (share(whole) + share(text)) / 2);
        sentences.push({ source, paragraph, text, score });
      }
    }
  }
  return sentences;
}

/** The hit with as many of its neighbours as fit. Those in its own paragraph come first. */
function growAround(hit: Sentence, all: Sentence[], size: number, shown: Set<string>): Sentence[] {
  let first = all.indexOf(hit);
  let last = first;
  let room = size - hit.text.length;
  const rank = (one: Sentence) => one.score + Number(one.paragraph === hit.paragraph);
  for (;;) {
    const [next] = [all[first - 1], all[last + 1]]
      .filter((one) => one?.source === hit.source && !shown.has(one.text) && one.text.length < room)
      .sort((a, b) => rank(b) - rank(a));
    if (!next) return all.slice(first, last + 1);
    if (next === all[first - 1]) first--;
    else last++;
    room -= next.text.length;
  }
}
