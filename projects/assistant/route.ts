// The tool calls that code chooses. A model cannot know what the documents or the memory hold, so
// asking it whether to look is a guess. Looking costs one embedding.
import { findPassages } from "../../lib/documents.ts";
import { messageOf } from "../../lib/kit/system/errors.ts";
import type { Database } from "../../lib/kit/memory/index.ts";
import { truncate } from "../../lib/kit/system/truncate.ts";
import { settings } from "../../lib/kit/system/settings.ts";
import type { Call, Turn } from "../agent/turn.ts";
import { asksForAllFacts, seeksInformation } from "./request.ts";
import { sourcesIn } from "./sources.ts";
import { listDocuments } from "./tools/documents.ts";
import { findFacts } from "./tools/memory.ts";
import { contentWords, wordsNotIn } from "./words.ts";

/** A passage this near is read without asking the model. Both come from the handbook's tuning set. */
const NEAR_PASSAGE = 0.28;
/** Questions on other subjects seldom score this much. */
const SAME_SUBJECT = 0.4;
/** For a fact that shares no word with a question that is not about the user. */
const NEAR_FACT = 0.45;
const PAGES_TO_READ = 2;

const ADDRESS = /\bhttps?:\/\/[^\s<>"]*[^\s<>".,;:!?'’”]/i;
const READING = /\b(read|fetch|open|visit|summari[sz]e|says?|according to)\b/i;
const ON_THE_WEB =
  /\b(?:search|check) (?:the web|the internet|online|wikipedia)(?: for\b)?:?|\b(?:look|find) (?:it|this|that) (?:up )?online\b|\b(?:on|according to) wikipedia\b/i;
const IN_DOCUMENTS =
  /\b(?:(?:in|from|to|search|check|do|does) (?:my|the|our) (?:documents?|docs|pdfs?)|(?:my|the|our) (?:documents?|docs|pdfs?) says?)\b/i;
const WITHOUT_LOOKING = /\b(from your own knowledge|without (the |my )?(documents|looking))\b/i;
const CLOCK =
  /\b(time is it|(the|local) time(?= in | now| right now|\W*$)|current (time|date)|today['’]s date|(date|day) (is it(?= in | today|\W*$)|today)|the date\W*$)/i;
const SUM =
  /\d ?(?:[+*×^]|[-/x] |times|plus|minus|divided by|% of|percent of) ?\(?\d|^(?:calculate|work out|multiply|divide|subtract)\b|\bsquare root of \d/i;

export const asksTheTime = (question: string): boolean => CLOCK.test(question);

export const asQuery = (question: string): string => truncate(question, 400);

export interface RouteContext {
  memory: Database;
  onNotice?: (text: string) => void;
}

/** The next call, where it takes no model to see it. */
export async function plainCall(turn: Turn, context: RouteContext): Promise<Call | undefined> {
  return turn.steps.length === 0 ? firstCall(turn.question, context) : pageToRead(turn);
}

async function firstCall(question: string, context: RouteContext): Promise<Call | undefined> {
  const query = asQuery(question);
  const recall = { name: "recall", args: { query } };
  const search = { name: "search_documents", args: { query } };
  if (asksForAllFacts(question)) return recall;
  if (WITHOUT_LOOKING.test(question)) return undefined;

  // With the web off these two fail, and say how to switch it on.
  const url = addressIn(question);
  if (url && (settings.web !== "off" || READING.test(question))) {
    return { name: "fetch_page", args: { url, question: asQuery(question.replace(url, "")) } };
  }
  if (ON_THE_WEB.test(question)) {
    return { name: "search_web", args: { query: asQuery(question.replace(ON_THE_WEB, "")) } };
  }
  if (IN_DOCUMENTS.test(question)) return search;

  const fact = await nearestFact(question, context.memory);
  const mayBeWritten = seeksInformation(question) && !CLOCK.test(question) && !SUM.test(question);
  if (mayBeWritten && contentWords(question).length > 0 && (await hasDocuments(context))) {
    const [passage] = await findPassages(query, 1);
    if (passage && passage.score >= Math.max(NEAR_PASSAGE, fact ?? 0)) return search;
  }
  return fact === undefined ? undefined : recall;
}

/** Whether a question that the documents did not answer may have been about something else. */
export async function mayBeGeneral(question: string): Promise<boolean> {
  if (IN_DOCUMENTS.test(question)) return false;
  const [passage] = await findPassages(asQuery(question), 1);
  return !passage || passage.score < SAME_SUBJECT;
}

/** A closing bracket belongs to the address only if the address opened one. */
function addressIn(question: string): string | undefined {
  const url = ADDRESS.exec(question)?.[0];
  return url?.includes("(") ? url : url?.replace(/[)\]]+$/, "");
}

/** The score of the nearest fact that bears on the question, if any does. */
async function nearestFact(question: string, memory: Database): Promise<number | undefined> {
  const isPersonal = /\b(I|me|my|mine|we|our)\b/i.test(question);
  const asked = contentWords(question).length;
  const facts = await findFacts(memory, asQuery(question));
  return facts.find(
    ({ score, text }) =>
      isPersonal || score >= NEAR_FACT || wordsNotIn(question, text).length < asked,
  )?.score;
}

/** A search gives only each page's opening lines, so the best pages are then read. */
function pageToRead({ question, steps }: Turn): Call | undefined {
  const search = steps.find(({ name }) => name === "search_web");
  const read = steps.filter(({ name }) => name === "fetch_page").length;
  const next = search && sourcesIn(search).slice(0, PAGES_TO_READ)[read];
  if (!next) return undefined;
  const args = { url: next.citation.slice(1, -1), question: asQuery(question) };
  return { name: "fetch_page", args };
}

/** An index that cannot be reached is reported, and does not stop a question about anything else. */
export async function hasDocuments({ onNotice }: RouteContext): Promise<boolean> {
  try {
    return (await listDocuments()).length > 0;
  } catch (error) {
    onNotice?.(`Going on without your documents. ${messageOf(error)}`);
    return false;
  }
}
