// What the user's own words ask of the memory. A plain order needs no model, and a fact is stored
// in these words and no others, so neither a model's slip nor a web page can put one there.
import type { Call } from "../agent/turn.ts";
import { sentencesOf } from "./words.ts";

export interface Request {
  /** A change to the memory that is plainly asked for. */
  order?: Call;
  /** The sentences that tell rather than ask, or "". */
  statement: string;
  /** Whether the statement says that something has changed. */
  isCorrection: boolean;
  /** What is left to answer once the memory has been dealt with, or "". */
  rest: string;
}

/** What "that" means in "remember that" and "forget that". */
export interface Previous {
  question?: string;
  factId?: number;
}

const LEAD_IN =
  /^(?:(?:please|hey|hi|hello|ok|okay|oh|also|and|so|btw|fyi|by the way|just|(?:can|could|would|will) you|I(?: want|['’]d like| would like| need) you to)\b[,!]? +)+/i;
const CORRECTING = /^(?:(?:no|sorry|wait|actually|correction|update|I meant)\b[,:]? +)+/i;
const CHANGED = /\b(now|no longer|any ?more|moved|changed|instead)\b|, not \w/i;
const KEEP =
  "remember|memori[sz]e|note(?= that|:)|make a note|(?:keep|bear) in mind|(?:don['’]?t|do not|never) forget";
const REMEMBER = new RegExp(
  `^(?:${KEEP})\\b(?: (?:that|this|it)(?=[:,.!?]|$)| that\\b)?[:,]? *(.*)`,
  "i",
);
const REMEMBER_AFTER = new RegExp(
  `^(.+?)[,;] (?:so |and )?(?:please )?(?:${KEEP})(?: (?:that|this|it))?[.!]?$`,
  "i",
);
const FORGET =
  /^(?:forget|stop remembering|(?:delete|remove|erase)(?= (?:the |that )?(?:fact|memory)\b|.* from (?:your )?memory))\b:? *(.*)/i;
const FORGET_FILLER =
  /^(?:(?:the |that )?(?:fact|memory)\b(?! #?\d)|(?:what|everything) (?:I (?:said|told you)|you know)|(?:that|about)(?= \w))\s*|,? please$| from (?:your )?memory$/i;
const CORRECT = /^(?:correct|change|update) fact #?(\d+)(?::|,| to) *(.+)/i;
const ASKING =
  /\?$|^(what|when|where|who|whose|which|why|how|is|are|am|was|do|does|did|can|could|should)\b/i;
const LOOKING_UP = /^(tell me|explain|describe|summari[sz]e|list|find|look up|search|show me)\b/i;
const TELLING = /^(I|we|my|our|call me|the .+ (is|are)|\p{L}+['’]s .+ (is|are))\b/iu;
const WANTING =
  /^(I|we)(['’]d| would| just)? (want|need|wonder|think|guess|forg[eo]t|see|like (to|you)|have a question)\b|^(it|that|here|there|let)['’]s/i;
/** Worth keeping beyond doubt. About other statements the model is asked. */
const LASTING =
  /^(my (name|birthday|address|favou?rite [\w ]+) is|my [\w'’ ]+ (is (called|named)|name is)|I (live|work|study) (in|at|as|for|on)|I( am|['’]m) allergic|call me)\b/i;
const IN_CONFIDENCE = /\b(don['’]?t|do not|never|no need to) (remember|save|store|keep|note)\b/i;
const SECOND_REQUEST =
  /(?:[,;]| and) +(?:and |so |but |then )?(?=(?:what|when|where|who|which|how|can you)\b[^.]*\?$)/i;

const bare = (sentence: string): string => sentence.replace(LEAD_IN, "");
const isTelling = (sentence: string): boolean =>
  TELLING.test(sentence) && !ASKING.test(sentence) && !WANTING.test(sentence);
const asFact = (text: string): string => text.replace(/,? please[.!?]?$|\?$/i, "");

export function readRequest(question: string, previous: Previous = {}): Request {
  const sentences = sentencesOf(question).flatMap((sentence) => sentence.split(SECOND_REQUEST));
  const core = (sentence: string) => bare(bare(sentence).replace(CORRECTING, ""));
  const told = sentences.filter((sentence) => isTelling(core(sentence)));
  const statement = IN_CONFIDENCE.test(question) ? "" : told.map(core).join(" ");
  const isCorrection = CHANGED.test(statement) || sentences.some(opensCorrection);
  const without = (used: string[]) => sentences.filter((s) => !used.includes(s)).join(" ");

  for (const [index, sentence] of sentences.entries()) {
    const order = orderIn(core(sentence), sentence, previous);
    if (!order) continue;
    if (order.name !== "remember") {
      return { order, statement: "", isCorrection, rest: without([sentence]) };
    }
    // "Remember that." points at the sentences around it, or else at the message before.
    const others = sentences.filter((other) => other !== sentence && !ASKING.test(other));
    const own = String(order.args.fact);
    const used = own ? told.filter((one) => sentences.indexOf(one) > index) : others;
    const fact = [own, ...used.map(core)].filter(Boolean).join(" ") || earlierStatement(previous);
    const name = isCorrection || CHANGED.test(fact) ? "correct" : "remember";
    const rest = without([sentence, ...used]);
    return { order: { name, args: { fact } }, statement: fact, isCorrection, rest };
  }

  const isLasting = statement !== "" && told.some((sentence) => LASTING.test(core(sentence)));
  const order = { name: isCorrection ? "correct" : "remember", args: { fact: statement } };
  return { order: isLasting ? order : undefined, statement, isCorrection, rest: without(told) };
}

function opensCorrection(sentence: string): boolean {
  return CORRECTING.test(bare(sentence)) || /^(actually|no|sorry|correction)[.!]$/i.test(sentence);
}

function earlierStatement({ question = "" }: Previous): string {
  return sentencesOf(question)
    .filter((sentence) => !ASKING.test(sentence))
    .join(" ");
}

function orderIn(text: string, whole: string, previous: Previous): Call | undefined {
  const corrected = CORRECT.exec(text);
  if (corrected) {
    return { name: "correct", args: { fact: corrected[2], about: `fact ${corrected[1]}` } };
  }

  const kept = (REMEMBER.exec(text) ?? REMEMBER_AFTER.exec(text))?.[1].replace(/^[.!?]+$/, "");
  if (kept !== undefined) {
    // "Can you remember my name?" and "Remember when…?" are questions.
    const isPolite = /^(please )?(can|could|would|will) you/i.test(whole);
    const isQuestion = whole.endsWith("?") || isPolite;
    const holdsFact = kept === "" || (/\b(is|are|I)\b/.test(kept) && !ASKING.test(asFact(kept)));
    if (isQuestion && !(isPolite && holdsFact)) return undefined;
    return { name: "remember", args: { fact: asFact(kept) } };
  }

  let about = FORGET.exec(text)?.[1].replace(/[.!?]+$/, "");
  if (about === undefined) return undefined;
  while (FORGET_FILLER.test(about)) about = about.replace(FORGET_FILLER, "");
  if (!/^(|it|that|this)$/i.test(about)) return { name: "forget", args: { about } };
  // With no fact just mentioned, "forget it" means "never mind".
  const { factId } = previous;
  return factId ? { name: "forget", args: { about: `fact ${factId}` } } : undefined;
}

/** A question that only the user could have supplied the answer to, unlike a request for advice. */
export function asksAboutSelf(question: string): boolean {
  const opening =
    /^(wh(at|en|ere|o|ich)|how (old|many|much)|(do you )?(know|remember|recall)|(tell|remind) me (of |what )?my)\b/i;
  const advice =
    /\b(should|could|can|would|might|best|good|need|ideas?|if|wrong|options|do I do|just (ask|say))\b/i;
  const text = bare(sentencesOf(question).at(-1) ?? "");
  return (
    opening.test(text) && /\b(my|our|(do|am|did|have) I|I told)\b/i.test(text) && !advice.test(text)
  );
}

export const asksForAllFacts = (question: string): boolean =>
  /^(what (do|have) you (know|remember(ed)?)( about me)?|(list|show)( me)?( all)?( my| your| the)? (facts|memories))\W*$/i.test(
    bare(question.trim()),
  );

/** A question or a request for information, unlike chat or a task such as "write a poem". */
export const seeksInformation = (question: string): boolean =>
  sentencesOf(question)
    .map(bare)
    .some((sentence) => ASKING.test(sentence) || LOOKING_UP.test(sentence));
