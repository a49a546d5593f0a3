// Days, times of day and seasons, however the catalogue abbreviates them: "TR", "MON 9:00am".
import type { Details } from "../course.ts";
import { takeComparison } from "./comparison.ts";
import { keysOf, take, wordAt, type Reading } from "./tokens.ts";
import { isPartOfPhrase, occurs, type Column, type Vocabulary } from "./vocabulary.ts";

export const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const DAY_NAME = /^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?s?$/i;
/** In "TR" and "MWF", R is Thursday and U is Sunday. */
const LETTERS: Record<string, number> = {
  mo: 0,
  tu: 1,
  we: 2,
  th: 3,
  fr: 4,
  sa: 5,
  su: 6,
  m: 0,
  t: 1,
  w: 2,
  r: 3,
  f: 4,
  s: 5,
  u: 6,
};
const DAY_LETTERS = /M[oO]?|T[uUhH]?|W[eE]?|R|Fr?|S[aAu]?|U/g;

function daysInWord(word: string): number[] {
  if (DAY_NAME.test(word)) return [LETTERS[word.slice(0, 2).toLowerCase()]];
  const parts = word.match(DAY_LETTERS) ?? [];
  return parts.join("") === word ? parts.map((part) => LETTERS[part.toLowerCase()]) : [];
}

export function daysIn(value = ""): number[] {
  const text = value.replace(/(?<=\d) ?[ap]\.?m\b\.?/gi, "");
  const spans = [...text.matchAll(/(\p{L}{3,9}) ?(?:-|–| to ) ?(\p{L}{3,9})/gu)].flatMap(
    ([, from, to]) => {
      return [...DAYS.keys()].filter((day) => day > daysInWord(from)[0] && day < daysInWord(to)[0]);
    },
  );
  return [...(text.match(/\p{L}+/gu) ?? []).flatMap(daysInWord), ...spans];
}

/** The first time of day in a text, in minutes. In "2:00-3:20pm" the end tells the half of the day. */
function startOf(value = ""): number | undefined {
  const time =
    /(?<![\d.:])(\d{1,2})(?:[:.h](\d\d)(?::\d\d)?(?![.\d])|(?= ?[ap]\.?m| ?- ?\d\d? ?[ap]\.?m))/i.exec(
      value,
    );
  if (!time) return undefined;
  const [, endHour, half] =
    /^(?: ?[-–] ?(\d\d?)(?:[:.]\d\d)?)? ?([ap])\.?m/i.exec(
      value.slice(time.index + time[0].length),
    ) ?? [];
  const hour = Number(time[1]);
  const isAfternoon = half?.toLowerCase() === "p" && !(hour % 12 > Number(endHour) % 12);
  return 60 * (half ? (hour % 12) + (isAfternoon ? 12 : 0) : hour) + Number(time[2] ?? 0);
}

const PARTS_OF_DAY = new Map([
  ["morning", [0, 12]],
  ["afternoon", [12, 17]],
  ["evening", [17, 24]],
]);
const SEASONS = [["spring"], ["summer"], ["autumn", "fall"], ["winter"]];

export function readTimes(reading: Reading, vocabulary: Vocabulary): void {
  const columns = vocabulary.columns.filter(
    ({ role, isProse, heading }) =>
      role === "time" && !isProse && !/\b(end|exam|info)|information/i.test(heading),
  );
  const holding = (read: (value: string) => boolean) =>
    columns.filter(({ values }) => 3 * values.filter(read).length >= values.length);
  readDays(
    reading,
    vocabulary,
    holding((value) => daysIn(value).length > 0),
  );
  readClock(
    reading,
    vocabulary,
    holding((value) => startOf(value) !== undefined),
  );
  readSeasons(reading, vocabulary);
}

function readDays(
  { tokens, filters, notes }: Reading,
  vocabulary: Vocabulary,
  columns: Column[],
): void {
  const isEither = tokens.some(({ word }) => word === "or");
  for (const [i, { text, key, isTaken }] of tokens.entries()) {
    const isFullName = DAY_NAME.test(text) && key.endsWith("day");
    // "sun" and "SAT" may be topics, and "TR" may be anything, unless the timetable has it.
    const isShort =
      (DAY_NAME.test(text) && !occurs(vocabulary.text, [tokens[i]]) && !/^(sun|sat)$/.test(key)) ||
      (/^\p{Lu}\p{L}*\p{Lu}/u.test(text) && columns.some(({ keys }) => keys.has(key)));
    const days = key === "weekend" ? [5, 6] : isFullName || isShort ? daysInWord(text) : [];
    if (isTaken || days.length === 0 || isPartOfPhrase(vocabulary, tokens, i, i)) continue;
    if (columns.length === 0) {
      if (isFullName)
        notes.push(
          `The catalogue gives no days, so it cannot tell which are on ${take(tokens, i)}.`,
        );
      continue;
    }
    take(tokens, i);
    for (const day of days) {
      const holds = (row: Details) =>
        columns.some(({ heading }) => daysIn(row[heading]).includes(day));
      filters.push({
        heading: columns[0].heading,
        label: DAYS[day],
        at: i,
        isRequired: !isEither && key !== "weekend",
        holds,
      });
    }
  }
}

function readClock({ tokens, filters }: Reading, vocabulary: Vocabulary, columns: Column[]): void {
  if (columns.length === 0) return;
  const add = (
    label: string,
    at: number,
    passes: (minutes: number) => boolean,
    isRequired = false,
  ) => {
    const holds = (row: Details) =>
      columns.some(({ heading }) => passes(startOf(row[heading]) ?? NaN));
    filters.push({ heading: "start", label, at, isRequired, holds });
  };
  for (const [i, { word, key, isTaken }] of tokens.entries()) {
    if (isTaken) continue;
    const part = PARTS_OF_DAY.get(key);
    if (part && !isPartOfPhrase(vocabulary, tokens, i, i)) {
      add(take(tokens, i), i, (minutes) => minutes >= 60 * part[0] && minutes < 60 * part[1]);
    }
    const half = /^[ap]m$/.test(wordAt(tokens, i + 1)) ? tokens[i + 1].word : "";
    const typed = word === "noon" ? "12:00" : half || word.includes(":") ? word + half : "";
    const wanted = startOf(typed);
    if (wanted === undefined) continue;
    const last = half ? i + 1 : i;
    const { label, holds } = takeComparison(tokens, i, last, wanted);
    take(tokens, i, last);
    // "2:30" with no am or pm is in the afternoon, as no class starts at night.
    const shift = !half && wanted < 7 * 60 ? 12 * 60 : 0;
    add(label + typed, i, (minutes) => holds(minutes - shift, minutes - shift), label !== "");
  }
}

function readSeasons({ tokens, filters }: Reading, vocabulary: Vocabulary): void {
  const column = vocabulary.columns.find(
    ({ role, keys }) => role === "term" && SEASONS.flat().some((season) => keys.has(season)),
  );
  for (const i of tokens.keys()) {
    const season = SEASONS.find((names) => names.includes(wordAt(tokens, i)));
    if (!column || !season || isPartOfPhrase(vocabulary, tokens, i, i)) continue;
    // "the fall of Rome"
    if (tokens[i + 1]?.word === "of" && !/^\d/.test(wordAt(tokens, i + 2))) continue;
    const holds = (row: Details) =>
      keysOf(row[column.heading] ?? "").some((key) => season.includes(key));
    filters.push({ heading: column.heading, label: take(tokens, i), at: i, holds });
  }
}
