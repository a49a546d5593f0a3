// Reaching an Ollama from a page, and telling apart the ways in which that fails.
import { parseAddress } from "../../lib/kit/services/address.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";

/** No request got through. The page then unfolds its advice. */
export class ConnectionError extends WorkbookError {}

const PATIENCE_MS = 60_000; // The browser may first ask the reader for permission.

/** An address as people type it: "localhost", "box:11434" or a whole URL. */
export const readAddress = (typed: string): string => parseAddress(typed, 11434, "That");

/**
 * A page is not told why a request failed. But one whose reply it does not ask to read needs no
 * permission from the server, so if that one arrives, the server is up and refuses this origin.
 */
export async function diagnose(baseUrl: string): Promise<ConnectionError> {
  const probe = fetch(`${baseUrl}/`, { mode: "no-cors", signal: AbortSignal.timeout(5000) });
  if (await probe.catch(() => undefined)) {
    return new ConnectionError(
      `A server answers at ${baseUrl}, but does not accept requests from this page.`,
      `Set \`OLLAMA_ORIGINS\` to \`${location.origin}\` and restart Ollama, as shown below.`,
    );
  }
  return new ConnectionError(
    `Nothing answers at ${baseUrl}.`,
    "Open the Ollama app or run `ollama serve`. If it is running, your browser may be keeping this page from it: see below.",
  );
}

interface Listed {
  name: string;
  remote_host?: string;
  details?: { family?: string };
}

/** Embedding models cannot chat, and a cloud model would take the question off the machine. */
const isLocalChat = ({ name, remote_host, details }: Listed): boolean =>
  !remote_host && !/embed|[:-]cloud$/i.test(name) && !/bert/.test(details?.family ?? "");

/** The reader's chat models, with the course's own first. */
export async function chatModels(baseUrl: string, preferred: string[]): Promise<string[]> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(`${baseUrl}/api/tags`, { signal }).catch(async () => {
    throw await diagnose(baseUrl);
  });
  const { models } = ((await response.json().catch(() => undefined)) ?? {}) as {
    models?: Listed[] | null;
  };
  if (models !== null && !Array.isArray(models)) {
    const problem = `The server at ${baseUrl} does not answer as Ollama does.`;
    throw new WorkbookError(problem, "Check the address.");
  }
  const names = (models ?? []).filter(isLocalChat).map(({ name }) => name);
  if (names.length === 0) {
    const fix = `Run \`ollama pull ${preferred[0]}\`, then connect again.`;
    throw new WorkbookError("Ollama is running, but has no local chat model.", fix);
  }
  return [...new Set([...preferred.filter((name) => names.includes(name)), ...names])];
}
