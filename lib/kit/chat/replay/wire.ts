// Between Ollama's lines of JSON and the shorter form that a recording keeps.
import { parseObject } from "../../system/json.ts";
import type { Json, Reply } from "./recording.ts";

/** Parts of /api/show that run to many pages, or name files on the machine that recorded. */
const NOT_KEPT = ["tensors", "modelfile", "license"];

export function toReply(status: number, body: string): Reply {
  const lines = body
    .trim()
    .split("\n")
    .map((line) => parseObject(line) ?? { error: line });
  const last = lines.pop()!;
  for (const key of NOT_KEPT) delete last[key];
  const pieces = lines.map((line) => {
    const message = (line.message ?? {}) as Json;
    return Object.keys(message).length === 2 ? String(message.content) : message;
  });
  return { status, pieces, last };
}

/** The lines to send. A reply serves a client that streams and one that does not. */
export function toLines({ pieces, last }: Reply, stream: boolean): Json[] {
  const messages = pieces.map((piece) =>
    typeof piece === "string" ? { role: "assistant", content: piece } : piece,
  );
  const { model, created_at } = last;
  if (stream) {
    return [...messages.map((message) => ({ model, created_at, message, done: false })), last];
  }
  if (messages.length === 0 || last.error) return [last];
  return [{ ...last, message: merge([...messages, last.message as Json]) }];
}

function merge(messages: Json[]): Json {
  const joined = (key: string) => messages.map((message) => message[key] ?? "").join("");
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  return {
    role: "assistant",
    content: joined("content"),
    thinking: joined("thinking") || undefined,
    tool_calls: calls.length ? calls : undefined,
  };
}
