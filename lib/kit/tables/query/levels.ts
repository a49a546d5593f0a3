// Reads a level in the query, and finds the catalogue's own words for it.
import { memoize } from "../../system/memoize.ts";
import { LEVEL_SEPARATOR, type Course } from "../course.ts";
import {
  isContent,
  keysOf,
  startsWith,
  take,
  wordAt,
  wordsOf,
  type Reading,
  type Token,
} from "./tokens.ts";

type Degree = "bachelor" | "master" | "doctor";
const POSTGRADUATE: Degree[] = ["master", "doctor"];

/** What both people and catalogues call the degrees. Each pattern is tried on whole words. */
const DEGREES: [string, Degree[]][] = [
  ["under ?grad(?:uate)?s?|bachelors?|bsc|ug|ugrd|(?:first|1 st) cycle", ["bachelor"]],
  ["post ?grad(?:uate)?s?|graduates?|grad|pg", POSTGRADUATE],
  ["masters?|msc|pgt|(?:second|2 nd) cycle", ["master"]],
  ["phd|ph d|doctoral|doctorate|pgr|(?:third|3 rd) cycle", ["doctor"]],
];

/** As the value of a level these are clear too. In a query they could be anything. */
const ONLY_AS_VALUES: [string, Degree[]][] = [
  [
    "(?:lower|upper) (?:level|division)|freshman|sophomore|ba|bs|beng|grundniva|licence|^u$",
    ["bachelor"],
  ],
  ["ma|ms|mba|meng|avancerad niva", ["master"]],
  ["^gr?$", POSTGRADUATE],
];

/** The usual scales: hundreds in North America, 12 steps in Scotland, 10 in Ireland and Australia, 8 in the EQF. */
function degreesOfNumber(number: number, all: number[]): Degree[] {
  if (number >= 100 && number < 1000) return number >= 500 ? POSTGRADUATE : ["bachelor"];
  const highest = Math.max(...all.filter((one) => one <= 12));
  if (number > 12 || highest < 6) return [];
  const master = highest > 10 ? 11 : highest > 8 ? 9 : 7;
  return [number < master ? "bachelor" : number === master ? "master" : "doctor"];
}

const numberIn = (level: string): number => Number(/\d+/.exec(level)?.[0]);

/** Each level of the catalogue with its degrees, the longest names first. */
const levelsOf = memoize((courses: Course[]): Map<string, Degree[]> => {
  const levels = [...new Set(courses.flatMap(({ level }) => level.split(LEVEL_SEPARATOR)))].filter(
    Boolean,
  );
  const numbers = levels.map(numberIn);
  const degreesOf = (level: string): Degree[] => {
    const text = wordsOf(level).join(" ").replace("under grad", "undergrad");
    const named = [...DEGREES, ...ONLY_AS_VALUES].flatMap(([names, degrees]) =>
      new RegExp(`\\b(?:${names})\\b`).test(text) ? degrees : [],
    );
    return named.length > 0 || !/\d/.test(level)
      ? named
      : degreesOfNumber(numberIn(level), numbers);
  };
  return new Map(
    levels.sort((a, b) => b.length - a.length).map((level) => [level, degreesOf(level)]),
  );
});

const AFTER_A_LEVEL = /^(level|division|degree|programme|program)s?$/;
const WHOLE_DEGREES = DEGREES.map(
  ([names, degrees]) => [new RegExp(`^(?:${names})$`), degrees] as const,
);

/** The degree that is named at a place, and in how many words. */
function degreeAt(tokens: Token[], i: number): { degrees: Degree[]; length: number } | undefined {
  // "master Python" names no level.
  if (
    tokens[i].word === "master" &&
    isContent(tokens[i + 1]) &&
    !AFTER_A_LEVEL.test(tokens[i + 1].word)
  )
    return undefined;
  for (const length of [3, 2, 1]) {
    const text = Array.from({ length }, (_, n) => wordAt(tokens, i + n)).join(" ");
    const degrees = WHOLE_DEGREES.find(([pattern]) => pattern.test(text))?.[1];
    if (degrees) return { degrees, length };
  }
  return undefined;
}

/** The ways to write a level of the catalogue. A bare "2" or "A" is rarely meant as one. */
function spellingsOf(level: string): string[][] {
  const keys = keysOf(level);
  const core = keys.filter((key) => !AFTER_A_LEVEL.test(key));
  const number = keys.length > 1 ? keys.filter((key) => /^\d+$/.test(key)) : [];
  const marked = [core, number]
    .filter((one) => one.length > 0)
    .flatMap((one) => [
      ["level", ...one],
      [...one, "level"],
      [...one, "division"],
    ]);
  return /^(.|\d+)$/.test(keys.join("")) ? marked : [keys, ...marked];
}

/** Adds a filter for each level that is named, and gives those of the catalogue's levels that fit. */
export function readLevels({ tokens, filters, notes }: Reading, courses: Course[]): string[] {
  const levels = levelsOf(courses);
  const names = [...levels.keys()];
  const spellings = names.map(spellingsOf);
  const chosen = new Set<string>();
  for (let i = 0; i < tokens.length; i++) {
    const degree = degreeAt(tokens, i);
    const lengths = spellings.map(
      (all) => all.find((keys) => startsWith(tokens, i, keys))?.length ?? 0,
    );
    const longest = lengths.reduce((a, b) => Math.max(a, b), 0);
    const number = /^level (\d+)$|^(\d+) level$/
      .exec(`${wordAt(tokens, i)} ${wordAt(tokens, i + 1)}`)
      ?.slice(1)
      .join("");
    // "Postgraduate research" is one of the catalogue's levels, and "postgraduate" may be several.
    const isLiteral =
      longest >
      (degree ? degree.length + Number(AFTER_A_LEVEL.test(wordAt(tokens, i + degree.length))) : 0);
    const length = isLiteral ? longest : (degree?.length ?? (number ? 2 : 0));
    if (length === 0) continue;

    const typed = take(tokens, i, i + length - 1);
    if (AFTER_A_LEVEL.test(wordAt(tokens, i + length))) take(tokens, i + length);
    const fitting = names.filter((name, n) =>
      isLiteral
        ? lengths[n] === longest
        : levels.get(name)!.some((one) => degree?.degrees.includes(one)),
    );
    if (fitting.length === 0 && number && /^[1-9]0{2,3}$/.test(number)) {
      const pattern = new RegExp(`(?<!\\d)${number.replaceAll("0", "\\d")}(?!\\d)`);
      filters.push({
        heading: "number",
        label: `${number} to ${number.replaceAll("0", "9")}`,
        at: i,
        holds: (_, { code }) => pattern.test(code),
      });
    } else if (names.length === 0) {
      notes.push(`The catalogue gives no levels, so it cannot tell which are "${typed}".`);
    } else {
      if (fitting.length === 0)
        notes.push(`The catalogue's levels are: ${names.toSorted().slice(0, 12).join(", ")}.`);
      for (const name of fitting) chosen.add(name);
      const holds = (row: Record<string, string>, { level }: Course) =>
        (row["Section level"] ?? level).split(LEVEL_SEPARATOR).some((one) => fitting.includes(one));
      filters.push({
        heading: "level",
        label: fitting.toSorted().join(" or ") || typed,
        at: i,
        holds,
      });
    }
  }
  return [...chosen];
}
