// grades.csv, for a spreadsheet: a row for each hand-in, a column for each exercise.
import { countRight, type Row } from "./rows.ts";

/** A spreadsheet would run the first kind as a formula, and turn the others into numbers or dates. */
const NOT_TEXT =
  /^\s*[=+\-@＝＋－＠]|^[\t\r\n]|^(0\d+|\d{12,}|\d+(e[+-]?\d+|([.,:/-]\d+)+)|true|false)$/i;

export function csvField(value: string | number): string {
  if (typeof value === "number") return String(value);
  // Quoted even without a comma, because a spreadsheet may split at semicolons.
  return `"${(NOT_TEXT.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

export function toCsv(rows: Row[]): string {
  const byLesson = rows.toSorted((a, b) => (a.lesson ?? "").localeCompare(b.lesson ?? ""));
  const ids = [...new Set(byLesson.flatMap(({ marks }) => Object.keys(marks)))];
  const header = ["student", "student_id", "lesson", "right", "out_of", ...ids, "notes", "file"];
  const lines = rows.map((row) => [
    row.student.name,
    row.student.id ?? "",
    row.lesson ?? "",
    // A file that could not be graded has no score, which is not the same as 0.
    ...(row.lesson ? [countRight(row), Object.keys(row.marks).length] : ["", ""]),
    ...ids.map((id) => row.marks[id]?.status ?? ""),
    row.notes.join(" "),
    row.file,
  ]);
  // Without the BOM, Excel reads accented names in the wrong encoding.
  return `\uFEFF${[header, ...lines].map((line) => `${line.map(csvField).join(",")}\r\n`).join("")}`;
}
