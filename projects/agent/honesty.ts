// The model words the answer; code checks it against what really happened.
import { argumentText, evidenceIn, isGrounded, plain, specifics } from "./grounding.ts";
import { foundNothing, type ToolStep, type Turn } from "./turn.ts";

const DEEDS =
  "saved|stored|(?:written|wrote|added|put)(?: \\w+){0,2} (?:to|in|into) \\S+\\.\\w+|" +
  "remembered|forgotten|sent|e-?mailed|deleted|removed|booked|scheduled|ordered|enrolled|set (?:an?|the|your)";

const CLAIM = new RegExp(
  "(?:\\bI(?:['’]ve| have)?|\\b(?:has|have) been|\\b(?:is|are) now|(?<=^|[.!] )(?=saved\\b)|" +
    "\\b(?:file|note|text|result|it) (?:is|was))" +
    `\\s*(?:(?:just|now|already|also|successfully) )?(${DEEDS})\\b|` +
    "\\b(?:I(?:['’]ve| have)?(?= created (?:a|the) file)|(?<=^|[.!] )file) (saved|created)|" +
    "\\bI(?:['’]ll| will) (remember)\\b",
  "gi",
);

/** No claim is longer than this, so a stream that holds this many words back never shows one. */
export const LONGEST_CLAIM_WORDS = 9;

export const NOTHING_DONE =
  "I did not do that: no tool ran, so nothing was saved, sent or changed.";

const succeeded = ({ steps }: Turn): ToolStep[] => steps.filter((step) => !step.failed);

const deedsIn = (text: string): string[] =>
  [...text.matchAll(CLAIM)].map((match) => plain(match[1] ?? match[2] ?? match[3]));

/** Whether a text reports an action that no tool of the latest turn has reported. */
export function claimsFalsely(text: string, turns: Turn[]): boolean {
  const results = succeeded(turns[turns.length - 1]).map(({ result }) => plain(result));
  return deedsIn(text).some((deed) => !results.some((result) => result.includes(deed)));
}

/** Whether a text gives the best thing that a step found, or else one of its new numbers or codes. */
function passesOn(text: string, step: ToolStep, question: string): boolean {
  const said = specifics(text);
  const best = step.findings?.found[0];
  if (best) {
    const both = `${text}\n${question}`;
    return plain(both).includes(plain(best)) && isGrounded(best, both);
  }
  const given = specifics(argumentText(step));
  const news = specifics(step.result).filter((word) => !given.includes(word));
  return news.length === 0 || news.some((word) => said.includes(word));
}

function isFaithful(text: string, turns: Turn[]): boolean {
  const turn = turns[turns.length - 1];
  const steps = succeeded(turn);
  return (
    isGrounded(text, [evidenceIn([turn]), ...steps.map(argumentText)].join("\n")) &&
    steps.every((step) => passesOn(text, step, turn.question)) &&
    !claimsFalsely(text, turns)
  );
}

/** Asked to word bad news, a small model makes up something better. */
export const needsNoWording = (step: ToolStep): boolean =>
  step.failed || foundNothing(step) || step.findings?.answer !== undefined;

/** What happened in a turn, in the tools' own words. A failure that a retry made good is left out. */
export function plainAccount({ steps }: Turn): string {
  const retried = steps.findIndex(({ failed }) => failed);
  const lines = steps
    .filter((step, index) => index !== retried || steps[index + 1]?.name !== step.name)
    .map(({ name, failed, result, findings }) =>
      failed ? `${name} failed. ${result}` : (findings?.answer ?? result),
    );
  return [...new Set(lines)].join("\n");
}

/** A model that names one match makes it sound like the only one. */
function countsIn(turn: Turn): string[] {
  return turn.steps.flatMap(({ findings }) => {
    const found = findings?.found ?? [];
    const total = findings?.total ?? found.length;
    const more = total > found.length ? ` and ${total - found.length} more` : "";
    const isAskedFor = found.every((one) => plain(turn.question).includes(plain(one)));
    return total > 1 && !isAskedFor ? [`${total} match in all: ${found.join(", ")}${more}.`] : [];
  });
}

/** The model's wording if it is true to the turn's tool results, and a plain account if not. */
export function checkedAnswer(text: string, turns: Turn[]): string {
  const turn = turns[turns.length - 1];
  if (turn.steps.length > 0) {
    return isFaithful(text, turns) ? [text, ...countsIn(turn)].join("\n") : plainAccount(turn);
  }
  if (!claimsFalsely(text, turns)) return text;
  // "Did you save it?" and "Save it again" can get the same words. This is true of both.
  const earlier = turns.findLast((one) => !claimsFalsely(text, [one]));
  return earlier ? `No tool ran for this message. Earlier: ${plainAccount(earlier)}` : NOTHING_DONE;
}
