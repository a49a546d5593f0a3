// Ollama's own release archives, which need no installer and no root.
import {
  closeSync,
  createReadStream,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { download, sha256Of } from "../../../lib/kit/system/download.ts";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { settings } from "../../../lib/kit/system/settings.ts";
import { extractTar } from "../extract-tar.ts";
import { parseSums } from "../pack.ts";
import { runProgram } from "../../../lib/kit/system/run-program.ts";

/** The version that the lessons were run on. */
export const OLLAMA_VERSION = "0.24.0";

/** Sizes are rough. Those for Linux and Windows include the libraries for NVIDIA's GPUs. */
export const RELEASES: Record<string, { file: string; bytes: number } | undefined> = {
  "linux-x64": { file: "ollama-linux-amd64.tar.zst", bytes: 2000e6 },
  "linux-arm64": { file: "ollama-linux-arm64.tar.zst", bytes: 1500e6 },
  "darwin-x64": { file: "ollama-darwin.tgz", bytes: 150e6 },
  "darwin-arm64": { file: "ollama-darwin.tgz", bytes: 150e6 },
  "win32-x64": { file: "ollama-windows-amd64.zip", bytes: 2000e6 },
  "win32-arm64": { file: "ollama-windows-arm64.zip", bytes: 50e6 },
};

/** Downloads a platform's archive into `folder`, checked against the release's own checksums. */
export async function downloadRelease(platform: string, folder: string): Promise<string> {
  const file = RELEASES[platform]?.file;
  const byHand = "Install Ollama from https://ollama.com/download, then run `npm run setup`.";
  if (!file) throw new WorkbookError(`Ollama has no release for ${platform}.`, byHand);
  const base =
    settings.ollamaRelease?.replace(/\/+$/, "") ??
    `https://github.com/ollama/ollama/releases/download/v${OLLAMA_VERSION}`;
  const sumsFile = join(folder, "sha256sum.txt");
  await download(`${base}/sha256sum.txt`, sumsFile, { label: "Ollama's checksums" });
  const sha256 = parseSums(readFileSync(sumsFile, "utf8")).get(file);
  rmSync(sumsFile);
  if (!sha256)
    throw new WorkbookError(`The release at ${base} lists no checksum for ${file}.`, byHand);
  const archive = join(folder, file);
  if (existsSync(archive) && (await sha256Of(archive)) !== sha256) rmSync(archive);
  await download(`${base}/${file}`, archive, { sha256 });
  return archive;
}

export async function unpack(archive: string, folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  if (archive.endsWith(".zip")) {
    // Only Windows gets a zip, and its own tar reads them. The one from Git, on PATH, does not.
    const tar = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "tar.exe");
    await runProgram([tar, "-xf", archive, "-C", folder]);
    return;
  }
  const source = archive.endsWith(".zst") ? await unzstd(archive) : createReadStream(archive);
  await extractTar(source, folder);
}

/** Neither Node 20 nor every Linux has zstd. */
async function unzstd(file: string): Promise<Readable> {
  const { ZSTDDecoder } = await import("zstddec/stream");
  const decoder = new ZSTDDecoder();
  await decoder.init();
  function* unpacked() {
    let empty = 0;
    for (const chunk of decoder.decodeStreaming(chunksOf(file))) {
      // On damaged input the decoder reports nothing and yields nothing, for ever.
      empty = chunk.length ? 0 : empty + 1;
      if (empty > 100) throw new Error("it is not a valid zstd file");
      if (chunk.length) yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    }
  }
  return Readable.from(unpacked());
}

function* chunksOf(file: string): Generator<Uint8Array> {
  const fd = openSync(file, "r");
  const buffer = Buffer.alloc(1 << 20);
  try {
    for (let size; (size = readSync(fd, buffer));) yield buffer.subarray(0, size);
  } finally {
    closeSync(fd);
  }
}
