// What the model may do next, and the JSON schema that holds it to that.
import type { StructuredToolInterface } from "@langchain/core/tools";
import { toJsonSchema } from "@langchain/core/utils/json_schema";
import { fileNamesIn, maySave } from "./permission.ts";
import { foundNothing, type Turn } from "./turn.ts";

export type Tool = StructuredToolInterface;

export interface Schema {
  type?: string;
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  enum?: unknown[];
  anyOf?: Schema[];
}

export interface Choices {
  tools: Tool[];
  mayAnswer: boolean;
}

export const MAX_CALLS = 4;

/** Two names for "no tool". Offered only "none", a small model searches the courses for trivia. */
export const NO_TOOL = ["small_talk", "general_knowledge"];

export const argumentsOf = (tool: Tool): Schema => toJsonSchema(tool.schema) as Schema;

export const permitted = (tools: Tool[], { question }: Turn): Tool[] =>
  tools.filter(({ name }) => name !== "write_text" || maySave(question));

export function choicesFor(all: Tool[], turn: Turn): Choices {
  const tools = permitted(all, turn);
  const last = turn.steps.at(-1);
  if (!last) return { tools, mayAnswer: true };
  const failures = turn.steps.filter((step) => step.failed).length;
  if (turn.steps.length >= MAX_CALLS || failures > 1 || foundNothing(last)) {
    return { tools: [], mayAnswer: true };
  }
  if (!last.failed && last.then === undefined) return { tools, mayAnswer: true };
  // A small model that is asked afresh after a result stops early, so it is held to its own word.
  const next = tools.filter(({ name }) => name === (last.failed ? last.name : last.then));
  return { tools: next, mayAnswer: next.length === 0 };
}

const record = (properties: Record<string, Schema>): Schema => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});

/** Ollama's `format`: the model can only write tokens that keep its reply inside this schema. */
export function actionSchema({ tools, mayAnswer }: Choices, all: Tool[], turn: Turn): Schema {
  const then = { enum: ["answer", ...permitted(all, turn).map(({ name }) => name)] };
  const actions = tools.map((tool) =>
    record({ use: { enum: [tool.name] }, with: narrowArguments(tool, turn), then }),
  );
  const answer = { type: "string" };
  if (mayAnswer) {
    actions.push(record(turn.steps.length > 0 ? { answer } : { use: { enum: NO_TOOL }, answer }));
  }
  return actions.length === 1 ? actions[0] : { anyOf: actions };
}

/** The file gets a name that the user gave. Left to choose, a small model copies an example's. */
function narrowArguments(tool: Tool, { question }: Turn): Schema {
  const schema = argumentsOf(tool);
  if (tool.name !== "write_text") return schema;
  const names = fileNamesIn(question);
  const filename = { enum: names.length > 0 ? names : ["note.txt"] };
  return { ...schema, properties: { ...schema.properties, filename } };
}
