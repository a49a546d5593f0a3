// Reading what a model wrote. It may be a plan, a native call, a call written as text, or prose.
import { parsePartialJson } from "@langchain/core/output_parsers";
import { withoutThinking } from "../../lib/kit/chat/reply.ts";
import {
  argumentsOf,
  isDeclined,
  NO_TOOL,
  OWN_KNOWLEDGE,
  THINK,
  type Schema,
  type Tool,
} from "./actions.ts";
import { isCall, type Call, type PlannedStep, type Remark } from "./turn.ts";

export type Reply =
  | { kind: "call"; call: Call; then?: string; later?: PlannedStep[] }
  | { kind: "answer"; text: string; remarks?: Remark[] }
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

const OPENS_AS_DATA = /^(\{|\[\s*(\{|$)|<|`{1,3}(json|$))/;

/** A plan's steps that need no tool, in words for the user. */
export function wordsOf(remarks: Remark[]): string[] {
  const declined = remarks.filter(isDeclined).map(({ name }) => name.replaceAll("_", " "));
  const refusal = `I cannot do this, because I have no tool for it: ${declined.join(", ")}.`;
  const said = remarks.filter((remark) => !isDeclined(remark)).map(({ text }) => text);
  return declined.length > 0 ? [...said, refusal] : said;
}

const remarksIn = (steps: PlannedStep[]): Remark[] =>
  steps.filter(
    (step): step is Remark => !isCall(step) && (isDeclined(step) || step.text.trim() !== ""),
  );

/** The words of an answer, from a reply that may still be arriving. */
export function answerSoFar(raw: string): string {
  const text = withoutThinking(raw).trimStart();
  if (!OPENS_AS_DATA.test(text)) return text.split(/[{<]/)[0];
  try {
    const value: unknown = parsePartialJson(text);
    if (!isObject(value)) return "";
    if (typeof value.answer === "string") return value.answer.trimStart();
    const steps = stepsIn(value);
    const isPlain = !steps.some((step) => isCall(step) || isDeclined(step));
    return isPlain ? wordsOf(remarksIn(steps).filter(isSpoken)).join("\n") : "";
  } catch {
    return "";
  }
}

const isSpoken = ({ name }: PlannedStep): boolean => name !== THINK;

export function readReply(raw: string, nativeCalls: Call[] = []): Reply {
  if (nativeCalls.length > 0) {
    // A model with native calls makes no plan, so after its last call it chooses again.
    const [call, ...later] = nativeCalls;
    return { kind: "call", call, then: later[0]?.name, later };
  }
  const text = withoutThinking(raw).trim();
  const data = firstObject(text);
  const call = data && !data.steps && asCall(data);
  if (call) {
    return { kind: "call", call, then: typeof data.then === "string" ? data.then : undefined };
  }
  const steps = data ? stepsIn(data) : [];
  if (steps.length > 0) return replyOf(steps);
  const isData = /^(\{|\[\s*\{)|<tool_call>/.test(text);
  const answer = (isData ? answerSoFar(text) : text).trim();
  if (answer) return { kind: "answer", text: answer };
  return { kind: "unusable", why: text ? "it was not a complete plan" : "it was empty" };
}

/** A plan as its first call and the rest, or as an answer if it has no call. */
export function replyOf(steps: PlannedStep[]): Reply {
  const [call, ...calls] = steps.filter(isCall);
  const all = remarksIn(steps);
  const spoken = all.filter(isSpoken);
  if (call) {
    return { kind: "call", call, then: calls[0]?.name ?? "answer", later: [...calls, ...spoken] };
  }
  const remarks = spoken.length > 0 ? spoken : all;
  if (remarks.length === 0) return { kind: "unusable", why: "it was empty" };
  return { kind: "answer", text: [...new Set(wordsOf(remarks))].join("\n").trim(), remarks };
}

function stepsIn({ steps }: Json): PlannedStep[] {
  if (!Array.isArray(steps)) return [];
  return steps.filter(isObject).flatMap((step) =>
    Object.entries(step)
      .slice(0, 1)
      .flatMap(([name, value]): PlannedStep[] => {
        if (isObject(value)) return [{ name, args: value }];
        if (typeof value !== "string") return [];
        return [{ name: name === "answer" ? OWN_KNOWLEDGE : name, text: value }];
      }),
  );
}

/** The first JSON object in a text, whatever tags, fences or words surround it. */
export function firstObject(text: string): Json | undefined {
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
export function withRightTypes(call: Call, tool: Tool): Call {
  const { properties = {}, required = [] } = argumentsOf(tool);
  const entries = Object.entries(call.args)
    .filter(([key, value]) => value !== null || required.includes(key))
    .map(([key, value]) => [key, converted(value, properties[key])]);
  return { ...call, args: Object.fromEntries(entries) };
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
