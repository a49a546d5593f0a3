// The plans as Markdown, for the instructor's guide and for `npm run class -- plan`.
import type { Lesson } from "../../lib/kit/notebook.ts";
import { duration } from "../generate/parts.ts";
import {
  DAY,
  intoWeeks,
  lessonsIn,
  minutesOf,
  planSitting,
  timetable,
  type Sitting,
} from "./plans.ts";
import { markdownTable } from "./table.ts";

/** How a lesson is named: by a link on the site, and plainly in a terminal. */
export type Namer = (lesson: Lesson) => string;

const clock = (minutes: number): string =>
  `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;

const exercisesIn = (lessons: Lesson[]): number =>
  lessons.flatMap(({ notebook }) => notebook.cells).filter((it) => it.metadata.workbook?.exercise)
    .length;

export function sittingTable(all: Lesson[], sitting: Sitting, name: Namer, from = 0): string {
  const slots = planSitting(all, sitting);
  const [taught, spare] = [lessonsIn(slots), sitting.minutes - minutesOf(slots)];
  const left = all.filter((it) => sitting.wanted.includes(it.number) && !taught.includes(it));
  const table = markdownTable([
    ["Start", "Minutes", "What"],
    ...slots.map(({ start, minutes, what }) => [
      clock(from + start),
      minutes,
      typeof what === "string" ? what : name(what),
    ]),
  ]);
  const remarks = [
    `That is ${duration(taught)} of lessons, with ${exercisesIn(taught)} exercises.`,
    `It ends at ${clock(from + minutesOf(slots))}, with ${spare || "no"} minutes to spare.`,
    ...(left.length ? [`There is no time for ${left.map(name).join(" or ")}.`] : []),
  ];
  return `${table}\n\n${remarks.join(" ")}`;
}

export function weeksTable(all: Lesson[], count: number, name: Namer): string {
  const rows = intoWeeks(all, count).map((week, i) => [
    i + 1,
    week.map(name).join(" · "),
    clock(week.reduce((sum, { meta }) => sum + meta.minutes, 0)),
    clock(minutesOf(timetable(week, i === 0 ? DAY.setUp : 0))),
    exercisesIn(week),
  ]);
  const table = markdownTable([["Week", "Lessons", "Hours", "In the room", "Exercises"], ...rows]);
  const total = `The ${all.length} lessons take ${duration(all)}.`;
  return `${table}\n\n${total} The time in the room adds breaks, handing in and the first week's set-up.`;
}

export function skipList(all: Lesson[], name: Namer): string {
  const items = all.flatMap((it) =>
    it.meta.teaching ? `- ${name(it)}. ${it.meta.teaching.skip}` : [],
  );
  return items.join("\n") || "This copy of the course has no teaching notes.";
}
