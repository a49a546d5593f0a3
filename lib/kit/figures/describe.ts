// Values and LangChain messages as plain data, recognised by shape so that nothing need be loaded.
import type { MessageData, StateChange, ToolCallData } from "./data.ts";

/** More than a screenful of one value helps nobody, and it is saved in the notebook. */
const MAX_TEXT = 20_000;
const MAX_STATE_VALUE = 600;

export function shorten(text: string, limit: number = MAX_TEXT): string {
  if (text.length <= limit) return text;
  const kept = text.slice(0, limit).replace(/[\uD800-\uDBFF]$/, "");
  return `${kept}… (${text.length - kept.length} more characters)`;
}

export function describe(value: unknown): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "number") return formatNumber(value);
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value) && value.every((item) => typeof item !== "object")) {
    return value.map(describe).join(", ");
  }
  try {
    return JSON.stringify(value);
  } catch {
    return String(value);
  }
}

/** Three decimals, so that the last bits of a score, which vary by machine, leave no trace. */
export function formatNumber(value: number): string {
  if (Number.isInteger(value) || !Number.isFinite(value)) return String(value);
  return String(Number(Math.abs(value) < 0.001 ? value.toPrecision(2) : value.toFixed(3)));
}

interface MessageShape {
  role?: string;
  type?: string;
  name?: string;
  tool_name?: string;
  content?: string | { type?: string; text?: string }[];
  status?: string;
  thinking?: string;
  additional_kwargs?: { reasoning_content?: string };
  /** LangChain's form, or the one on Ollama's wire. */
  tool_calls?: (ToolCallData | { function: { name: string; arguments: ToolCallData["args"] } })[];
}

const ROLES: Record<string, MessageData["role"] | undefined> = {
  system: "system",
  developer: "system",
  ai: "ai",
  assistant: "ai",
  tool: "tool",
};

function shapeOf(message: unknown): MessageShape {
  if (Array.isArray(message)) return { role: message[0], content: message[1] };
  return typeof message === "object" && message ? message : { content: String(message) };
}

export function describeMessage(message: unknown): MessageData {
  const { role, type, content = "", tool_calls = [], status, ...rest } = shapeOf(message);
  const text = Array.isArray(content)
    ? content.map((block) => block.text ?? `[${block.type}]`).join("\n")
    : describe(content);
  const name = rest.name ?? rest.tool_name;
  const thinking = rest.thinking ?? rest.additional_kwargs?.reasoning_content;
  const toolCalls = tool_calls.map((call) =>
    "function" in call
      ? { name: call.function.name, args: call.function.arguments }
      : { name: call.name, args: call.args },
  );
  return {
    role: ROLES[role ?? type ?? ""] ?? "human",
    text: shorten(text),
    ...(name && { name }),
    ...(toolCalls.length > 0 && { toolCalls }),
    ...(thinking && { thinking: shorten(thinking) }),
    ...(status === "error" && { failed: true }),
  };
}

/** A graph's input, or what one of its nodes returned. */
export function describeChange(update: unknown): StateChange {
  const change: StateChange = { messages: [], values: {} };
  // A node that returns several commands makes several updates.
  for (const [key, value] of [update ?? {}].flat().flatMap((part) => Object.entries(part))) {
    if (value === undefined) continue;
    if (key !== "messages") {
      const isEmptyList = Array.isArray(value) && value.length === 0;
      change.values[key] = isEmptyList ? "[]" : shorten(describe(value), MAX_STATE_VALUE);
      continue;
    }
    const all: unknown[] = [value].flat();
    const added = all.filter((message) => shapeOf(message).type !== "remove");
    change.messages.push(...added.map(describeMessage));
    if (added.length < all.length) change.values["removals"] = String(all.length - added.length);
  }
  return change;
}
