import { WorkbookError } from "../../system/errors.ts";
import { settings } from "../../system/settings.ts";
import { ensureRunning, findRunning, type Service } from "../background.ts";
import { getJson, isListening, loopback, parseAddress } from "../network.ts";
import { findOllama, LEAN_MEMORY, ollamaModelsDir } from "../programs.ts";
import { KEEP_ALIVE } from "./fetch.ts";

/** The address of a running Ollama: the one named by OLLAMA_HOST, one found here, or a new one. */
export async function ensureOllama(): Promise<string> {
  const named = namedOllama();
  if (!named) return (await runningOllama()) ?? (await ensureRunning(ownOllama())).url;
  if (await isListening(named)) return named;
  throw new WorkbookError(
    `Ollama does not answer at ${named}.`,
    "Start it there with `ollama serve`, or remove OLLAMA_HOST and run `npm run setup` to use your own.",
  );
}

/** A server that is someone else's to start. The usual local address names no such server. */
export function namedOllama(): string | undefined {
  const url = settings.ollamaHost && parseAddress(settings.ollamaHost, 11434, "OLLAMA_HOST");
  return url && url !== loopback(settings.ollamaPort) ? url : undefined;
}

/** An Ollama that already runs on this machine. */
export async function runningOllama(): Promise<string | undefined> {
  const ours = await findRunning({ name: "Ollama" });
  const usual = loopback(settings.ollamaPort);
  return ours?.url ?? ((await ollamaVersion(usual)) ? usual : undefined);
}

export async function ollamaVersion(url: string): Promise<string | undefined> {
  return (await getJson<{ version?: string }>(`${url}/api/version`))?.version;
}

function ownOllama(): Service {
  const found = findOllama();
  if (!found)
    throw new WorkbookError("Ollama is not running or installed.", "Run `npm run setup`.");
  // The learner's own Ollama keeps its usual store, which may hold models already.
  const store: Record<string, string> = found.ours
    ? { OLLAMA_MODELS: ollamaModelsDir(), OLLAMA_NOPRUNE: "1" } // Pruning drops half-done pulls.
    : {};
  return {
    name: "Ollama",
    port: settings.ollamaPort,
    launch: (port) => ({
      argv: [found.program, "serve"],
      env: {
        OLLAMA_KEEP_ALIVE: process.env.OLLAMA_KEEP_ALIVE ?? KEEP_ALIVE,
        ...store,
        ...LEAN_MEMORY,
        OLLAMA_HOST: `127.0.0.1:${port}`,
        OLLAMA_NO_CLOUD: "1",
      },
      details: store,
    }),
    isHealthy: async ({ url }) => Boolean(await ollamaVersion(url)),
  };
}
