// A course as text: its name, one line, or all its columns. Free of Node.
import { truncate } from "../system/truncate.ts";
import { rowsOf, type Course, type Details } from "./course.ts";
import type { Query } from "./query/read.ts";
import { DAYS, daysIn } from "./query/times.ts";
import { roleOf } from "./roles.ts";

const nameOf = ({ code, title }: Course): string => `${code} ${truncate(title, 80)}`;

function headline(course: Course, length: number): string {
  const name = `${nameOf(course)}${course.level && ` (${truncate(course.level, 30)})`}`;
  return course.description ? `${name}: ${truncate(course.description, length)}` : name;
}

export const summary = (course: Course): string => headline(course, 110);

/** The first few, and how many more there are. */
export function some(values: string[], separator = ", ", count = 6): string {
  const more = values.length > count ? ` and ${values.length - count} more` : "";
  return values.slice(0, count).join(separator) + more;
}

/** A small model does not know that "TR" is Tuesday and Thursday. */
function spelledOut(heading: string, value: string): string {
  const days = roleOf(heading) === "time" && /^\p{L}{1,5}$/u.test(value) ? daysIn(value) : [];
  if (days.length > 0) return days.map((day) => DAYS[day]).join(", ");
  return truncate(value, roleOf(heading) ? 160 : 80).replace(/\.$/, "");
}

/** "Teacher: Okafor, Lee; Credits: 4", over all these rows, with as many columns as fit. */
function columnsOf(rows: Details[], headings: string[], length: number): string {
  const pairs = headings.flatMap((heading) => {
    const values = [...new Set(rows.map((row) => row[heading]).filter(Boolean))];
    const shown = values.map((value) => spelledOut(heading, value));
    return values.length > 0 ? [`${truncate(heading, 40)}: ${some(shown, " / ")}`] : [];
  });
  while (pairs.length > 1 && pairs.join("; ").length > length) pairs.pop();
  return truncate(pairs.join("; "), length);
}

function withColumns(line: string, course: Course, query: Query): string {
  const rows = rowsOf(course).filter((row) => query.passes(row, course));
  return [line, columnsOf(rows, query.headings, 200)].filter(Boolean).join(" | ");
}

/** The name, or the summary, with the columns that the query asks about. */
export const inList = (course: Course, query: Query): string =>
  withColumns(nameOf(course), course, query);
export const inBrief = (course: Course, query: Query): string =>
  withColumns(summary(course), course, query);

/** What students ask about most comes first, since a wide catalogue's columns do not all fit. */
const USUAL = ["credits", "prerequisites", "topic", "teacher", "time", "place", "term"];

/** The course with its columns. Where it is one of several, its sections are summed up. */
export function inFull(course: Course, query: Query, isOneOfSeveral: boolean): string {
  const { details = {}, sections = [] } = course;
  const rank = (heading: string): number => {
    if (query.headings.includes(heading)) return -1;
    const place = USUAL.indexOf(roleOf(heading) ?? "");
    return place < 0 ? USUAL.length + Number(!roleOf(heading)) : place;
  };
  const describe = (rows: Details[], length: number): string => {
    const headings = [...new Set(rows.flatMap(Object.keys))].sort((a, b) => rank(a) - rank(b));
    return columnsOf(rows, headings, length);
  };
  const passing = rowsOf(course).filter((row) => query.passes(row, course));
  const lines = isOneOfSeveral
    ? [describe(passing.length > 0 ? passing : rowsOf(course), 240)]
    : [describe([details], 400)];
  if (!isOneOfSeveral && sections.length > 0) {
    const fails = (row: Details) => Number(!query.passes({ ...details, ...row }, course));
    const sorted = sections.toSorted((a, b) => fails(a) - fails(b));
    lines.push(`Its ${sections.length} sections or meetings:`);
    lines.push(...sorted.slice(0, 3).map((row) => `- ${describe([row], 130)}`));
    if (sorted.length > 3)
      lines.push(`- The other ${sorted.length - 3}: ${describe(sorted.slice(3), 160)}`);
  }
  const indented = lines.filter(Boolean).map((line) => `  ${line}`);
  return [headline(course, isOneOfSeveral ? 110 : 300), ...indented].join("\n");
}
