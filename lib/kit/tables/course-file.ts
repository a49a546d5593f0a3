// Reads COURSES_FILE: a catalogue as it is published, or any CSV with a code and a title.
import { readFileSync, statSync, type Stats } from "node:fs";
import { basename } from "node:path";
import { findColumns, isHeading, parseColumnMap, type Columns } from "./columns.ts";
import type { Course } from "./course.ts";
import { parseTable, type Row } from "./csv.ts";
import { plainText } from "./markup.ts";
import { findCodes } from "./query/codes.ts";
import { mergeSections, type Entry } from "./sections.ts";
import { decodeText, SAVE_AS_CSV } from "../system/decode.ts";
import { codeOf, messageOf, WorkbookError } from "../system/errors.ts";
import { settings } from "../system/settings.ts";

const MAX_MEGABYTES = 100;
const MAX_ROWS = 100_000;
const MAX_CODE_LENGTH = 100;

/** In a file with this many rows, a few faulty ones are named, and do not stop the rest. */
const LARGE_FILE = 100;
const MAX_FAULTY_SHARE = 0.1;

/** How exporters write an empty value. */
const NO_VALUE = /^(null|nan|n\/a|#n\/a|-+)$/i;

export interface Origin {
  file: string;
  columns: string;
}

const latest = new Map<string, { stamp: string; courses: Course[] }>();
const origins = new WeakMap<Course[], Origin>();

/** The rows of COURSES_FILE. The same array comes back until the file or its column map changes. */
export function readCourses(
  file: string = settings.coursesFile,
  columns: string = settings.coursesColumns ?? "",
): Course[] {
  const { size, mtimeMs, ctimeMs } = inspect(file);
  const stamp = JSON.stringify([columns, size, mtimeMs, ctimeMs]);
  const known = latest.get(file);
  if (known?.stamp === stamp) return known.courses;
  const bytes = opening(file, () => readFileSync(file));
  const courses = parseCourses(bytes, basename(file), columns);
  latest.set(file, { stamp, courses });
  origins.set(courses, { file, columns });
  return courses;
}

/** The file that readCourses read these rows from. */
export function originOf(courses: Course[]): Origin {
  const origin = origins.get(courses);
  if (origin) return origin;
  throw new WorkbookError(
    "Only the rows of a file have an index in Chroma.",
    "Pass the array that readCourses() returned, and filter the results instead.",
  );
}

function opening<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (codeOf(error) === "ENOENT") {
      const fix = "Set COURSES_FILE to your CSV file, or remove it to use the sample courses.";
      throw new WorkbookError(`There is no file at ${file}.`, fix);
    }
    const fix = "Close it in other programs, and check COURSES_FILE and the file's permissions.";
    throw new WorkbookError(`Cannot read ${file} (${codeOf(error) ?? messageOf(error)}).`, fix);
  }
}

/** What has the form of COURSES_FILE's codes in a message, whether or not the course exists. */
export function courseCodesIn(message: string): string[] {
  try {
    return findCodes(message, readCourses()).typed;
  } catch (error) {
    // A faulty file must not stop a message about something else. A search reports the fault.
    if (error instanceof WorkbookError) return [];
    throw error;
  }
}

function inspect(file: string): Stats {
  const stats = opening(file, () => statSync(file));
  if (!stats.isFile()) {
    throw new WorkbookError(`${file} is not a file.`, "Set COURSES_FILE to one CSV file.");
  }
  if (stats.size > MAX_MEGABYTES * 1e6) {
    const fix = "Save a copy with only the rows and columns to search.";
    throw new WorkbookError(`${file} is over the limit of ${MAX_MEGABYTES} MB.`, fix);
  }
  return stats;
}

/** Turns a CSV file's bytes into courses. `columns` is a map in the form of COURSES_COLUMNS. */
export function parseCourses(bytes: Buffer, name: string, columns = ""): Course[] {
  const map = parseColumnMap(columns);
  const text = decodeText(bytes, name, SAVE_AS_CSV);
  const table = parseTable(text, name, (cell) => isHeading(cell, map));
  if (table.rows.length > MAX_ROWS) {
    const problem = `${name} has ${table.rows.length} rows, over the limit of ${MAX_ROWS}.`;
    throw new WorkbookError(problem, "Save a copy with only the rows to search.");
  }
  const at = findColumns(table, map, name);
  const rows = withoutNotes(table.rows, name, at.code.includes(at.title));
  if (rows.length === 0) {
    throw new WorkbookError(`${name} has a header but no rows.`, "Add some rows below it.");
  }

  const entries = rows.map((row) => toEntry(row, at, name));
  const { courses, faults, assumed } = mergeSections(entries);
  const problems = faults.map(({ line, problem }) => `Line ${line} of ${name} ${problem}.`);
  const isTolerable = rows.length >= LARGE_FILE && faults.length <= MAX_FAULTY_SHARE * rows.length;
  if (faults.length > 0 && !isTolerable) throw new WorkbookError(problems[0], faults[0].fix);

  const notes = [...at.assumed, ...assumed];
  if (notes.length > 0) console.error(`Reading ${name}: ${notes.join("; ")}.`);
  if (faults.length > 0) {
    const more = faults.length > 3 ? ` ${faults.length - 3} more rows have such faults.` : "";
    const outcome =
      "Rows that share a code are kept together. Rows without a code or a title are left out.";
    console.error(`${problems.slice(0, 3).join(" ")}${more} ${outcome}`);
  }
  return courses;
}

function toEntry({ line, cells }: Row, at: Columns, name: string): Entry {
  const read = (i: number) => plainText(cells[i] ?? "");
  const optional = (i: number) => read(i).replace(NO_VALUE, "");
  const parts = at.code.map(read);
  const code = parts.every(Boolean) ? parts.join(" ") : "";
  if (code.length > MAX_CODE_LENGTH) {
    throw new WorkbookError(
      `Line ${line} of ${name} has a code of over ${MAX_CODE_LENGTH} characters.`,
      "Check that the code column holds short ids.",
    );
  }
  const others = at.others.map(({ heading, place }) => [heading, optional(place)]);
  return {
    line,
    code,
    title: read(at.title),
    description: optional(at.description),
    level: optional(at.level).normalize("NFKC").replace(/\.$/, ""),
    details: Object.fromEntries(others.filter(([, value]) => value)),
  };
}

/** A row with a single value is a section heading, a comment or a footer. It is left out, aloud. */
function withoutNotes(rows: Row[], name: string, oneIsEnough: boolean): Row[] {
  const isNote = ({ cells }: Row) => !oneIsEnough && cells.filter(Boolean).length === 1;
  const notes = rows.filter(isNote);
  if (notes.length > 0) {
    const examples = notes
      .slice(0, 3)
      .map(({ line, cells }) => `line ${line} ("${cells.join("").slice(0, 40)}")`);
    const more = notes.length > 3 ? ` and ${notes.length - 3} more` : "";
    console.error(
      `Skipped rows of ${name} that hold only one value: ${examples.join(", ")}${more}.`,
    );
  }
  return rows.filter((row) => !isNote(row));
}
