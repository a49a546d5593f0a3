// Reads COURSES_FILE: any CSV with a code, a title and a description, under whatever headings.
import { readFileSync, statSync, type Stats } from "node:fs";
import { basename } from "node:path";
import type { Course } from "../../ranking.ts";
import { parseTable, type Row } from "./csv.ts";
import { decodeText, SAVE_AS_CSV } from "../system/decode.ts";
import { codeOf, messageOf, WorkbookError } from "../system/errors.ts";
import { settings } from "../system/settings.ts";

const MAX_MEGABYTES = 100;
const MAX_ROWS = 100_000;
const MAX_CODE_LENGTH = 100;

const FIELDS = ["code", "title", "description", "level"] as const;
type Field = (typeof FIELDS)[number];
type ColumnMap = Partial<Record<Field, string>>;

const EXAMPLE = 'COURSES_COLUMNS="code=SKU,title=Name,description=Notes,level=Aisle"';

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
  const isWanted = (cell: string) => FIELDS.some((field) => isHeading(cell, field, map));
  const { header, rows } = parseTable(decodeText(bytes, name, SAVE_AS_CSV), name, isWanted);
  const at = findColumns(header, map, name);
  if (rows.length > MAX_ROWS) {
    const problem = `${name} has ${rows.length} rows, over the limit of ${MAX_ROWS}.`;
    throw new WorkbookError(problem, "Save a copy with only the rows to search.");
  }

  const lines = new Map<string, number>();
  const courses = withoutNotes(rows, name, at[0] === at[1]).map(({ line, cells }) => {
    const [code, title, description, level] = at.map((i) => cells[i] ?? "");
    const refuse = (fault: string, fix: string) =>
      new WorkbookError(`Line ${line} of ${name} ${fault}.`, fix);
    if (!code || !title) {
      throw refuse(`has no ${code ? "title" : "code"}`, "Fill it in, or delete the row.");
    }
    if (code.length > MAX_CODE_LENGTH) {
      const fix = "Check that the code column holds short ids.";
      throw refuse(`has a code of over ${MAX_CODE_LENGTH} characters`, fix);
    }
    const key = code.toLowerCase().replaceAll(" ", "");
    if (lines.has(key)) {
      const fix = "Give each row a code of its own.";
      throw refuse(`repeats the code ${code} of line ${lines.get(key)}`, fix);
    }
    lines.set(key, line);
    return { code, title, description, level: level.normalize("NFKC").replace(/\.$/, "") };
  });
  if (courses.length > 0) return courses;
  throw new WorkbookError(`${name} has a header but no rows.`, "Add some rows below it.");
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

function parseColumnMap(columns: string): ColumnMap {
  const map: ColumnMap = {};
  // Split only before "word=", so that a heading may hold a comma.
  for (const pair of columns.split(/[,;](?=\s*\w+\s*=)/).filter((one) => one.trim())) {
    const [, left = "", heading = ""] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
    const field = FIELDS.find((one) => one === left.trim().toLowerCase());
    if (!field || field in map || (field !== "level" && !heading.trim())) {
      throw new WorkbookError(
        `COURSES_COLUMNS has "${pair.trim()}", which is not one of ${FIELDS.join(", ")} with a heading.`,
        `Name each at most once, like this: ${EXAMPLE}.`,
      );
    }
    map[field] = heading.trim();
  }
  return map;
}

/** A heading without its case, spaces and punctuation, unless that is all there is ("#"). */
const plain = (heading: string): string =>
  heading
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "") || heading;

function isHeading(cell: string, field: Field, map: ColumnMap): boolean {
  const names = field in map ? [map[field] ?? ""] : [field, `course ${field}`];
  return cell !== "" && names.some((name) => plain(name) === plain(cell));
}

/** The position of each field's column; -1 for a level that the file does without. */
function findColumns(header: string[], map: ColumnMap, name: string): number[] {
  const places = FIELDS.map((field) => {
    const all = header.flatMap((cell, i) => (isHeading(cell, field, map) ? [i] : []));
    const exact = all.filter((i) => header[i] === map[field]);
    return exact.length > 0 ? exact : all;
  });
  const headings = header.filter(Boolean).map((cell) => `"${cell.slice(0, 40)}"`);
  const found = `Its headers are ${headings.slice(0, 30).join(", ")}.`;
  const missing = FIELDS.filter(
    (field, i) => places[i].length === 0 && (field !== "level" || map.level),
  ).map((field) => `"${map[field] ?? field}"`);
  if (missing.length > 0) {
    throw new WorkbookError(
      `${name} has no column ${missing.join(" or ")}. ${found}`,
      `Rename them, or say which is which in .env, like this: ${EXAMPLE} (level is optional).`,
    );
  }
  const twice = FIELDS.find((_, i) => places[i].length > 1);
  if (twice) {
    const problem = `${name} has more than one column for "${twice}". ${found}`;
    throw new WorkbookError(problem, "Rename or delete one of them.");
  }
  return places.map(([place = -1]) => place);
}
