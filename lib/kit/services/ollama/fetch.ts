// A fetch for Ollama: it waits as long as a queue takes, and its failures say what to do.
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { kernel } from "../../system/cell.ts";
import { codeOf, messageOf, WorkbookError } from "../../system/errors.ts";
import { parseObject } from "../../system/json.ts";
import { showingQueue } from "./queue-notice.ts";
import { settings } from "../../system/settings.ts";

/** The messages do not fit the model's context window. An agent can trim them and try again. */
export class ContextFullError extends WorkbookError {}

const PATIENCE_MS = 20_000;

export async function ollamaFetch(
  input: string | URL | Request,
  init?: RequestInit,
): Promise<Response> {
  const request = new Request(input, init);
  const sent = parseObject(await request.clone().text());
  // Left to itself, Ollama drops the start of a long conversation and reports success.
  const isChat = sent && request.url.endsWith("/api/chat");
  const body = isChat ? JSON.stringify({ truncate: false, ...sent }) : undefined;

  const reminder = setTimeout(sayWaiting, PATIENCE_MS);
  const response = await sendToOllama(
    new Request(request, { body }),
    withCellSignal(init?.signal ?? request.signal),
  ).finally(() => clearTimeout(reminder));
  if (response.ok) return response;

  const text = await response.clone().text();
  const error = explain(response.status, String(parseObject(text)?.error ?? text), sent);
  if (error) throw error;
  return response;
}

/** Like fetch, which gives up after 300 s without headers. A class's queue can be longer. */
export async function sendToOllama(request: Request, signal?: AbortSignal): Promise<Response> {
  const url = new URL(request.url);
  const body = Buffer.from(await request.arrayBuffer());
  const headers = { ...Object.fromEntries(request.headers), "content-length": body.length };
  const open = url.protocol === "https:" ? httpsRequest : httpRequest;
  const failure = (cause: unknown) => (signal?.aborted ? signal.reason : unreachable(url, cause));
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    showingQueue(open(url, { method: request.method, headers, signal, agent: false }, resolve))
      .on("error", (cause) => reject(failure(cause)))
      .end(body);
  });
  return new Response(toStream(reply, failure), {
    status: reply.statusCode,
    headers: { "content-type": reply.headers["content-type"] ?? "application/json" },
  });
}

function toStream(reply: IncomingMessage, failure: (cause: unknown) => unknown): ReadableStream {
  const chunks = reply[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      try {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      } catch (cause) {
        throw failure(cause);
      }
    },
    cancel: () => void reply.destroy(),
  });
}

/** In a notebook, the stop button ends a model call too. */
function withCellSignal(signal: AbortSignal): AbortSignal {
  const cell = kernel()?.signal;
  if (!cell) return signal;
  // Not AbortSignal.any, which on Node 20 lets a timeout signal be collected before it fires.
  const either = new AbortController();
  for (const one of [signal, cell]) {
    if (one.aborted) either.abort(one.reason);
    one.addEventListener("abort", () => either.abort(one.reason), { once: true });
  }
  return either.signal;
}

function sayWaiting(): void {
  if (settings.unattended) return;
  console.error("Waiting for the model: it is loading, reading, or answering someone else.");
}

function unreachable(url: URL, cause: unknown): WorkbookError {
  const dropped = codeOf(cause) === "ECONNRESET";
  return new WorkbookError(
    dropped
      ? `Ollama at ${url.origin} stopped before it finished its reply.`
      : `Ollama does not answer at ${url.origin} (${codeOf(cause) ?? messageOf(cause)}).`,
    settings.ollamaHost
      ? "Start it there or correct OLLAMA_HOST. `npm run doctor` checks it."
      : "Run `npm run setup` to start it, then try again.",
    { cause },
  );
}

function explain(status: number, reason: string, sent: Record<string, unknown> = {}) {
  if (status === 404 && /model.*not found/i.test(reason)) {
    return new WorkbookError(
      `Ollama has no model called "${sent.model}" (${reason}).`,
      `Check the name, then run \`npm run setup\` or \`ollama pull ${sent.model}\`.`,
    );
  }
  if (status === 503) {
    return new WorkbookError(
      `Ollama is too busy to take this request (${reason}).`,
      "Wait a moment and try again. Whoever runs the server can raise OLLAMA_MAX_QUEUE.",
    );
  }
  if (/(exceed|longer than).*context/i.test(reason)) {
    return new ContextFullError(
      `The messages do not fit the model's context window (${reason}).`,
      "Send fewer or shorter messages, or raise numCtx.",
    );
  }
  return undefined;
}
