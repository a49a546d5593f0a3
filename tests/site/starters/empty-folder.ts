// Unzips a project where the course cannot be seen, and runs it there as `npm start` would.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { after } from "node:test";
import { unzipSync } from "fflate";
import { createMatcher, toQuestion } from "../../../lib/kit/chat/replay/match.ts";
import { readRecording } from "../../../lib/kit/chat/replay/recording.ts";
import { serve } from "../../../lib/kit/chat/replay/server.ts";
import { root } from "../../../lib/kit/system/settings.ts";
import { zipOf, type Project } from "../../../site/starters/project.ts";

const scratch = mkdtempSync(join(tmpdir(), "starter é-"));
after(() => rmSync(scratch, { recursive: true, force: true }));

/** The address of a server that has just stopped. */
export async function nobodyHome(): Promise<string> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return `http://127.0.0.1:${port}`;
}

/** A lesson's recorded replies, from a server that lists their model as a real Ollama would. */
export async function recordedOllama(lesson: string) {
  const { model, exchanges } = readRecording(join(root, "notebooks/recordings", `${lesson}.json`))!;
  const match = createMatcher(exchanges);
  const listing = { status: 200, pieces: [], last: { models: [{ name: model }] } };
  const url = await serve(async (path, body) => {
    const reply = match(toQuestion(path, body, model))?.exchange.reply;
    if (!reply && path !== "/api/tags") throw new Error(`Not recorded: ${JSON.stringify(body)}`);
    return reply ?? listing;
  });
  return { url, model };
}

/** In place of `npm install`, only the packages that its package.json declares are linked in. */
export function unpack(project: Project, keep = (_path: string) => true) {
  const dir = join(mkdtempSync(join(scratch, "run-")), project.name);
  for (const [entry, bytes] of Object.entries(unzipSync(zipOf(project)))) {
    if (!keep(entry.slice(project.name.length + 1))) continue;
    const file = join(dir, "..", entry);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, bytes);
  }
  const { dependencies, scripts } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
  for (const name of Object.keys(dependencies)) {
    mkdirSync(dirname(join(dir, "node_modules", name)), { recursive: true });
    symlinkSync(join(root, "node_modules", name), join(dir, "node_modules", name), "junction");
  }
  const [loader, entry] = scripts.start.split(" ");

  async function run(settings: Record<string, string>, { args = [] as string[], input = "" } = {}) {
    const { PATH, SystemRoot, TEMP, TMPDIR } = process.env;
    const nobody = await nobodyHome();
    const servers = { OLLAMA_HOST: nobody, CHROMA_URL: nobody, HF_ENDPOINT: nobody };
    const env = { PATH, SystemRoot, TEMP, TMPDIR, ...servers, ...settings };
    const child = spawn(process.execPath, ["--import", loader, entry, ...args], { cwd: dir, env });
    child.stdin.end(input);
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { stdout, stderr, code };
  }
  return { dir, run };
}
