// What the model reads and what it may write. The prompt only grows at its end, so Ollama reads
// the skills once and takes them from its cache after that.
import { z } from "zod";
import type { Tool } from "./tools.ts";
import { withoutThinking } from "./model.ts";

export function systemPrompt(tools: Tool[], skills: string): string {
  return [
    "You look after the user's notes. Reply in JSON. Choose what to use:",
    ...tools.map(({ name, description }) => `${name}: ${description}`),
    "small_talk: Greetings and thanks.",
    '"then" is "answer", unless the user also asked for a second tool.',
    "",
    skills,
  ].join("\n");
}

const oneOf = (names: string[]) => z.enum(names as [string, ...string[]]);

export const Answer = z.object({ answer: z.string() });

export type Action =
  | { use: string; with: Record<string, string>; then: string }
  | { use: "small_talk"; answer: string };

/** One action. Only a tool that reads can come second, so a message changes at most one note. */
export function actionSchema(offered: Tool[], all: Tool[], mayChat: boolean): z.ZodType<Action> {
  const then = oneOf(["answer", ...all.filter((tool) => !tool.writes).map(({ name }) => name)]);
  const calls = offered.map(({ name, parameters }) => {
    const args = z.object(Object.fromEntries(parameters.map((one) => [one, z.string()])));
    return z.object({ use: oneOf([name]), with: args, then });
  });
  const smallTalk = z.object({ use: z.enum(["small_talk"]), answer: z.string() });
  return z.union(mayChat ? [...calls, smallTalk] : calls);
}

/** The same schema goes to Ollama as `format` and then checks the reply. */
export function readJson<T>(schema: z.ZodType<T>, text: string): T {
  try {
    return schema.parse(JSON.parse(withoutThinking(text)));
  } catch {
    throw new Error("The model's reply was not a complete action.");
  }
}
