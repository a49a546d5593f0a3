// Indexes one path for scale.ts, and prints the cost. Models and Chroma start before the clock.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { connectChroma } from "../../lib/kit/vectors/collections.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { seconds } from "./measure.ts";
import type { Cost, Kind } from "./scale.ts";

const [kind, path] = process.argv.slice(2) as [Kind, string];
const loadEmbedder = async () => (await import("../../lib/embeddings.ts")).embed("Ready?");

/** Each gets ready, and gives the job, which counts the records that it stored. */
const JOBS: Record<Kind, () => Promise<() => Promise<number>>> = {
  async pictures() {
    const { embedPictures } = await import("../../lib/clip.ts");
    const { indexPictures, readPicture } = await import("../../lib/kit/pictures/index.ts");
    await embedPictures([await readPicture(join(path, "0.jpg"))]);
    return async () => (await indexPictures(path, embedPictures)).report.embedded;
  },
  async pages() {
    const { ingest } = await import("../../lib/documents.ts");
    await ingest(join(root, "data", "handbook.pdf"));
    return async () => (await ingest(path)).embedded;
  },
  async rows() {
    const { readCourses } = await import("../../lib/kit/tables/course-file.ts");
    const { courseCollection } = await import("../../lib/kit/tables/course-index.ts");
    await loadEmbedder();
    return async () => (await courseCollection(readCourses(path, "code=code"))).count();
  },
};

/** On Linux, maxRSS starts at the size of whichever process began this one. */
function peakKilobytes(): number {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS;
  return Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync("/proc/self/status", "utf8"))![1]);
}

await connectChroma();
const job = await JOBS[kind]();
let records = 0;
const took = await seconds(async () => (records = await job()));
const cost: Cost = {
  seconds: took,
  megabytes: (peakKilobytes() * 1024) / 1e6,
  records,
};
console.log(JSON.stringify(cost));
