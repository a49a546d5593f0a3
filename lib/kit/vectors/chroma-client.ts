// A Chroma client whose calls always end. Once its disk has been full, Chroma still answers a
// heartbeat, but other calls may wait until it is restarted.
import { randomUUID } from "node:crypto";
import type { ChromaClient } from "chromadb";
import { ensureChroma, stopChroma } from "../services/index.ts";
import { portOf } from "../services/network.ts";
import { messageOf, WorkbookError } from "../system/errors.ts";
import { settings } from "../system/settings.ts";

const CALL_SECONDS = 60;

/** SQLite's words, as Chroma passes them on, and what each means. */
const STORAGE_FAULTS = [
  [/disk is full/, "Chroma cannot write, because the disk is full."],
  [/readonly database|disk I\/O error/, "Chroma cannot write to its folder."],
  [/database is locked/, "Chroma's database is locked, as happens after the disk was full."],
] as const;

/** The part of the client that sends its requests. It has no public option for a time limit. */
interface ApiClient {
  getConfig(): { fetch: typeof fetch };
  setConfig(config: { fetch: typeof fetch }): void;
}

/** The host, port and ssl options of a running Chroma, for `new ChromaClient`. */
export async function chromaAddress(): Promise<{ host: string; port: number; ssl: boolean }> {
  const url = new URL(await ensureChroma());
  return { host: url.hostname, port: portOf(url), ssl: url.protocol === "https:" };
}

/** A client, each of whose calls may take up to `seconds`. */
export async function connectChroma(seconds = CALL_SECONDS): Promise<ChromaClient> {
  const { ChromaClient } = await import("chromadb");
  const client = new ChromaClient(await chromaAddress());
  const api: ApiClient = Reflect.get(client, "apiClient");
  const send = api.getConfig().fetch;
  api.setConfig({
    async fetch(request) {
      const signal = AbortSignal.timeout(seconds * 1000);
      try {
        const response = await send(request, { signal });
        await response.clone().arrayBuffer(); // A reply can also stall after its headers.
        return response;
      } catch (cause) {
        const problem = signal.aborted
          ? `Chroma did not answer within ${seconds} seconds, as happens after the disk was full.`
          : STORAGE_FAULTS.find(([words]) => words.test(messageOf(cause)))?.[1];
        throw problem ? await giveUp(problem, cause) : cause;
      }
    },
  });
  return client;
}

/** Only a restart helps, so our own Chroma is stopped. The next call starts it again. */
async function giveUp(problem: string, cause: unknown): Promise<WorkbookError> {
  const fix = (await stopChroma())
    ? `Check that ${settings.workspaceDir} can be written to and has free space. Then try again, which restarts Chroma.`
    : "Check that the server's disk has free space, and restart the server.";
  return new WorkbookError(problem, fix, { cause });
}

/** Runs calls to Chroma, and says how to fix a lost connection. */
export async function usingChroma<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if ((cause as Error).name !== "ChromaConnectionError") throw cause;
    const { chromaUrl } = settings;
    throw new WorkbookError(
      `Chroma does not answer${chromaUrl ? ` at ${chromaUrl}` : ""}.`,
      chromaUrl
        ? "Start that server, or remove CHROMA_URL and run `npm run setup` to use your own."
        : "Try again, which restarts it. If that fails too, run `npm run doctor`.",
      { cause },
    );
  }
}

/** Stores one record, searches for it and deletes it. A heartbeat proves none of that. */
export function tryChroma(seconds = CALL_SECONDS): Promise<void> {
  return usingChroma(async () => {
    const chroma = await connectChroma(seconds);
    const name = `probe-${randomUUID()}`;
    const collection = await chroma.createCollection({ name, embeddingFunction: null });
    await collection.upsert({ ids: ["probe"], embeddings: [[1, 0]] });
    const { ids } = await collection.query({ queryEmbeddings: [[1, 0]], nResults: 1 });
    await chroma.deleteCollection({ name });
    if (ids[0]?.[0] !== "probe") throw await giveUp("Chroma does not find what it stored.", ids);
  });
}
