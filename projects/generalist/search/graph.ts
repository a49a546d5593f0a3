// The search subgraph: search, judge what came back, and search again until it is enough.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { END, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { z } from "zod";
import { isQuoted } from "../answer.ts";
import { askFor, TEXT, withResults, type Example } from "../ask.ts";
import type { Passage, Source } from "./sources.ts";

const MAX_SEARCHES = 3;

const INSTRUCTION =
  "Copy the answer from the result, in as few words as you can. If it is not there, search for what is missing.";

const EXAMPLES: Example[] = [
  [
    withResults(
      ["Alder Mill: It was built in 1790 by Jon Reeve.", "Alder Mill: Its wheel has 48 paddles."],
      "Who built Alder Mill?",
    ),
    { answer: "Jon Reeve" },
  ],
  [
    withResults(
      ["Alder Mill: It was built in 1790 by Jon Reeve."],
      "Where was the builder of Alder Mill born?",
    ),
    { search: "Jon Reeve born" },
  ],
];

export const SearchState = new StateSchema({
  question: z.string(),
  /** The next search. Empty when there is none left to try. */
  query: z.string(),
  tried: z.array(z.string()).default([]),
  passages: z.array(z.custom<Passage>()).default([]),
  answer: z.string().optional(),
});
type State = typeof SearchState.State;

export function buildSearchGraph(model: BaseChatModel, source: Source) {
  async function search({ query, tried, passages }: State) {
    const isNew = ({ text }: Passage) => !passages.some((known) => known.text === text);
    return {
      tried: [...tried, query],
      passages: [...passages, ...(await source(query)).filter(isNew)],
    };
  }

  async function judge({ question, tried, passages }: State) {
    const texts = passages.map(({ text }) => text);
    const message = withResults(
      texts.length > 0 ? texts : [`Nothing for: ${tried.join("; ")}`],
      question,
    );
    const ask = (...shapes: Record<string, object>[]) =>
      askFor(model, { instruction: INSTRUCTION, examples: EXAMPLES, message, shapes });
    const isLast = tried.length >= MAX_SEARCHES;

    const reply = texts.length > 0 ? await ask({ answer: TEXT }, { search: TEXT }) : {};
    // The results suffice only if the answer is in them. Otherwise the model made it up.
    if (reply.answer && isQuoted(reply.answer, texts.join("\n")))
      return { answer: reply.answer, query: "" };
    if (isLast) return { query: "" };
    const refined = reply.search ?? (await ask({ search: TEXT })).search ?? "";
    const isFresh = (query: string) =>
      query && !tried.some((old) => old.toLowerCase() === query.toLowerCase());
    return { query: [refined, question].find(isFresh) ?? "" };
  }

  return new StateGraph(SearchState)
    .addNode("search", search)
    .addNode("judge", judge)
    .addEdge(START, "search")
    .addEdge("search", "judge")
    .addConditionalEdges("judge", ({ query }) => (query ? "search" : END), ["search", END])
    .compile();
}
