// How fast a shared server must be, from the tokens in the lessons' recordings.
import { dirname, join } from "node:path";
import type { Lesson } from "../../lib/kit/lesson/notebook.ts";
import { readRecording } from "../../lib/kit/chat/replay/recording.ts";
import { markdownTable } from "./table.ts";

/** Learners run a cell, change it and run it again. */
const RUNS = 2;
/** They ask in bursts, so a server that is busy for more than half the lesson has long queues. */
const BUSY_SHARE = 0.5;
const CLASS_SIZES = [10, 30, 100];

export interface Load {
  lesson: string;
  model: string;
  minutes: number;
  read: number;
  written: number;
  /** How long the model worked on the machine that made the recording. */
  seconds: number;
}

/** One run of each lesson that calls the chat model. */
export function lessonLoads(lessons: Lesson[]): Load[] {
  const loads = lessons.map(({ number, slug, path, meta }) => {
    const { exchanges = [], model = "" } =
      readRecording(join(dirname(path), "recordings", `${number}.json`)) ?? {};
    const total = (field: string) =>
      exchanges.reduce((sum, { reply }) => sum + Number(reply.last[field] ?? 0), 0);
    return {
      lesson: slug,
      model,
      minutes: meta.minutes,
      read: total("prompt_eval_count"),
      written: total("eval_count"),
      seconds: (total("prompt_eval_duration") + total("eval_duration")) / 1e9,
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

/** How many learners the machine that made the recording could serve. */
export const seatsFor = ({ minutes, seconds }: Load): number =>
  Math.floor((minutes * 60 * BUSY_SHARE) / (RUNS * Math.max(seconds, 1)));

const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

function byClassSize(loads: Load[], learners: number): string {
  const sizes = [...new Set([...CLASS_SIZES, learners])].sort((a, b) => a - b);
  return markdownTable([
    ["Learners", "Read/s, median lesson", "Write/s", "Read/s, heaviest lesson", "Write/s"],
    ...sizes.map((size) => {
      const speeds = loads.map((load) => speedsFor(load, size));
      const both = [speeds.map(({ reads }) => reads), speeds.map(({ writes }) => writes)];
      return [size, ...both.map(median), ...both.map((all) => Math.max(...all))];
    }),
  ]);
}

const byLesson = (loads: Load[], learners: number): string =>
  markdownTable([
    ["Lesson", "Tokens read", "Tokens written", "Read/s", "Write/s", "Seats as recorded"],
    ...loads.map((load) => {
      const { reads, writes } = speedsFor(load, learners);
      return [load.lesson, load.read, load.written, reads, writes, seatsFor(load)];
    }),
  ]);

/** As Markdown. */
export function capacityTables(lessons: Lesson[], learners: number): string {
  const loads = lessonLoads(lessons);
  if (loads.length === 0) return "No lesson has recorded replies yet.";
  const models = [...new Set(loads.map(({ model }) => model))].join(" and ");
  return [
    "The tokens a second that the server must read and write:",
    byClassSize(loads, learners),
    `One run of each lesson on ${models}, the speeds that ${learners} learners need, and how many learners the machine that made the recording could serve:`,
    byLesson(loads, learners),
  ].join("\n\n");
}
