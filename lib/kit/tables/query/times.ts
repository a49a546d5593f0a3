// Days and times of day, however the catalogue abbreviates them: "TR", "MON 9:00am".
import type { Details } from "../course.ts";
import { take, wordAt, type Reading } from "./tokens.ts";
import { isPartOfPhrase, type Vocabulary } from "./vocabulary.ts";

export const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const DAY_NAME = /^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?s?$/i;
/** In "TR" and "MWF", R is Thursday and U is Sunday. */
const DAY_LETTERS = /M[oO]?|T[uUhH]?|W[eE]?|R|Fr?|S[aAu]?|U/g;

const dayOf = (short: string): number =>
  short.length === 1
    ? "MTWRFSU".indexOf(short)
    : DAYS.findIndex((day) => day.slice(0, 2).toLowerCase() === short.slice(0, 2).toLowerCase());

function daysInWord(word: string): number[] {
  const parts = DAY_NAME.test(word) ? [word] : (word.match(DAY_LETTERS) ?? []);
  return parts.join("") === word ? parts.map(dayOf) : [];
}

/** Monday is 0. "Mon-Wed" also holds Tuesday. */
export function daysIn(value = ""): number[] {
  const [, from = "", to = ""] = /(\p{L}{3,9}) ?(?:-|–| to ) ?(\p{L}{3,9})/u.exec(value) ?? [];
  const span = [...DAYS.keys()].filter(
    (day) => day > daysInWord(from)[0] && day < daysInWord(to)[0],
  );
  const words = value.replace(/(?<=\d) ?[ap]\.?m\b/gi, "").match(/\p{L}+/gu) ?? [];
  return [...words.flatMap(daysInWord), ...span];
}

const CLOCK =
  /(?<![\d.:])(\d\d?)(?:[:.](\d\d)(?!\.?\d)|(?= ?[ap]m))(?: ?[-–] ?(\d\d?)[:.]?\d*)? ?([ap](?=\.?m))?/i;

/** The first time of day in a text, in hours, or NaN. In "2:00-3:20pm" the end tells the half of the day. */
function startOf(value = ""): number {
  const [, hour, minutes = 0, endHour, half] = CLOCK.exec(value) ?? [];
  const isAfternoon = half?.toLowerCase() === "p" && !(Number(hour) % 12 > Number(endHour) % 12);
  return (
    (half ? (Number(hour) % 12) + (isAfternoon ? 12 : 0) : Number(hour)) + Number(minutes) / 60
  );
}

const PARTS_OF_DAY = new Map([
  ["morning", [0, 12]],
  ["afternoon", [12, 17]],
  ["evening", [17, 24]],
]);

export function readTimes({ tokens, filters, notes }: Reading, vocabulary: Vocabulary): void {
  const columns = vocabulary.columns.filter(
    ({ role, isProse, heading }) =>
      role === "time" && !isProse && !/\b(end|exam|info)/i.test(heading),
  );
  const isRequired = !tokens.some(({ word }) => word === "or");
  const add = (
    heading: "day" | "start",
    from: number,
    to: number,
    passes: (value?: string) => boolean,
  ) => {
    const label = take(tokens, from, to);
    const isGiven = (value: string) =>
      heading === "day" ? daysIn(value).length > 0 : startOf(value) >= 0;
    const holds = (row: Details) => columns.some((column) => passes(row[column.heading]));
    if (columns.some(({ values }) => values.some(isGiven)))
      filters.push({ heading, label, at: from, isRequired, holds });
    else notes.push(`The catalogue gives no times for "${label}".`);
  };
  for (const [i, { word, key }] of tokens.entries()) {
    if (!wordAt(tokens, i) || isPartOfPhrase(vocabulary.text, tokens, i)) continue;
    const days = key === "weekend" ? [5, 6] : key.endsWith("day") ? daysInWord(key) : [];
    if (days.length > 0)
      add("day", i, i, (value) => daysIn(value).some((day) => days.includes(day)));

    const half = /^[ap]m$/.test(wordAt(tokens, i + 1)) ? tokens[i + 1].word : "";
    const hour = half || word.includes(":") ? startOf(word + half) : NaN;
    const side = /^(before|after)$/.exec(wordAt(tokens, i - 1))?.[0];
    const [from, to] = PARTS_OF_DAY.get(key) ?? [
      side === "before" ? 0 : hour,
      side === "after" ? 24 : hour + (side ? 0 : 0.01),
    ];
    if (Number.isNaN(from + to)) continue;
    add(
      "start",
      side ? i - 1 : i,
      half ? i + 1 : i,
      (value) => startOf(value) >= from && startOf(value) < to,
    );
  }
}
