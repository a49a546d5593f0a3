// Search over 10,000 notes through the service, as the API does it, beside a plain scan of the file.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { root } from "../../lib/kit/system/settings.ts";
import { makeNote, type Note } from "../../projects/notes/core/note.ts";
import { formatStore } from "../../projects/notes/memory/format.ts";
import { openStore } from "../../projects/notes/memory/store.ts";
import { createService } from "../../projects/notes/service/service.ts";
import { median, percentile, seconds } from "./measure.ts";

const COUNT = 10_000;
const QUERIES = ["library", "exam results", "student fees #tag7", "the", "zebra", "s"];

const timed = async (work: () => unknown): Promise<number> => 1000 * (await seconds(work));

/** Each has 6 words of title and 40 of body, taken in turn from the sample handbook. */
async function sampleNotes(): Promise<Note[]> {
  const words = (await readFile(join(root, "data", "handbook.txt"), "utf8")).split(/\s+/);
  return Array.from({ length: COUNT }, (_, index) => {
    const text = words.slice((index * 37) % (words.length - 46)).slice(0, 46);
    const title = text.slice(0, 6).join(" ");
    const body = text.slice(6).join(" ");
    return makeNote({ title, body, tags: [`tag${index % 20}`] }, `n${index}`, new Date(0));
  });
}

export async function notesSearch(folder: string): Promise<object> {
  const file = join(folder, "notes.json");
  const bytes = formatStore(await sampleNotes());
  await mkdir(folder, { recursive: true });
  await writeFile(file, bytes);
  const service = createService(openStore(folder));
  async function scan(query: string): Promise<Note[]> {
    const { notes } = JSON.parse(await readFile(file, "utf8")) as { notes: Note[] };
    return notes.filter(({ title, body }) => `${title} ${body}`.toLowerCase().includes(query));
  }

  const firstSearchMs = await timed(() => service.search({ query: QUERIES[0] }));
  const ours: number[] = [];
  const plain: number[] = [];
  for (const query of Array<string[]>(10).fill(QUERIES).flat()) {
    ours.push(await timed(() => service.search({ query })));
    plain.push(await timed(() => scan(query)));
  }
  return {
    notes: COUNT,
    megabytes: bytes.length / 1e6,
    firstSearchMs,
    medianMs: median(ours),
    p95Ms: percentile(ours, 0.95),
    plainScanMs: median(plain),
    timesFaster: median(plain) / median(ours),
    addMs: await timed(() => service.add({ title: "One more" })),
  };
}
