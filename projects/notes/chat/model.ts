// The chat model, as one function from messages to JSON.
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../core/errors.ts";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

/** Returns the model's text, which `format`, a JSON schema, is meant to hold it to. */
export type Model = (messages: Message[], format: object, signal?: AbortSignal) => Promise<string>;

export interface Connection {
  baseUrl: string;
  model: string;
}

export const DEFAULT_MODEL = "qwen3:1.7b";
const KNOWN_MODELS = [
  DEFAULT_MODEL,
  "qwen3:0.6b-q4_K_M",
  "qwen3:0.6b",
  "qwen3:4b-instruct",
  "smollm2-tools:1.7b-q8_0",
];

const THINKING = /^\s*(?:<think>.*?(?:<\/think>\s*|$))+/s;
/** Some templates open the tag in the prompt. A tag in JSON, in quotes or in a pair is only text. */
const UNOPENED_THINKING = /^(?!\s*\{)(?:(?!<\/?think>).)*(?<!`)<\/think>(?![`"'])\s*/s;

/** A reply without the reasoning that some servers leave at its start. */
export const withoutThinking = (text: string): string =>
  text.replace(THINKING.test(text) ? THINKING : UNOPENED_THINKING, "");

/** A server's error, in JSON or as a proxy's page, as one line that is safe to print. */
export function reasonIn(body: string): string {
  const [, inJson, title] =
    /"(?:error|message)":\s*"((?:[^"\\]|\\.)*)"|<title>(.*?)</s.exec(body) ?? [];
  const plain = stripVTControlCharacters(inJson ?? title ?? body).replace(/[\p{Cc}\s]+/gu, " ");
  return plain.trim().slice(0, 300).replace(/\.$/, "");
}

/** The model that was asked for, which is never replaced, or else a known one that Ollama has. */
export async function findModel(baseUrl: string, wanted?: string): Promise<Connection> {
  let installed: string[];
  try {
    const response = await fetch(`${baseUrl}/api/tags`, { signal: AbortSignal.timeout(10_000) });
    const { models } = (await response.json()) as { models: { name: string }[] | null };
    installed = (models ?? []).map(({ name }) => name.toLowerCase());
  } catch {
    throw new Error(`Ollama does not answer at ${baseUrl}. Start it with \`ollama serve\`.`);
  }
  const has = (name: string): boolean =>
    [name, `${name}:latest`].some((it) => installed.includes(it));
  // The course's set-up makes "-repaired" models: the same weights, with a better template.
  const names = (wanted ? [wanted] : KNOWN_MODELS).flatMap((name) => [`${name}-repaired`, name]);
  const model = names.find((name) => has(name.toLowerCase()));
  if (model) return { baseUrl, model };
  const name = wanted ?? DEFAULT_MODEL;
  throw new Error(`Ollama does not have ${name}. Run \`ollama pull ${name}\`, or set CHAT_MODEL.`);
}

/** It connects at each call, so an Ollama that starts later is found without a restart. */
export function ollamaModel(connect: () => Promise<Connection>, seconds = 120): Model {
  return async (messages, format, signal) => {
    const { baseUrl, model } = await connect();
    const { ChatOllama } = await import("@langchain/ollama");
    signal?.throwIfAborted();
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, seconds * 1000);
    signal?.addEventListener("abort", abort);
    const chat = new ChatOllama({
      baseUrl,
      model,
      temperature: 0,
      think: false,
      numCtx: 4096,
      numPredict: 256,
      keepAlive: "30m",
      // ChatOllama notices a signal only at the next token, so the request itself carries it.
      // Without `truncate: false`, Ollama drops the start of a long prompt and reports success.
      fetch: async (url, init) => {
        const body = JSON.stringify({ ...JSON.parse(String(init?.body)), truncate: false });
        const response = await fetch(url, { ...init, body, signal: stop.signal });
        if (!response.ok) throw new Error(reasonIn(await response.text()) || `${response.status}`);
        return response;
      },
    });
    try {
      const turns = messages.map(({ role, content }) => ({ role, content }));
      return (await chat.invoke(turns, { format: { ...format } })).text;
    } catch (cause) {
      const why = stop.signal.aborted
        ? `${model} took over ${seconds} s. NOTES_MODEL_SECONDS allows more.`
        : `Ollama at ${baseUrl} failed: ${reasonIn(messageOf(cause))}. Check that it runs and has enough memory.`;
      throw new Error(why, { cause });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  };
}
