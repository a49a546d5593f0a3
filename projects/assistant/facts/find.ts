// Which stored facts bear on a text: lesson 10's search by meaning, and also by words.
import { recall } from "../../../lib/facts.ts";
import { termsOf } from "../../../lib/kit/documents/terms.ts";
import { listFacts, type Database, type Fact } from "../../../lib/kit/memory/index.ts";

export type ScoredFact = Fact & { score: number };

const MIN_SIMILARITY = 0.25;
/** A fact that is further behind the best one is about something else. */
const MARGIN = 0.12;
/** Every prompt holds the profile, and a CPU reads about a hundred characters a second. */
const PROFILE_CHARACTERS = 800;

/** The facts that hold every keyword of a text. The first five letters must agree. */
export function factsHolding(memory: Database, text: string): Fact[] {
  const starts = (of: string) =>
    [...termsOf(of)].map((term) => (/\d/.test(term) ? term : term.slice(0, 5)));
  const wanted = starts(text);
  if (wanted.length === 0) return [];
  return listFacts(memory).filter((fact) => wanted.every((one) => starts(fact.text).includes(one)));
}

/** Best first. An embedding model may not know a name, so a fact with all the words counts too. */
export async function factsAbout(memory: Database, text: string): Promise<ScoredFact[]> {
  if (listFacts(memory).length === 0) return [];
  const near = await recall(memory, text, MIN_SIMILARITY);
  const close = near.filter(({ score }) => score >= near[0].score - MARGIN);
  // To an embedding model, a dog's name and a cat's are nearly the same.
  const shared = (fact: Fact) =>
    [...termsOf(fact.text)].filter((term) => termsOf(text).has(term)).length;
  const best = close.filter((fact) => shared(fact) >= shared(close[0]));
  const literal = factsHolding(memory, text).filter(({ id }) => !best.some((one) => one.id === id));
  return [...best, ...literal.slice(-3).map((fact) => ({ ...fact, score: MIN_SIMILARITY }))];
}

/** All the facts if they fit. If not, those that bear on the question and then the latest. */
export async function profileOf(memory: Database, question: string): Promise<string[]> {
  const facts = listFacts(memory);
  const fitting = (wanted: Fact[]) => {
    let room = PROFILE_CHARACTERS;
    return new Set(wanted.filter(({ text }) => (room -= text.length) >= 0).map(({ id }) => id));
  };
  let kept = fitting(facts.toReversed());
  const missed =
    kept.size < facts.length &&
    (await factsAbout(memory, question)).filter(({ id }) => !kept.has(id));
  if (missed) kept = fitting([...missed, ...facts.toReversed()]);
  return facts.filter(({ id }) => kept.has(id)).map(({ text }) => text);
}
