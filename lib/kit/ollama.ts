import { ensureOllama } from "./services.ts";
import { settings } from "./settings.ts";

export interface OllamaConnection {
  baseUrl: string;
  model: string;
  fetch: typeof fetch;
}

/** Where the chat model is and what it is called, ready to spread into ChatOllama's options. */
export async function connectOllama(): Promise<OllamaConnection> {
  const model = settings.chatModel ?? "smollm2-tools:1.7b-q8_0";
  return { baseUrl: await ensureOllama(), model, fetch };
}
