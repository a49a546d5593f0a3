// Makes one course of the rows that share a code: its sections, meetings or terms.
import { LEVEL_SEPARATOR, type Course, type Details } from "./course.ts";
import { isAboutOffering, roleOf } from "./roles.ts";

/** One row of the file. */
export interface Entry extends Course {
  line: number;
  details: Details;
}

export interface Fault {
  line: number;
  /** Follows "Line 7 of the file". */
  problem: string;
  fix: string;
}

const distinct = (values: (string | undefined)[]): string[] => [
  ...new Set(values.filter((value): value is string => Boolean(value))),
];

const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** An empty value contradicts nothing, and neither does a change of case or punctuation. */
const differ = (a = "", b = ""): boolean =>
  a !== b && a !== "" && b !== "" && letters(a) !== letters(b);

export function mergeSections(entries: Entry[]): {
  courses: Course[];
  faults: Fault[];
  assumed: string[];
} {
  const faults: Fault[] = [];
  const lacks = ({ line }: Entry, what: string) =>
    faults.push({ line, problem: `has no ${what}`, fix: "Fill it in, or delete the row." });
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const key = entry.code.toLowerCase().replaceAll(" ", "");
    if (!key) lacks(entry, "code");
    else if (groups.has(key)) groups.get(key)!.push(entry);
    else groups.set(key, [entry]);
  }

  const courses: Course[] = [];
  const retitled: string[] = [];
  for (const rows of groups.values()) {
    const titled = rows.find(({ title }) => title);
    if (!titled) {
      lacks(rows[0], "title");
      continue;
    }
    const conflict = findConflict(rows);
    const other = rows.find(({ title }) => differ(title, titled.title));
    if (conflict) faults.push(conflict);
    else if (other) retitled.push(`${titled.code} on lines ${titled.line} and ${other.line}`);
    courses.push(merge(rows, titled));
  }

  const assumed: string[] = [];
  if (groups.size < entries.filter(({ code }) => code).length) {
    assumed.push(
      `rows that share a code are sections of one course (${entries.length} rows, ${courses.length} courses)`,
    );
  }
  if (retitled.length > 0) {
    const more = retitled.length > 3 ? ` and ${retitled.length - 3} more` : "";
    assumed.push(
      `different titles under one code are kept as its sections' topics (${retitled.slice(0, 3).join(", ")}${more})`,
    );
  }
  return { courses, faults: faults.sort((a, b) => a.line - b.line), assumed };
}

/** Two rows conflict if they describe the course differently, and no section or term tells them apart. */
function findConflict(rows: Entry[]): Fault | undefined {
  if (rows.length === 1) return undefined;
  const offerings = new Map<string, Entry>();
  for (const row of rows) {
    const offering = JSON.stringify(
      Object.entries(row.details).filter(([heading]) => isAboutOffering(heading)),
    );
    const first = offerings.get(offering) ?? row;
    offerings.set(offering, first);
    const credits = Object.keys(row.details).filter((heading) => roleOf(heading) === "credits");
    const field =
      (["title", "description", "level"] as const).find((one) => differ(first[one], row[one])) ??
      credits.find((heading) => differ(first.details[heading], row.details[heading]));
    if (field) {
      return {
        line: row.line,
        problem: `repeats the code ${row.code} of line ${first.line}, with another value for "${field}"`,
        fix: 'Give each course a code of its own, or tell the rows apart in a column "section".',
      };
    }
  }
  return undefined;
}

function merge(rows: Entry[], { code, title }: Entry): Course {
  const description = rows.find((row) => row.description)?.description ?? "";
  const levels = distinct(rows.map((row) => row.level));
  const course: Course = { code, title, description, level: levels.join(LEVEL_SEPARATOR) };

  const all = rows.map((row): Details => ({
    ...row.details,
    ...(differ(row.title, title) && { "Section title": row.title }),
    ...(differ(row.description, description) && { "Section description": row.description }),
    ...(levels.length > 1 && row.level && { "Section level": row.level }),
  }));
  const headings = distinct(all.flatMap(Object.keys));
  const isShared = (heading: string) => all.every((row) => row[heading] === all[0][heading]);
  const shared = new Set(headings.filter(isShared));
  const part = (row: Details, wantShared: boolean): Details =>
    Object.fromEntries(
      Object.entries(row).filter(([heading]) => shared.has(heading) === wantShared),
    );

  const details = part(all[0], true);
  // Many catalogues have no column for these, and end the description with them.
  const prerequisites = /\bpre-?req(?:uisite)?(?:s|\(s\))?: *(.+)/i.exec(description)?.[1];
  if (prerequisites && !headings.some((heading) => roleOf(heading) === "prerequisites")) {
    details.Prerequisites = prerequisites;
  }
  if (Object.keys(details).length > 0) course.details = details;

  const sections = new Map(all.map((row) => [JSON.stringify(row), part(row, false)]));
  if (sections.size > 1) course.sections = [...sections.values()];
  const topicHeadings = headings.filter((heading) => roleOf(heading) === "topic");
  const topics = distinct(all.flatMap((row) => topicHeadings.map((heading) => row[heading])));
  if (topics.some((topic) => differ(topic, title))) course.topics = topics;
  return course;
}
