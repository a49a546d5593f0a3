// How fast a shared server must be, from the tokens in the lessons' recordings.
import { join } from "node:path";
import { listLessons, notebooksDir } from "../../lib/kit/notebook.ts";
import { readRecording } from "../../lib/kit/replay/recording.ts";

/** Learners run a cell, change it and run it again. */
const RUNS = 2;
/** They ask in bursts, so a server that is busy for more than half the lesson has long queues. */
const BUSY_SHARE = 0.5;

export interface Load {
  lesson: string;
  minutes: number;
  read: number;
  written: number;
}

/** The tokens of one run of each lesson that calls the chat model. */
export function lessonLoads(): Load[] {
  const loads = listLessons().map(({ number, slug, meta }) => {
    const { exchanges = [] } =
      readRecording(join(notebooksDir, "recordings", `${number}.json`)) ?? {};
    const total = (field: string) =>
      exchanges.reduce((sum, { reply }) => sum + Number(reply.last[field] ?? 0), 0);
    return {
      lesson: slug,
      minutes: meta.minutes,
      read: total("prompt_eval_count"),
      written: total("eval_count"),
    };
  });
  return loads.filter(({ written }) => written > 0);
}

/** Tokens a second that the server must read and write, giving half its busy time to each. */
export function speedsFor(
  { minutes, read, written }: Load,
  learners: number,
): { reads: number; writes: number } {
  const speed = (tokens: number) =>
    Math.ceil((tokens * RUNS * learners) / ((minutes * 60 * BUSY_SHARE) / 2));
  return { reads: speed(read), writes: speed(written) };
}

export function capacityTable(learners: number): string {
  const rows = [
    ["Lesson", "Minutes", "Tokens read", "Tokens written", "Must read/s", "Must write/s"],
    ...lessonLoads().map((load) =>
      [...Object.values(load), ...Object.values(speedsFor(load, learners))].map(String),
    ),
  ];
  const width = (column: number) => Math.max(...rows.map((row) => row[column].length));
  return rows
    .map((row) =>
      row.map((cell, i) => (i ? cell.padStart(width(i)) : cell.padEnd(width(i)))).join("  "),
    )
    .join("\n");
}
