// What the tools are measured against: the same model, reply format and tidying, with no tools.
import { basename } from "node:path";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { tidyAnswer } from "./answer.ts";
import { askFor, TEXT, withResults } from "./ask.ts";

/** It is told the names of the files, but has nothing to open them with. */
export async function answerUnaided(
  model: BaseChatModel,
  question: string,
  files: string[] = [],
): Promise<string> {
  const attached = files.map((path) => `\nAttached: ${basename(path)}`).join("");
  const { answer = "" } = await askFor(model, {
    instruction: "Give the answer: a number, a name or a few words. If you do not know, guess.",
    examples: [[withResults([], "How many legs have two spiders?"), { answer: "16" }]],
    message: withResults([], question + attached),
    shapes: [{ answer: TEXT }],
  });
  return tidyAnswer(answer, question);
}
