// Which of Ollama's models the course talks to.
import { WorkbookError } from "../../system/errors.ts";
import { getJson } from "../network.ts";
import { settings } from "../../system/settings.ts";

export const DEFAULT_MODEL = "qwen3:0.6b-q4_K_M";
/** Worth its 2.5 GB on a machine with 16 GB of memory or a GPU. */
export const LARGER_MODEL = "qwen3:4b-instruct";
/** Imported from Hugging Face where Ollama's library cannot be reached. */
export const FALLBACK_MODEL = "smollm2-tools:1.7b-q8_0";

/** Without CHAT_MODEL, the first of these that Ollama has. */
export const KNOWN_MODELS = [DEFAULT_MODEL, "qwen3:0.6b", LARGER_MODEL, FALLBACK_MODEL];

/** Ollama ignores case, and `name` means `name:latest`. */
export function isSameModel(a: string, b: string): boolean {
  const full = (name: string) => (/:[^/]*$/.test(name) ? name : `${name}:latest`).toLowerCase();
  return full(a) === full(b);
}

export async function listModels(baseUrl: string): Promise<string[]> {
  const reply = await getJson<{ models?: { name: string }[] | null }>(
    `${baseUrl}/api/tags`,
    30_000,
  );
  if (reply?.models !== undefined) return (reply.models ?? []).map(({ name }) => name);
  throw new WorkbookError(
    `The server at ${baseUrl} does not answer as Ollama does.`,
    "Check OLLAMA_HOST, then run `npm run doctor`.",
  );
}

/** CHAT_MODEL is never replaced by another model. */
export function chooseModel(installed: string[]): string | undefined {
  const wanted = settings.chatModel ? [settings.chatModel] : KNOWN_MODELS;
  return wanted.find((name) => installed.some((other) => isSameModel(name, other)));
}

export async function findChatModel(baseUrl: string): Promise<string> {
  const installed = await listModels(baseUrl);
  const model = chooseModel(installed);
  if (model) return model;
  const { chatModel } = settings;
  const others = installed.length
    ? `, or set CHAT_MODEL to one that it has: ${installed.slice(0, 8).join(", ")}`
    : "";
  throw new WorkbookError(
    chatModel
      ? `Ollama does not have CHAT_MODEL "${chatModel}".`
      : "Ollama has none of the course's chat models.",
    `Run \`npm run setup\` to download ${chatModel ? "it" : "one"}${others}.`,
  );
}
