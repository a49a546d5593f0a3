import { settings } from "./settings.ts";

/** The address of a running Ollama. */
export async function ensureOllama(): Promise<string> {
  return settings.ollamaHost ?? "http://127.0.0.1:11434";
}

/** The address of a running Chroma. */
export async function ensureChroma(): Promise<string> {
  return settings.chromaUrl ?? "http://127.0.0.1:8000";
}
