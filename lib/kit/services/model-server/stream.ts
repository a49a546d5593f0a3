// Checks a streamed reply before a client reads it. The clients skip a garbled line, take a reply
// that broke off for a short one, and wait for ever on one that has stalled.
import { ReadableStream as WebStream } from "node:stream/web";
import { parseObject } from "../../system/json.ts";
import { anyFailure, brokeOff, garbled, stalled, type ModelServer } from "./failures.ts";
import { withReminder } from "./request.ts";

/** A server holds a tool call back until it is whole, so with tools a longer silence is normal. */
const SILENCE_SECONDS = { text: 120, tools: 300 };
const MAX_LINE_LENGTH = 10_000_000;

export function checkedStream(server: ModelServer, reply: Response, hasTools: boolean): Response {
  const lines = linesOf(server, reply.body!, SILENCE_SECONDS[hasTools ? "tools" : "text"]);
  const { status, headers } = reply;
  const body = WebStream.from(checked(server, lines)) as ReadableStream;
  return new Response(body, { status, headers });
}

async function* checked(server: ModelServer, lines: AsyncIterable<string>) {
  let isFinished = false;
  for await (const line of lines) {
    isFinished = endsReply(server, line.trim()) || isFinished;
    yield Buffer.from(`${line}\n`);
  }
  if (!isFinished) throw brokeOff(server);
}

/** Reads a line of Ollama's JSON or of server-sent events, and throws if it is a failure. */
function endsReply(server: ModelServer, line: string): boolean {
  if (/^(:|(event|id|retry):|$)/.test(line)) return false;
  const payload = line.replace(/^(data|error):\s*/, "");
  if (payload === "[DONE]") return true;
  const data = parseObject(payload);
  if (data?.error || /^(error:|<)/.test(line)) throw anyFailure(server, 200, payload);
  if (!data) throw garbled(server, line);
  const [choice] = Array.isArray(data.choices) ? data.choices : [];
  return Boolean(data.done || choice?.finish_reason);
}

/** The wait for the first bytes has no limit, because the request may be in a queue. */
async function* linesOf(server: ModelServer, body: ReadableStream<Uint8Array>, seconds: number) {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let unfinished = "";
  try {
    let chunk = await withReminder(reader.read());
    while (!chunk.done) {
      const lines = decoder.decode(chunk.value, { stream: true }).split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop()!;
      if (unfinished.length > MAX_LINE_LENGTH) throw garbled(server, unfinished.slice(0, 80));
      yield* lines;
      chunk = await withReminder(unlessStalled(server, reader.read(), seconds));
    }
    if (unfinished) yield unfinished;
  } finally {
    await reader.cancel().catch(() => {}); // A stream that has failed throws its error again.
  }
}

function unlessStalled<T>(server: ModelServer, reading: Promise<T>, seconds: number): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(stalled(server, seconds)), seconds * 1000);
    reading.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
