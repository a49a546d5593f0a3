import type { MessageData, ToolCallData } from "../../lib/kit/figures/data.ts";
import { html, type Html } from "./html.ts";

const SPEAKERS = { system: "System", human: "Human", ai: "AI", tool: "Tool" };

function renderCall({ name, args }: ToolCallData): Html {
  const pairs = Object.entries(args).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  const list = pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "";
  return html`<pre class="message-call"><b>${name}</b>(${list})</pre>`;
}

const words = (text: string, kind: string) => html`<pre class="${kind}"><span>${text}</span></pre>`;

export function renderMessage(message: MessageData): Html {
  const { role, name, text, thinking, toolCalls = [], failed } = message;
  const label = [SPEAKERS[role], name, toolCalls.length > 0 && "calls a tool", failed && "failed"];
  return html`<div class="message ${role}${failed && " failed"}">
    <span class="message-role">${label.filter(Boolean).join(" · ")}</span>
    ${thinking && words(thinking, "message-thinking")}
    ${text ? words(text, "message-text") : toolCalls.length === 0 && html`<i>(empty)</i>`}
    ${toolCalls.map(renderCall)}
  </div>`;
}
