// Commands to the memory with a fixed form. They need no model. All other wordings are the model's job.
import { sentencesOf } from "../../../lib/kit/documents/terms.ts";
import type { Call } from "../../agent/turn.ts";

export function commandIn(message: string): Call | undefined {
  const text = message.trim();
  if (/^what do you know about me\??$/i.test(text))
    return { name: "recall", args: { query: "" }, byRule: true };

  const forgotten = /^forget (fact #?\d+)\.?$/i.exec(text);
  if (forgotten) return { name: "forget", args: { about: forgotten[1] }, byRule: true };

  const corrected = /^(?:correct|change) (fact #?\d+)(?::| to) +(.+)$/i.exec(text);
  if (corrected)
    return { name: "correct", args: { fact: corrected[2], about: corrected[1] }, byRule: true };

  // What may be several facts, or a fact and a question, goes to the model to be taken apart.
  const fact = /^(?:remember(?: that|:) +|(?=my name is |I live in ))(.+[^?])$/i.exec(text)?.[1];
  const isOne = fact && sentencesOf(fact).length === 1 && !/[,;] | and /.test(fact);
  return isOne ? { name: "remember", args: { fact }, byRule: true } : undefined;
}
