// Every model call of the generalist has one shape: a fixed instruction and worked examples, which
// Ollama keeps in its cache, then a short message, and a reply that must fit a schema.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, HumanMessage, SystemMessage } from "@langchain/core/messages";
import { schemaOptions, withoutThinking } from "../../lib/kit/chat/reply.ts";

export type Reply = Record<string, string | undefined>;
export type Example = [message: string, reply: Record<string, string | string[] | undefined>];

export interface Prompt {
  instruction: string;
  examples: Example[];
  message: string;
  /** The replies that are allowed: for each, the schema of each of its fields. */
  shapes: Record<string, object>[];
}

export const TEXT = { type: "string" };

/** A reply that is cut short, or is not JSON, comes back with no fields. */
export async function askForJson(
  model: BaseChatModel,
  prompt: Prompt,
): Promise<Record<string, unknown>> {
  const messages = [
    new SystemMessage(prompt.instruction),
    ...prompt.examples.flatMap(([message, reply]) => [
      new HumanMessage(message),
      new AIMessage(JSON.stringify(reply)),
    ]),
    new HumanMessage(prompt.message),
  ];
  const anyOf = prompt.shapes.map((properties) => ({
    type: "object",
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  }));
  const { text } = await model.invoke(messages, schemaOptions({ anyOf }));
  try {
    return { ...JSON.parse(withoutThinking(text)) };
  } catch {
    return {};
  }
}

/** The same, for a reply whose fields are all text. */
export async function askFor(model: BaseChatModel, prompt: Prompt): Promise<Reply> {
  const fields = Object.entries(await askForJson(model, prompt));
  return Object.fromEntries(fields.map(([key, value]) => [key, String(value ?? "").trim()]));
}

/** The question comes last, where a small model pays most attention. */
export const withResults = (results: string[], question: string): string =>
  `${results.length > 0 ? `Result:\n${results.join("\n")}\n` : ""}Question: ${question}`;
