// The two servers that a lesson may talk to. You run them; this finds them, or says how to start one.
import { WorkbookError } from "../../../../lib/kit/system/errors.ts";
import { isListening, parseAddress } from "../../../../lib/kit/services/network.ts";
import { settings } from "../../../../lib/kit/system/settings.ts";

export async function ensureOllama(): Promise<string> {
  const url = parseAddress(settings.ollamaHost ?? "127.0.0.1", 11434, "OLLAMA_HOST");
  if (await isListening(url)) return url;
  throw new WorkbookError(
    `Ollama does not answer at ${url}.`,
    "Open its app or run `ollama serve` in a second terminal, or set OLLAMA_HOST to its address.",
  );
}

export async function ensureChroma(): Promise<string> {
  const url = parseAddress(settings.chromaUrl ?? "127.0.0.1", 8000, "CHROMA_URL");
  if (await isListening(url)) return url;
  const run = "chroma run --host 127.0.0.1 --path workspace/chroma";
  const commands = hasNpmServer()
    ? [`npx ${run}`]
    : ["pip install chromadb", run, `(or, with uv: uvx --from chromadb ${run})`];
  const unset = settings.chromaUrl ? "Correct CHROMA_URL, or remove it and run" : "Run";
  throw new WorkbookError(
    `Chroma does not answer at ${url}.`,
    `${unset} this in a second terminal, in this folder:\n  ${commands.join("\n  ")}`,
  );
}

/** You run Chroma, so only you can stop it. */
export const stopChroma = async (): Promise<boolean> => false;

/** npm's chromadb brings a server, but none for Windows on x64 or for Linux before glibc 2.39. */
function hasNpmServer(): boolean {
  if (process.platform === "win32") return process.arch === "arm64";
  if (process.platform !== "linux") return process.platform === "darwin";
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  return Number(header.glibcVersionRuntime?.split(".")[1]) >= 39;
}
