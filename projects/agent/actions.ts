// What the model may do next, and the JSON schema that holds it to that.
import type { StructuredToolInterface } from "@langchain/core/tools";
import { toJsonSchema } from "@langchain/core/utils/json_schema";
import { traitsOf } from "../../lib/kit/chat/tool-traits.ts";
import { isCall, type PlannedStep, type Turn } from "./turn.ts";

export type Tool = StructuredToolInterface;

export interface Schema {
  type?: string;
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  enum?: unknown[];
  anyOf?: Schema[];
  additionalProperties?: Schema;
  items?: Schema;
  prefixItems?: Schema[];
  minItems?: number;
  maxItems?: number;
}

export interface Choices {
  tools: Tool[];
  mayAnswer: boolean;
  /** No step may have a made-up name. */
  isClosed?: boolean;
  /** The plan must be a thought and then one call. */
  mustThink?: boolean;
}

export const MAX_CALLS = 6;
/** More than can run, so that the answer can name what was left out. */
const MAX_PLAN_STEPS = 8;

export const SMALL_TALK = "small_talk";
export const THINK = "think";
export const EARLIER_RESULT = "earlier_result";
export const OWN_KNOWLEDGE = "general_knowledge";

/** The steps that need no tool. Offered only "none", a small model uses a search for trivia. */
export const REMARKS: Record<string, string> = {
  [SMALL_TALK]: "Greetings, thanks and chat.",
  [OWN_KNOWLEDGE]: "Facts, definitions, advice and anything else that you know yourself.",
  [EARLIER_RESULT]: "Answer from a result in this conversation.",
  [THINK]: "Solve a word problem step by step.",
};

export const NO_TOOL = Object.keys(REMARKS);

/** A step with a name that the model made up: something that the user wants, and no tool does. */
export const isDeclined = (step: PlannedStep): boolean =>
  !isCall(step) && !NO_TOOL.includes(step.name);

export const argumentsOf = (tool: Tool): Schema => toJsonSchema(tool.schema) as Schema;

export const allowedValues = (tool: Tool, { question }: Turn): Record<string, string[]> =>
  traitsOf(tool).allowedValues?.(question) ?? {};

/** A tool is withheld when the request allows no value for one of its arguments. */
export const permitted = (tools: Tool[], turn: Turn): Tool[] =>
  tools.filter((tool) => Object.values(allowedValues(tool, turn)).every(({ length }) => length));

/** The first call of a turn that fails gets one more try. */
export const mayRetry = ({ steps }: Turn): boolean =>
  steps.findIndex(({ failed }) => failed) === steps.length - 1;

export function choicesFor(all: Tool[], turn: Turn): Choices {
  const tools = permitted(all, turn);
  const last = turn.steps.at(-1);
  if (!last) return { tools, mayAnswer: true };
  if (turn.steps.length >= MAX_CALLS) return { tools: [], mayAnswer: true };
  if (!last.failed && last.then === undefined) return { tools, mayAnswer: true };
  // A small model that is asked afresh after a result stops early, so it is held to its plan.
  const next = tools.filter(({ name }) => name === (mayRetry(turn) ? last.name : last.then));
  return { tools: next, mayAnswer: next.length === 0 };
}

export const record = (properties: Record<string, Schema>): Schema => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});

export const TEXT = { type: "string" };

/**
 * Asked to set an alarm, a model wants to write "set_alarm". A schema that forbids this turns the
 * "s" into "search". So the model may name any action, and code declines those that it lacks.
 */
const ANY_ACTION: Schema = { type: "object", additionalProperties: TEXT };

/** The model can only write tokens that keep its reply inside this schema. */
export function actionSchema(choices: Choices, _all: Tool[], turn: Turn): Schema {
  const { tools, mayAnswer, isClosed, mustThink } = choices;
  const isPlanning = turn.steps.length === 0;
  const answer = record({ answer: TEXT });
  if (!isPlanning && tools.length === 0) return answer;

  const calls = tools.map((tool) => record({ [tool.name]: narrowArguments(tool, turn) }));
  if (mustThink) {
    const prefixItems = [record({ [THINK]: TEXT }), { anyOf: calls }];
    return record({ steps: { type: "array", prefixItems, minItems: 2, maxItems: 2 } });
  }
  const remarks = isPlanning && mayAnswer ? NO_TOOL.map((name) => record({ [name]: TEXT })) : [];
  const others = remarks.length > 0 && !isClosed ? [ANY_ACTION] : [];
  const items = { anyOf: [...calls, ...remarks, ...others] };
  const maxItems = isPlanning ? MAX_PLAN_STEPS : 1;
  const plan = record({ steps: { type: "array", items, minItems: 1, maxItems } });
  return mayAnswer && !isPlanning ? { anyOf: [plan, answer] } : plan;
}

function narrowArguments(tool: Tool, turn: Turn): Schema {
  const schema = argumentsOf(tool);
  const properties = { ...schema.properties };
  // Left free to omit an optional argument, a model omits it even where the request gives it.
  for (const [name, one] of Object.entries(properties)) {
    if (!schema.required?.includes(name)) properties[name] = { anyOf: [one, { type: "null" }] };
  }
  for (const [name, values] of Object.entries(allowedValues(tool, turn))) {
    properties[name] = { enum: values };
  }
  return { ...schema, properties, required: Object.keys(properties) };
}

/** For the question whether a request needs a tool. */
export const VERDICT_SCHEMA = record({ wanted: TEXT, given: TEXT, same: { type: "boolean" } });
