import { join } from "node:path";
import { WorkbookError } from "../system/errors.ts";
import { shortHash } from "../system/hash.ts";
import { realPath } from "../system/real-path.ts";
import { settings } from "../system/settings.ts";
import { ensureRunning, findRunning, stopService, type Service } from "./background.ts";
import { getJson, isListening, parseAddress } from "./network.ts";
import { hasPythonPart, privatePython } from "./programs.ts";

// This is all that `chroma run` does. Going straight to the server needs none of the Python
// client's dependencies, and skips the client, which is the part that has telemetry.
const RUN = "import sys, chromadb_rust_bindings as server; server.cli(['chroma', *sys.argv[1:]])";

const ownChroma = (): Service => chromaIn(join(settings.workspaceDir, "chroma"));

/** The address of a running Chroma: the one named by CHROMA_URL, or this workspace's own. */
export async function ensureChroma(): Promise<string> {
  if (!settings.chromaUrl) return (await ensureRunning(ownChroma())).url;
  const named = parseAddress(settings.chromaUrl, 8000, "CHROMA_URL");
  if (await isListening(named)) return named;
  throw new WorkbookError(
    `Chroma does not answer at ${named}.`,
    "Start that server, or remove CHROMA_URL and run `npm run setup` to use your own.",
  );
}

/** Stops the Chroma in use if it is this workspace's own, and says whether it is. */
export async function stopChroma(): Promise<boolean> {
  if (settings.chromaUrl) return false;
  const record = await findRunning(ownChroma());
  if (record) await stopService(record);
  return true;
}

export async function isChroma(url: string): Promise<boolean> {
  return "nanosecond heartbeat" in ((await getJson(`${url}/api/v2/heartbeat`)) ?? {});
}

/** A Chroma that keeps its data in `folder`. */
export function chromaIn(folder: string): Service {
  return {
    name: "Chroma",
    folder,
    // The same port after a restart, so that a client made earlier in a notebook still works.
    port: 20_000 + (parseInt(shortHash(realPath(folder)), 16) % 10_000),
    launch(port) {
      if (!hasPythonPart("chroma"))
        throw new WorkbookError("Chroma is not installed.", "Run `npm run setup`.");
      const flags = ["--path", folder, "--host", "127.0.0.1", "--port", `${port}`];
      return {
        argv: [privatePython(), "-I", "-X", "utf8", "-c", RUN, "run", ...flags],
        env: { ANONYMIZED_TELEMETRY: "False" },
      };
    },
    isHealthy: ({ url }) => isChroma(url),
  };
}
