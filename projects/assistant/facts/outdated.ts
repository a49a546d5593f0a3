// Whether a new fact replaces a stored one. Search finds the candidates, and the model names the
// subject of each. A fact on the same subject is replaced.
import { AIMessage, HumanMessage, type BaseMessage } from "@langchain/core/messages";
import { recall } from "../../../lib/facts.ts";
import { termsOf } from "../../../lib/kit/documents/terms.ts";
import { listFacts, type Database, type Fact } from "../../../lib/kit/memory/index.ts";
import { record, TEXT, type Schema } from "../../agent/actions.ts";

export type AskAside = (chat: BaseMessage[], schema: Schema) => Promise<Record<string, unknown>>;

const MIN_SIMILARITY = 0.35;
const CANDIDATES = 2;

/** A small model cannot say whether a fact is outdated, but it can name what each fact is about. */
const SCHEMA = record({ old: TEXT, new: TEXT });

const EXAMPLES = [
  ["My aunt is 60.", "My uncle is 64.", "aunt's age", "uncle's age"],
  ["I bank with Alba.", "Switched to Nordbank.", "my bank", "my bank"],
  ["I like jazz.", "I like opera as well.", "a taste", "another taste"],
];

const ask = (old: string, news: string): HumanMessage =>
  new HumanMessage(`Old: ${old}\nNew: ${news}`);

const SHOWN = EXAMPLES.flatMap(([old, news, was, is]) => [
  ask(old, news),
  new AIMessage(JSON.stringify({ old: was, new: is })),
]);

/** The model may copy the label into its reply, as in "new landlord". */
const subjectOf = (named: unknown): string =>
  [...termsOf(String(named ?? ""))].filter((term) => term !== "old" && term !== "new").join();

/** `said` is the user's sentence. It may name the old state, which `fact` leaves out. */
export async function outdatedBy(
  memory: Database,
  { fact, said }: { fact: string; said: string },
  askAside: AskAside,
  spared: string[],
): Promise<Fact | undefined> {
  const facts = listFacts(memory);
  if (facts.length === 0 || facts.some(({ text }) => text === fact)) return undefined;
  const near = [
    ...(await recall(memory, fact, MIN_SIMILARITY)),
    ...(await recall(memory, said, MIN_SIMILARITY)),
  ]
    .filter(({ id }) => !spared.includes(String(id)))
    .sort((a, b) => b.score - a.score);
  const candidates = [...new Map(near.map((one) => [one.id, one])).values()].slice(0, CANDIDATES);
  for (const old of candidates) {
    const subjects = await askAside([...SHOWN, ask(old.text, said)], SCHEMA);
    const [was, is] = [subjects.old, subjects.new].map(subjectOf);
    if (was !== "" && was === is) return old;
  }
  return undefined;
}
