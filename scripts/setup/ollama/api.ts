// Ollama's slow calls. They use node:http, because fetch gives up after five quiet minutes.
import { createReadStream, statSync } from "node:fs";
import { request as httpRequest, type IncomingMessage, type RequestOptions } from "node:http";
import { request as httpsRequest } from "node:https";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { reasonIn } from "../../../lib/kit/services/model-server/failures.ts";
import { parseObject } from "../../../lib/kit/system/json.ts";
import { meter, statusLine } from "../../../lib/kit/system/meter.ts";

export interface Progress {
  status?: string;
  digest?: string;
  completed?: number;
  total?: number;
}

function send(url: string, options: RequestOptions, body: Readable): Promise<IncomingMessage> {
  const open = url.startsWith("https:") ? httpsRequest : httpRequest;
  return new Promise((resolve, reject) => {
    const request = open(url, { method: "POST", agent: false, ...options }, resolve).on(
      "error",
      reject,
    );
    body.on("error", (error) => request.destroy(error)).pipe(request);
  });
}

async function throwIfRefused(reply: IncomingMessage): Promise<void> {
  if ((reply.statusCode ?? 500) < 300) return;
  throw new Error(reasonIn(await text(reply)) || `HTTP ${reply.statusCode}`);
}

/** Makes a call that streams its progress. A failure in mid-stream still has status 200. */
export async function followCall(
  url: string,
  body: object,
  onProgress: (progress: Progress) => void,
  signal?: AbortSignal,
): Promise<void> {
  const headers = { "content-type": "application/json" };
  const reply = await send(url, { headers, signal }, Readable.from(JSON.stringify(body)));
  try {
    await throwIfRefused(reply);
    for await (const line of createInterface({ input: reply })) {
      const progress = parseObject(line) ?? {};
      if (progress.error) throw new Error(reasonIn(line));
      if (progress.status === "success") return;
      onProgress(progress);
    }
    throw new Error("Ollama stopped before it finished");
  } finally {
    reply.destroy();
  }
}

/** Hands a file to Ollama unless it has it. Ollama checks it against the digest. */
export async function uploadBlob(baseUrl: string, file: string, digest: string): Promise<void> {
  const url = `${baseUrl}/api/blobs/${digest}`;
  if ((await fetch(url, { method: "HEAD" })).ok) return;
  const { size } = statSync(file);
  const progress = meter(`handing ${basename(file)} to Ollama`);
  const body = createReadStream(file, { highWaterMark: 1 << 20 });
  const sent = send(url, { headers: { "content-length": size } }, body);
  body.on("data", () => progress.update(body.bytesRead, size));
  const reply = await sent.finally(progress.end);
  await throwIfRefused(reply);
  reply.resume();
}

export async function createModel(
  baseUrl: string,
  request: { model: string } & Record<string, unknown>,
): Promise<void> {
  const status = statusLine();
  const show = ({ status: step = "", completed, total }: Progress) =>
    status.show(completed && total ? `${step} (${Math.floor((100 * completed) / total)}%)` : step);
  await followCall(`${baseUrl}/api/create`, request, show).finally(status.end);
}

export interface ModelDetails {
  modelfile?: string;
  template?: string;
  capabilities?: string[];
}

async function call<T>(url: string, body: object, method = "POST"): Promise<T> {
  const json = JSON.stringify(body);
  const headers = { "content-length": Buffer.byteLength(json) };
  const reply = await send(url, { method, headers }, Readable.from(json));
  await throwIfRefused(reply);
  return (parseObject(await text(reply)) ?? {}) as T;
}

export const showModel = (baseUrl: string, model: string): Promise<ModelDetails> =>
  call(`${baseUrl}/api/show`, { model });

export const deleteModel = (baseUrl: string, model: string): Promise<unknown> =>
  call(`${baseUrl}/api/delete`, { model }, "DELETE");

/** The text that the model would read. An Ollama that cannot show it writes one token instead. */
export async function renderPrompt(baseUrl: string, chat: object): Promise<string | undefined> {
  const options = { num_ctx: 4096, num_predict: 1 };
  const body = { ...chat, options, stream: false, _debug_render_only: true };
  const reply = await call<{ _debug_info?: { rendered_template?: string } }>(
    `${baseUrl}/api/chat`,
    body,
  );
  return reply._debug_info?.rendered_template;
}
