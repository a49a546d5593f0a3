// The words that a catalogue uses, and where. A query is read by these.
import { memoize } from "../../system/memoize.ts";
import { about, type Course } from "../course.ts";
import { headingWords, roleOf, type Role } from "../roles.ts";
import { gistOf, isContent, keysOf, phraseOf, wordsOf, type Token } from "./tokens.ts";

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
  words: Set<string>;
}

/** Names for a kind of column, whatever its heading. */
const ROLE_NAMES: Partial<Record<Role, string>> = {
  credits: "credits ects units points cp hp hours",
  prerequisites: "prerequisites prereqs requirements require requiring",
  teacher: "teacher instructor lecturer professor tutor teach teaches teaching taught",
  department: "department dept faculty school subject",
  term: "term semester",
  time: "times days schedule timetable when meet start",
  place: "room building location where",
  language: "language",
};

const PROSE_LENGTH = 80;

export const itemsOf = (value: string): string[] =>
  [value, ...value.split(/[;,|/]| - /)].map((item) => gistOf(item).join(" "));

function describe(heading: string, values: string[]): Column {
  const role = roleOf(heading);
  return {
    heading,
    role,
    names: new Set([...gistOf(headingWords(heading)), ...keysOf((role && ROLE_NAMES[role]) ?? "")]),
    values,
    keys: new Set(values.flatMap(keysOf)),
    items: new Set(values.flatMap(itemsOf)),
    isProse: role !== "teacher" && values.join("").length > PROSE_LENGTH * values.length,
  };
}

export const vocabularyOf = memoize((courses: Course[]): Vocabulary => {
  const values = new Map<string, Set<string>>();
  const titles = new Map<string, Course[]>();
  for (const course of courses) {
    for (const [heading, value] of [course.details ?? {}, ...(course.sections ?? [])].flatMap(
      Object.entries<string>,
    )) {
      values.set(heading, (values.get(heading) ?? new Set<string>()).add(value));
    }
    const title = keysOf(course.title).join(" ");
    if (!titles.get(title)?.push(course)) titles.set(title, [course]);
  }
  const columns = [...values]
    .map(([heading, all]) => describe(heading, [...all]))
    .filter(({ role }) => role !== "link");
  const texts = courses.map(about);
  const others = columns.flatMap((one) => [one.heading, ...one.values]);
  const words = new Set<string>();
  for (const text of [...texts, ...others, ...courses.map(({ level }) => level)]) {
    for (const word of wordsOf(text)) words.add(word);
  }
  const joined = (all: string[]) => all.map((text) => ` ${gistOf(text).join(" ")} `).join("\n");
  const titleText = joined(courses.map(({ title }) => title));
  return { columns, titles, titleText, text: joined(texts), words };
});

/** Whether a text of the vocabulary has these words one after the other. */
export const occurs = (text: string, run: Token[]): boolean => text.includes(` ${phraseOf(run)} `);

/** Whether the text has the run together with its neighbour, as "open" in "open source". */
export const isPartOfPhrase = (text: string, tokens: Token[], from: number, to = from): boolean =>
  (isContent(tokens[from - 1]) && occurs(text, tokens.slice(from - 1, to + 1))) ||
  (isContent(tokens[to + 1]) && occurs(text, tokens.slice(from, to + 2)));
