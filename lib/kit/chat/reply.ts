// Asking any LangChain chat model for a reply, and reading it. This file also runs in a browser.
import type { BaseChatModelCallOptions } from "@langchain/core/language_models/chat_models";

/**
 * Call options that constrain the reply to a JSON schema. ChatOllama reads `format`, and ChatOpenAI
 * and its relatives read `response_format`. A model that reads neither is not constrained, so check
 * the reply in any case.
 */
export function schemaOptions(schema: object): BaseChatModelCallOptions {
  const options = {
    format: schema,
    response_format: { type: "json_schema", json_schema: { name: "reply", schema } },
  };
  return options as BaseChatModelCallOptions;
}

/** Whether the model ran out of tokens. It takes a whole reply, or any chunk of a streamed one. */
export function wasCutOff({ response_metadata }: { response_metadata: object }): boolean {
  const { done_reason, finish_reason } = response_metadata as Record<string, unknown>;
  return done_reason === "length" || finish_reason === "length";
}

const THINKING = /^\s*(?:<think>.*?(?:<\/think>\s*|$))+/s;
/** Some templates open the tag in the prompt. A tag in JSON, in quotes or in a pair is only text. */
const UNOPENED_THINKING = /^(?!\s*\{)(?:(?!<\/?think>).)*(?<!`)<\/think>(?![`"'])\s*/s;

/** A reply without the reasoning that some servers leave at its start. */
export function withoutThinking(text: string): string {
  return text.replace(THINKING.test(text) ? THINKING : UNOPENED_THINKING, "");
}
