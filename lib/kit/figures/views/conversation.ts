import type { MessageData, MessagesData, TextData, ToolCallData } from "../data.ts";
import {
  card,
  codeBlock,
  details,
  div,
  escapeText,
  FAINT,
  MONO,
  span,
  WRAP,
  type Hue,
} from "../html.ts";
import { hang, type View } from "./view.ts";

const ROLE_HUES: Record<MessageData["role"], Hue> = {
  system: "grey",
  human: "blue",
  ai: "green",
  tool: "amber",
};
const EMPTY = "(empty)";

const callText = ({ name, args }: ToolCallData): string => `${name}(${JSON.stringify(args)})`;

const speaker = ({ role, name, failed }: MessageData): string =>
  [role, name, failed && "failed"].filter(Boolean).join(" · ");

export function messageHtml(message: MessageData): string {
  const { role, text, thinking, toolCalls = [], failed } = message;
  return card(
    failed ? "red" : ROLE_HUES[role],
    div("font-size:0.8em;font-weight:bold;opacity:0.75", escapeText(speaker(message))),
    thinking ? details("thinking", div(WRAP, escapeText(thinking)), FAINT) : "",
    text ? div(role === "tool" ? `${WRAP};${MONO}` : WRAP, escapeText(text)) : "",
    ...toolCalls.map((call) => div(WRAP, span(FAINT, "calls "), span(MONO, callText(call)))),
    text || toolCalls.length > 0 ? "" : span(FAINT, EMPTY),
  );
}

export function messageText(message: MessageData): string {
  const { text, thinking, toolCalls = [] } = message;
  const calls = toolCalls.map((call) => `calls ${callText(call)}`);
  const lines = [thinking && `(thinking: ${thinking})`, text, ...calls].filter(Boolean);
  return `${speaker(message)}: ${hang(lines.join("\n") || EMPTY, 2)}`;
}

export const messages: View<MessagesData> = {
  html: (data) => data.messages.map(messageHtml).join("") || span(FAINT, "No messages."),
  text: (data) => data.messages.map(messageText).join("\n") || "No messages.",
};

export const text: View<TextData> = {
  html: (data) => codeBlock(data.text),
  text: (data) => data.text,
};
