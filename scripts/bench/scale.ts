// Indexing ten times the usual amount. Each size runs in a process of its own, whose peak is its own.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { readCourses } from "../../lib/kit/tables/course-file.ts";
import { listPictures } from "../../lib/kit/pictures/list.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { makePdf, type Placed } from "../samples/make-pdf.ts";
import { runApart } from "./apart.ts";
import { verdict, type Figures } from "./measure.ts";

export type Kind = "pictures" | "pages" | "rows";

export interface Cost {
  seconds: number;
  megabytes: number;
  /** How many records went into Chroma. */
  records: number;
}

const USUAL: Record<Kind, number> = { pictures: 50, pages: 50, rows: 500 };

const samples = readCourses(join(root, "data", "courses.csv"), "code=code");
const sentence = (i: number): string => `Item ${i}. ${samples[i % samples.length].description}`;
const upTo = (count: number): number[] => [...Array(count).keys()];

/** Each writes that many different things under `stem`, and gives the path to index. */
const WRITERS: Record<Kind, (stem: string, count: number) => Promise<string>> = {
  async pictures(stem, count) {
    const { files } = listPictures(join(root, "images"));
    mkdirSync(stem);
    for (const i of upTo(count)) {
      const picture = sharp(files[i % files.length].path).resize(1600 + i, 1200);
      await picture.toFile(join(stem, `${i}.jpg`));
    }
    return stem;
  },
  async pages(stem, count) {
    const line = (page: number, row: number): Placed => [
      40,
      80 + 14 * row,
      sentence(20 * page + row),
    ];
    writeFileSync(
      `${stem}.pdf`,
      makePdf(upTo(count).map((page) => upTo(20).map((row) => line(page, row)))),
    );
    return `${stem}.pdf`;
  },
  async rows(stem, count) {
    const rows = upTo(count).map((i) => `C${i},Course ${i},"${sentence(i)}",graduate`);
    writeFileSync(`${stem}.csv`, ["code,title,description,level", ...rows].join("\n"));
    return `${stem}.csv`;
  },
};

async function costOf(kind: Kind, folder: string, count: number): Promise<Cost> {
  const path = await WRITERS[kind](join(folder, `${kind}-${count}`), count);
  return runApart<Cost>("scale-job.ts", kind, path);
}

export async function scale(folder: string): Promise<Figures> {
  mkdirSync(folder);
  const figures: Figures = {};
  let time = 0;
  let memory = 0;
  for (const [kind, usual] of Object.entries(USUAL) as [Kind, number][]) {
    const small = await costOf(kind, folder, usual);
    const large = await costOf(kind, folder, 10 * usual);
    Object.assign(figures, {
      [kind]: [usual, 10 * usual],
      [`${kind}, records`]: [small.records, large.records],
      [`${kind}, seconds`]: [small.seconds, large.seconds],
      [`${kind}, peak MB`]: [small.megabytes, large.megabytes],
    });
    time = Math.max(time, large.seconds / small.seconds);
    memory = Math.max(memory, large.megabytes / small.megabytes);
  }
  return {
    ...figures,
    "most times the time": time,
    "most times the memory": memory,
    "time target": verdict("at most ten times", time <= 10),
    "memory target": verdict("within 1.5 times", memory <= 1.5),
  };
}
