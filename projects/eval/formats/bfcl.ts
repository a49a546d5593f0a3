// The Berkeley Function Calling Leaderboard (BFCL): each question brings its own tools.
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import type { ToolDefinition, WantedCall } from "../calls.ts";
import { entriesIn, readText } from "../json-lines.ts";

/** BFCL writes types as Python does. It offers "any" to a model as a string. */
const JSON_TYPES = {
  dict: "object",
  tuple: "array",
  float: "number",
  any: "string",
  object: "object",
  array: "array",
  number: "number",
  integer: "integer",
  string: "string",
  boolean: "boolean",
} as const;

const Parameter: z.ZodType<Record<string, unknown>> = z.lazy(() =>
  z
    .looseObject({
      type: z
        .enum(Object.keys(JSON_TYPES) as (keyof typeof JSON_TYPES)[])
        .transform((name) => JSON_TYPES[name])
        .optional(),
      properties: z.record(z.string(), Parameter).optional(),
      items: Parameter.optional(),
    })
    .transform((schema) => {
      // It is no keyword of JSON Schema, and `required` says the same.
      delete schema.optional;
      return schema;
    }),
);

const Message = z.object({ role: z.string(), content: z.string() });

const Row = z.object({
  id: z.string(),
  question: z.tuple([z.array(Message).min(1)]),
  function: z.array(
    z.object({ name: z.string(), description: z.string().default(""), parameters: Parameter }),
  ),
  ground_truth: z
    .array(z.record(z.string(), z.record(z.string(), z.array(z.unknown()))))
    .optional(),
});

export const isBfcl = (entry: Record<string, unknown>): boolean =>
  Array.isArray(entry.question) || Array.isArray(entry.ground_truth);

interface BfclCase {
  id: string;
  kind: string;
  question: string;
  offered: ToolDefinition[];
  calls: WantedCall[] | "any";
}

/** OpenAI's API refuses a dot in a tool's name, so BFCL sends an underscore there. */
const toolName = (name: string): string => name.replaceAll(".", "_");

/** `answerTo` looks up a row's ground truth, where that is in a file of its own. */
export function fromBfcl(
  entry: Record<string, unknown>,
  place: string,
  answerTo: (id: string) => unknown,
): BfclCase {
  const kind = String(entry.id).replace(/_[\d-]+$/, "");
  const isAboutRelevance = kind.endsWith("relevance");
  const row = readRow(entry, place);
  const truth = isAboutRelevance
    ? []
    : (row.ground_truth ??
      readRow({ ...entry, ground_truth: answerTo(row.id) }, place).ground_truth);
  const offered = row.function.map((one): ToolDefinition => ({ ...one, name: toolName(one.name) }));
  const calls = (truth ?? [])
    .flatMap((call) => Object.entries(call))
    .map(([name, args]): WantedCall => ({ name: toolName(name), args }));
  const needsAnyCall = isAboutRelevance && !kind.endsWith("irrelevance");
  return {
    id: row.id,
    kind,
    question: asOneMessage(row.question[0]),
    offered,
    calls: needsAnyCall ? "any" : calls,
  };
}

/** BFCL publishes the ground truth in a file of the same name, in the folder possible_answer. */
export function answersBeside(questionsFile: string): (id: string) => unknown {
  const path = join(dirname(questionsFile), "possible_answer", basename(questionsFile));
  const fix = "Copy BFCL's folder possible_answer beside the questions, from the same release.";
  let answers: Map<unknown, unknown> | undefined;
  return (id) => {
    answers ??= new Map(
      entriesIn(readText(path, fix), path).map(({ value }) => {
        const row = value as { id?: unknown; ground_truth?: unknown } | null;
        return [row?.id, row?.ground_truth];
      }),
    );
    if (!answers.get(id)) throw new WorkbookError(`${path} has no answer to ${id}.`, fix);
    return answers.get(id);
  };
}

function readRow(entry: Record<string, unknown>, place: string): z.infer<typeof Row> {
  const parsed = Row.safeParse(entry);
  if (parsed.success) return parsed.data;
  throw new WorkbookError(
    `${place}: "${parsed.error.issues[0].path.join(".")}" is missing or wrong for BFCL's format.`,
    "Give --cases a file of questions, not of answers. Only BFCL's single-turn Python sets can be read.",
  );
}

/** An agent has its own system prompt, so a row's earlier messages go before its question. */
function asOneMessage(messages: z.infer<typeof Message>[]): string {
  return messages
    .map(({ role, content }) => (role === "assistant" ? `Assistant: ${content}` : content).trim())
    .join("\n\n");
}
