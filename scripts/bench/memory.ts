// The most memory that part 1 holds at once: three servers, and its two heaviest lessons, live.
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { findLesson, joinText, type Lesson } from "../../lib/kit/lesson/notebook.ts";
import { ensureChroma, ensureOllama } from "../../lib/kit/services/index.ts";
import { allRecords } from "../../lib/kit/services/background.ts";
import { settings } from "../../lib/kit/system/settings.ts";
import type { Kernel } from "../kernel/client.ts";
import { errorText } from "../lessons/outputs.ts";
import { startUnattended } from "../lessons/session.ts";
import { ensureJupyter } from "../services/jupyter.ts";
import { sum, verdict, type Figures } from "./measure.ts";

const LESSONS = ["06", "07"];
const SAMPLE_MS = 250;

/** A process may end at any moment, and then holds nothing. */
function procFile(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** The proportional set size: a page that processes share is divided among them. */
const megabytesOf = (pid: number): number =>
  (Number(/^Pss: +(\d+)/m.exec(procFile(`${pid}/smaps_rollup`))?.[1] ?? 0) * 1024) / 1e6;

/** The megabytes of each process, with those of all that it started. */
function sample(roots: Map<string, number>): Record<string, number> {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  const parentOf = (pid: number) => Number(/^PPid:\s+(\d+)/m.exec(procFile(`${pid}/status`))?.[1]);
  const parents = new Map(pids.map((pid) => [pid, parentOf(pid)]));
  const family = (pid: number): number[] => [
    pid,
    ...pids.filter((other) => parents.get(other) === pid).flatMap(family),
  ];
  return Object.fromEntries(
    [...roots].map(([name, pid]) => [name, sum(family(pid).map(megabytesOf))]),
  );
}

async function startServers(): Promise<Map<string, number>> {
  const ollama = await ensureOllama();
  const chroma = await ensureChroma();
  const jupyter = new URL(await ensureJupyter()).origin;
  const servers = allRecords().filter(({ url }) => [ollama, chroma, jupyter].includes(url));
  if (servers.length === 3) return new Map(servers.map(({ name, keeper }) => [name, keeper.pid]));
  throw new WorkbookError(
    "Only servers that the course started can be measured.",
    "Quit your own Ollama, and remove OLLAMA_HOST and CHROMA_URL.",
  );
}

async function runAll(kernel: Kernel, { slug, notebook }: Lesson): Promise<void> {
  for (const { cell_type, source, metadata } of notebook.cells) {
    if (cell_type !== "code") continue;
    const { ok, outputs } = await kernel.execute(joinText(source), { onInput: async () => "" });
    if (ok || metadata.tags?.includes("raises-exception")) continue;
    throw new WorkbookError(
      `A cell of ${slug} failed: ${errorText(outputs)}`,
      "Run `npm run doctor`.",
    );
  }
}

export async function memory(): Promise<Figures> {
  if (process.platform !== "linux") return { skipped: "It reads /proc, which only Linux has." };
  const roots = await startServers();
  const kernels: Kernel[] = [];
  let peak: Record<string, number> = {};
  const sampler = setInterval(() => {
    const now = sample(roots);
    if (sum(Object.values(now)) > sum(Object.values(peak))) peak = now;
  }, SAMPLE_MS);
  try {
    // The first kernel stays alive, as it does behind a tab that is left open.
    for (const lesson of LESSONS.map((number) => findLesson(number))) {
      const kernel = await startUnattended(dirname(lesson.path), settings.workspaceDir, {
        WORKBOOK_REPLIES: "live",
      });
      kernels.push(kernel);
      roots.set(`lesson ${lesson.number}`, kernel.pid);
      await runAll(kernel, lesson);
    }
  } finally {
    clearInterval(sampler);
    await Promise.all(kernels.map((kernel) => kernel.shutdown()));
  }
  const total = sum(Object.values(peak));
  const each = Object.entries(peak).map(([name, size]) => [`${name}, MB`, Math.round(size)]);
  return {
    ...Object.fromEntries(each),
    "peak GB": total / 1000,
    target: verdict("under 4 GB", total < 4000),
  };
}
