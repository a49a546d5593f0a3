// Which of Ollama's models the course talks to.
import { WorkbookError } from "../../system/errors.ts";
import { getJson } from "../network.ts";
import { settings } from "../../system/settings.ts";

export const DEFAULT_MODEL = "qwen3:1.7b";
/** For a machine with too little memory for the default. */
export const SMALLER_MODEL = "qwen3:0.6b-q4_K_M";
/** Worth its 2.5 GB on a machine with 16 GB of memory or a GPU. */
export const LARGER_MODEL = "qwen3:4b-instruct";
/** Imported from Hugging Face where Ollama's library cannot be reached. */
export const FALLBACK_MODEL = "smollm2-tools:1.7b-q8_0";

/** Without CHAT_MODEL, the first of these that Ollama has. */
export const KNOWN_MODELS = [
  DEFAULT_MODEL,
  SMALLER_MODEL,
  "qwen3:0.6b",
  LARGER_MODEL,
  FALLBACK_MODEL,
];

/** Ollama ignores case, and `name` means `name:latest`. */
const fullName = (name: string): string => (/:[^/]*$/.test(name) ? name : `${name}:latest`);

export const isSameModel = (a: string, b: string): boolean =>
  fullName(a).toLowerCase() === fullName(b).toLowerCase();

/** Set-up gives this name to the same weights with a repaired template. */
export const repairedName = (model: string): string => `${fullName(model)}-repaired`;

export const originalName = (model: string): string => model.replace(/-repaired$/, "");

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

/** The model that must be used. With CHAT_URL set, CHAT_MODEL may name one of that server's. */
export const requiredModel = (): string | undefined =>
  settings.chatUrl ? undefined : settings.chatModel;

const firstInstalled = (wanted: string[], installed: string[]): string | undefined =>
  wanted
    .flatMap((name) => [repairedName(name), name])
    .find((name) => installed.some((other) => isSameModel(name, other)));

/** The model of someone who has not set CHAT_MODEL. */
export const chooseKnownModel = (installed: string[]): string | undefined =>
  firstInstalled(KNOWN_MODELS, installed);

export function chooseModel(installed: string[]): string | undefined {
  const named = settings.chatModel ? firstInstalled([settings.chatModel], installed) : undefined;
  return requiredModel() ? named : (named ?? chooseKnownModel(installed));
}

export async function findChatModel(baseUrl: string): Promise<string> {
  const installed = await listModels(baseUrl);
  const model = chooseModel(installed);
  if (model) return model;
  const chatModel = requiredModel();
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
