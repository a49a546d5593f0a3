// Reading what a model wrote. It may be an action, a native call, a call written as text, or prose.
import { parsePartialJson } from "@langchain/core/output_parsers";
import { argumentsOf, NO_TOOL, type Schema, type Tool } from "./actions.ts";
import type { Call } from "./turn.ts";

export type Reply =
  | { kind: "call"; call: Call; then?: string }
  | { kind: "answer"; text: string }
  | { kind: "unusable"; why: string };

type Json = Record<string, unknown>;

const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Some versions of Ollama leave a model's thinking in its answer. */
const withoutThinking = (text: string): string => text.replace(/<think>.*?(<\/think>|$)/gs, "");

const OPENS_AS_DATA = /^(\{|\[\s*(\{|$)|<|`{1,3}(json|$))/;

/** The words of an answer, from a reply that may still be arriving. */
export function answerSoFar(raw: string): string {
  const text = withoutThinking(raw).trimStart();
  if (!OPENS_AS_DATA.test(text)) return text.split(/[{<]/)[0];
  try {
    const value: unknown = parsePartialJson(text);
    return isObject(value) && typeof value.answer === "string" ? value.answer.trimStart() : "";
  } catch {
    return "";
  }
}

export function readReply(raw: string, nativeCalls: Call[] = []): Reply {
  if (nativeCalls.length > 0) return { kind: "call", call: nativeCalls[0] };
  const text = withoutThinking(raw).trim();
  const data = firstObject(text);
  const call = data && asCall(data);
  if (call) {
    return { kind: "call", call, then: typeof data.then === "string" ? data.then : undefined };
  }
  const isData = /^(\{|\[\s*\{)|<tool_call>/.test(text);
  const answer = (isData ? answerSoFar(text) : text).trim();
  if (answer) return { kind: "answer", text: answer };
  return { kind: "unusable", why: text ? "it was not a complete action" : "it was empty" };
}

/** The first JSON object in a text, whatever tags, fences or words surround it. */
function firstObject(text: string): Json | undefined {
  const start = text.indexOf("{");
  if (start < 0) return undefined;
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[{}]/gs)) {
    if (token === "{") depth++;
    if (token === "}" && --depth === 0) {
      const value = parse(text.slice(start, start + index + 1));
      return isObject(value) ? value : undefined;
    }
  }
  return undefined;
}

function asCall(data: Json): Call | undefined {
  if (isObject(data.function)) return asCall(data.function);
  const name = data.use ?? data.name ?? data.tool;
  const given = data.with ?? data.arguments ?? data.parameters ?? data.args;
  const args = typeof given === "string" ? parse(given) : given;
  if (typeof name !== "string" || NO_TOOL.includes(name) || !isObject(args)) return undefined;
  return { name, args };
}

/** Models send "3" for 3 and 3 for "3". Where the meaning is plain, give the tool its own type. */
export function withRightTypes({ name, args }: Call, tool: Tool): Call {
  const { properties = {}, required = [] } = argumentsOf(tool);
  const entries = Object.entries(args)
    .filter(([key, value]) => value !== null || required.includes(key))
    .map(([key, value]) => [key, converted(value, properties[key])]);
  return { name, args: Object.fromEntries(entries) };
}

function converted(value: unknown, schema: Schema | undefined): unknown {
  const wanted = schema?.type === "integer" ? "number" : schema?.type;
  if (wanted === "string") {
    return typeof value === "number" || typeof value === "boolean" ? String(value) : value;
  }
  if (typeof value !== "string") return value;
  const parsed = parse(value);
  return (Array.isArray(parsed) ? "array" : typeof parsed) === wanted ? (parsed ?? value) : value;
}
