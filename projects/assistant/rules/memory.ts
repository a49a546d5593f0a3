// What is stored, and when a stored fact is shown although the model did not ask for it.
import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { shareHeld, termsOf } from "../../../lib/kit/documents/terms.ts";
import { listFacts } from "../../../lib/kit/memory/index.ts";
import { truncate } from "../../../lib/kit/system/truncate.ts";
import { NO_TOOL, record, SMALL_TALK, TEXT } from "../../agent/actions.ts";
import { isCall, isSameCall, type PlannedStep, type Remark } from "../../agent/turn.ts";
import { factsAbout, factsHolding } from "../facts/find.ts";
import { inOwnWords, withChangesWhole } from "../facts/own-words.ts";
import { isNamed, MAX_QUERY_CHARACTERS, type Situation } from "./situation.ts";

/** Any two sentences about "me" can score 0.3. */
const NEAR_FACT = 0.33;

const UNCHECKED =
  "The model's own answer follows. Nothing has checked it, so do not rely on it for your health or safety.";

const askForFact = (message: string): HumanMessage =>
  new HumanMessage(`Message: ${message}\nWrite down the fact in it, if it tells one.`);

const FACT_EXAMPLES = [
  ["thanks, that helps", ""],
  ["Lost the Nokia, got a Pixel", "My phone is a Pixel."],
  ["tell me how tides work", ""],
  ["I knit.", "I knit."],
].flatMap(([message, fact]) => [askForFact(message), new AIMessage(JSON.stringify({ fact }))]);

/** With many tools to choose from, a small model often only replies to a statement. So it is asked again. */
export async function withMissedFact(
  steps: PlannedStep[],
  { memory, turns, askAside }: Situation,
): Promise<PlannedStep[]> {
  const { question } = turns[turns.length - 1];
  const onlyReplies = steps.every(({ name }) => [...NO_TOOL, "recall"].includes(name));
  if (!onlyReplies || question.includes("?") || termsOf(question).size < 2) return steps;
  // A question may lack its question mark. It then has no word that a stored fact lacks.
  if (factsHolding(memory, question).length > 0) return steps;
  const { fact } = await askAside([...FACT_EXAMPLES, askForFact(question)], record({ fact: TEXT }));
  if (typeof fact !== "string" || factsHolding(memory, fact).length > 0) return steps;
  // Given a request, the model may write its own answer down as the fact.
  if (shareHeld(question, [...termsOf(fact)]) < 0.5) return steps;
  return [{ name: "remember", args: { fact }, byRule: true }];
}

/** The memory changes only by what the user wrote. */
export function withOwnWords(steps: PlannedStep[], { memory, turns }: Situation): PlannedStep[] {
  const { question } = turns[turns.length - 1];
  const previous = turns.at(-2)?.question ?? "";
  const stored = listFacts(memory).map(({ text }) => text);
  const said = termsOf(`${question}\n${previous}`);
  const checked = steps.flatMap((step): PlannedStep[] => {
    if (isNamed("forget")(step)) {
      return [...termsOf(String(step.args.about))].some((term) => said.has(term)) ? [step] : [];
    }
    if (!isNamed("remember")(step)) return [step];
    const written = String(step.args.fact);
    // "Please keep that" points at the message before.
    const fact =
      inOwnWords(written, question, [...stored, previous]) ?? inOwnWords(written, previous, []);
    if (fact) return [{ ...step, args: { fact } }];
    // A model that answers a question by storing a fact was thinking of that fact.
    return question.includes("?")
      ? [{ name: "recall", args: { query: written }, byRule: true }]
      : [];
  });
  const storing = checked.filter(isNamed("remember"));
  const facts = withChangesWhole(
    storing.map(({ args }) => String(args.fact)),
    question,
    stored,
  );
  for (const [i, call] of storing.entries()) call.args = { fact: facts[i] };
  const calls = checked.filter(isCall);
  const once = checked.filter(
    (step) => !isCall(step) || calls.find((one) => isSameCall(one, step)) === step,
  );
  return once.length > 0 || steps.length === 0
    ? once
    : [{ name: SMALL_TALK, text: "I did not understand that." }];
}

/** A model tries a query in several forms. Those that find nothing would contradict one that does. */
export async function withoutEmptyRecalls(
  steps: PlannedStep[],
  { memory }: Situation,
): Promise<PlannedStep[]> {
  const empty: PlannedStep[] = [];
  for (const call of steps.filter(isNamed("recall")).slice(1)) {
    if ((await factsAbout(memory, String(call.args.query))).length === 0) empty.push(call);
  }
  return steps.filter((step) => !empty.includes(step));
}

/** A small model misreads its profile. So a fact that bears on its own answer is shown, with a warning. */
export async function withRecall(
  steps: PlannedStep[],
  { memory, turns }: Situation,
): Promise<PlannedStep[]> {
  const answers = steps.filter((step): step is Remark => NO_TOOL.includes(step.name));
  if (answers.length < steps.length) return steps;
  const words = [turns[turns.length - 1].question, ...answers.map(({ text }) => text)];
  const query = truncate(words.join(" "), MAX_QUERY_CHARACTERS);
  const [fact] = await factsAbout(memory, query);
  if (!fact || fact.score < NEAR_FACT) return steps;
  const recall = { name: "recall", args: { query }, byRule: true };
  const onlyRepeats = answers.every(({ text }) => factsHolding(memory, text).length > 0);
  return onlyRepeats ? [recall] : [recall, { name: SMALL_TALK, text: UNCHECKED }, ...steps];
}
