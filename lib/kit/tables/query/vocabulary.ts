// The words that a catalogue uses, and where. A query is read by these.
import { memoize } from "../../system/memoize.ts";
import { about, type Course } from "../course.ts";
import { headingWords, roleOf, type Role } from "../roles.ts";
import { gistOf, isContent, keysOf, wordsOf, type Token } from "./tokens.ts";

export interface Column {
  heading: string;
  role?: Role;
  /** The words by which a query can name it. */
  names: Set<string>;
  values: string[];
  /** Every key that its values hold. */
  keys: Set<string>;
  /** The gist of each value, and of each item where a value is a list. */
  items: Set<string>;
  /** Sentences, rather than names or numbers. */
  isProse: boolean;
}

export interface Vocabulary {
  columns: Column[];
  /** Courses by the keys of their titles. */
  titles: Map<string, Course[]>;
  /** The gist of all titles, and of all titles and descriptions, with a space around each word. */
  titleText: string;
  text: string;
  /** Each word of the file, with the number of times that it occurs. */
  counts: Map<string, number>;
}

/** Names for a kind of column, whatever its heading. */
export const ROLE_NAMES: Partial<Record<Role, string[]>> = {
  credits: keysOf("credits ects units points cp hp hours"),
  prerequisites: keysOf("prerequisites prereqs requirements require requiring"),
  teacher: keysOf("teacher instructor lecturer professor tutor teach teaches teaching taught"),
  department: keysOf("department dept faculty school subject"),
  term: keysOf("term semester"),
  time: keysOf("times days schedule timetable when meet start"),
  place: keysOf("room building location where"),
  language: keysOf("language"),
};

const PROSE_LENGTH = 80;

export const itemsOf = (value: string): string[] =>
  [value, ...value.split(/[;,|/]| - /)].map((item) => gistOf(item).join(" "));

function describe(heading: string, values: string[]): Column {
  const role = roleOf(heading);
  const isProse =
    values.reduce((sum, value) => sum + value.length, 0) > PROSE_LENGTH * values.length;
  return {
    heading,
    role,
    names: new Set([...gistOf(headingWords(heading)), ...((role && ROLE_NAMES[role]) ?? [])]),
    values,
    keys: new Set(values.flatMap(keysOf)),
    items: new Set(values.flatMap(itemsOf)),
    isProse: isProse && role !== "teacher",
  };
}

export const vocabularyOf = memoize((courses: Course[]): Vocabulary => {
  const values = new Map<string, Set<string>>();
  const titles = new Map<string, Course[]>();
  for (const course of courses) {
    for (const row of [course.details ?? {}, ...(course.sections ?? [])]) {
      for (const [heading, value] of Object.entries(row)) {
        values.set(heading, (values.get(heading) ?? new Set<string>()).add(value));
      }
    }
    for (const title of new Set(
      [course.title, ...(course.topics ?? [])].map((one) => keysOf(one).join(" ")),
    )) {
      if (!titles.has(title)) titles.set(title, []);
      titles.get(title)!.push(course);
    }
  }
  const columns = [...values]
    .map(([heading, all]) => describe(heading, [...all]))
    .filter(({ role }) => role !== "link");
  const counts = new Map<string, number>();
  const texts = courses.map(about);
  const rest = [
    ...courses.map(({ level }) => level),
    ...columns.flatMap((one) => [one.heading, ...one.values]),
  ];
  for (const text of [...texts, ...rest]) {
    for (const word of wordsOf(text)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const joined = (all: string[]) => all.map((text) => ` ${gistOf(text).join(" ")} `).join("\n");
  return {
    columns,
    titles,
    titleText: joined(courses.map(({ title }) => title)),
    text: joined(texts),
    counts,
  };
});

/** Whether a text of the vocabulary has these words one after the other. */
export const occurs = (text: string, run: Token[]): boolean =>
  text.includes(` ${gistOf(run.map((token) => token.word).join(" ")).join(" ")} `);

/** Whether the catalogue uses the run together with its neighbour, as "open" in "open source". */
export function isPartOfPhrase(
  { text }: Vocabulary,
  tokens: Token[],
  from: number,
  to: number,
): boolean {
  return (
    (isContent(tokens[from - 1]) && occurs(text, tokens.slice(from - 1, to + 1))) ||
    (isContent(tokens[to + 1]) && occurs(text, tokens.slice(from, to + 2)))
  );
}
