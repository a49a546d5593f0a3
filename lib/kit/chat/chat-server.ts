// The OpenAI-compatible server that CHAT_URL names: its address, its key and its model.
import { isOnThisMachine, parseAddress } from "../services/address.ts";
import { anyFailure, connectionFailure, reasonIn } from "../services/model-server/failures.ts";
import type { ModelServer } from "../services/model-server/failures.ts";
import { send } from "../services/model-server/request.ts";
import { chooseKnownModel } from "../services/ollama/models.ts";
import { WorkbookError } from "../system/errors.ts";
import { parseObject } from "../system/json.ts";
import { noteModel } from "../system/models-used.ts";
import { settings } from "../system/settings.ts";

export interface ChatServer extends ModelServer {
  /** Such as http://127.0.0.1:1234/v1. */
  baseUrl: string;
}

const CHECK_URL = "Start it, or correct CHAT_URL, which usually ends in /v1.";
const LISTING_SECONDS = 30;

const announced = new Set<string>();

/** People copy the address with /v1, without it, or with the whole path of a request. */
export function parseChatUrl(written: string): string {
  // With no scheme to go by, a key could leave for a hosted API unencrypted.
  if (!/:\/\/|:\d+(\/|$)/.test(written)) {
    const fix = "Write it as http://127.0.0.1:1234/v1, or as https://HOST/v1.";
    throw new WorkbookError("CHAT_URL does not start with http:// or https://.", fix);
  }
  const address = parseAddress(written, 8080, "CHAT_URL");
  if (address === new URL(address).origin) return `${address}/v1`;
  return address.replace(/\/(chat\/completions|models)$/, "");
}

export async function connectChatServer(chatUrl: string): Promise<ChatServer> {
  const server = describeChatServer(chatUrl);
  announceIfRemote(server);
  const model = settings.chatModel ?? pickModel(await listServerModels(server));
  noteModel("chat", model);
  return { ...server, model };
}

function describeChatServer(chatUrl: string): ChatServer {
  const baseUrl = parseChatUrl(chatUrl);
  const secret = settings.chatApiKey;
  if (secret && /[^!-~]/.test(secret)) {
    const problem = "CHAT_API_KEY holds a space, or a character that no key has.";
    throw new WorkbookError(problem, 'Copy the key again, without the word "Bearer".');
  }
  const fixes = {
    unreachable: CHECK_URL,
    noModel: "Set CHAT_MODEL to a name in the server's list.",
    busy: "Wait a moment and try again. On a hosted API, check your quota.",
    context: "Send fewer or shorter messages, or give the model a larger context on the server.",
    denied: secret ? "Check CHAT_API_KEY." : "Set CHAT_API_KEY to your key for it.",
    noTools: "Turn on tool calling on the server, or set CHAT_MODEL to a model that has it.",
  };
  const { origin } = new URL(baseUrl);
  return { name: "The chat server", origin, baseUrl, model: "the model", secret, fixes };
}

function announceIfRemote({ origin }: ChatServer): void {
  if (isOnThisMachine(origin) || announced.has(origin)) return;
  announced.add(origin);
  const how = origin.startsWith("https:") ? "" : ", unencrypted";
  console.error(
    `CHAT_URL is set: your questions and what the tools find leave this machine for ${origin}${how}.`,
  );
}

/** The headers are made here, so that nothing from the OPENAI_ variables can reach the server. */
export async function askServer(
  server: ChatServer,
  path: string,
  signal: AbortSignal,
  body?: string,
): Promise<Response> {
  const url = server.baseUrl + path;
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (server.secret) headers.authorization = `Bearer ${server.secret}`;
  const init = { method: body ? "POST" : "GET", headers, body };
  const needsProxy = settings.hasProxy && url.startsWith("https:") && !isOnThisMachine(url);
  if (!needsProxy) return send(server, new Request(url, init), signal);

  const undici = await import("undici");
  const dispatcher = new undici.EnvHttpProxyAgent();
  const reply = await undici.fetch(url, { ...init, signal, dispatcher }).catch((cause: unknown) => {
    throw signal.aborted ? signal.reason : connectionFailure(server, cause);
  });
  return new Response(reply.body as ReadableStream, { status: reply.status });
}

async function listServerModels(server: ChatServer): Promise<string[]> {
  const signal = AbortSignal.timeout(LISTING_SECONDS * 1000);
  const reply = await askServer(server, "/models", signal).catch((error: unknown) => {
    throw signal.aborted ? connectionFailure(server, `silent for ${LISTING_SECONDS} s`) : error;
  });
  const body = await reply.text();
  if (!reply.ok && reply.status !== 404) throw anyFailure(server, reply.status, body);
  const listed = parseObject(body)?.data;
  if (Array.isArray(listed)) return listed.map((entry) => String(entry?.id));
  throw new WorkbookError(
    `There is no list of models at ${server.baseUrl}/models.`,
    "Correct CHAT_URL, which usually ends in /v1, or set CHAT_MODEL.",
  );
}

/** Among several unknown models nothing is guessed: one of them may be costly. */
function pickModel(listed: string[]): string {
  const names = listed.filter((name) => !/embed/i.test(name));
  const model = names.length === 1 ? names[0] : chooseKnownModel(names);
  if (model) return model;
  if (names.length === 0) {
    throw new WorkbookError("The chat server lists no chat model.", "Load one there.");
  }
  throw new WorkbookError(
    `The chat server has ${names.length} models.`,
    `Set CHAT_MODEL to one of them: ${reasonIn(names.join(", "))}`,
  );
}
