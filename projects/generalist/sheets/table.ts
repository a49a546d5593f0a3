// The two shapes of a spreadsheet: the grid that was saved, and the tables that were meant.
import { tidyValue } from "../../../lib/kit/tables/csv.ts";

export type Cell = string | number | null;

/** Rows and columns count from 0. */
export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export interface Grid {
  name: string;
  rows: Cell[][];
  merged: Range[];
  /** What separated the values, if the file was text. */
  separator?: string;
  /** By row and column, the unit that a number's format gives it. */
  units?: (string | undefined)[][];
  assumed: string[];
}

/** The numbers that a column of text stands for, row by row. */
export interface Quantities {
  values: (number | null)[];
  /** Some cells are words, such as "absent". The rest can be sorted, but their sum may be short. */
  skipsWords: boolean;
  assumed: string[];
}

export interface Column {
  /** Safe to write in SQL without quotes. */
  name: string;
  /** Dates are text, as 2024-03-31 or 2024-03-31 14:05:00. */
  type: "number" | "date" | "text";
  /** Why it is unsafe to calculate with this column, and how to fix that. */
  doubt?: string;
  /** The doubt holds even for showing a cell as it was written. */
  isUnreadable?: true;
  /** Of a column of numbers: a currency, "%" or a measure. */
  unit?: string;
  quantities?: Quantities;
}

export interface Table {
  name: string;
  columns: Column[];
  rows: Cell[][];
}

export interface Spreadsheet {
  tables: Table[];
  /** Every judgement that was made in reading it, as sentences. */
  assumed: string[];
}

/** For files that do not show how they write 1,234 or 01/02/2024. */
export interface Conventions {
  decimal?: "point" | "comma";
  dates?: "dmy" | "mdy";
}

export const MAX_CELLS = 2_000_000;
export const MAX_COLUMNS = 1000;

/** Stands for a formula that was saved without its result. */
export const UNCALCULATED = "#UNCALCULATED";

export const FOOTNOTE_MARKS = /(\[\w{1,3}\]|[*†‡])+$/;

export const tidyText = (text: string): string | null => tidyValue(text.normalize("NFC")) || null;

/** The different values of a column, as text. */
export const valuesOf = ({ rows }: Table, at: number): string[] =>
  [...new Set(rows.map((row) => String(row[at] ?? "")))].filter(Boolean);

/** The numbers that a column holds or stands for. */
export const numbersOf = ({ columns, rows }: Table, at: number): number[] =>
  (columns[at].quantities?.values ?? rows.map((row) => row[at])).filter(
    (cell) => typeof cell === "number",
  );

export const holdsYears = (numbers: number[]): boolean =>
  numbers.every((one) => Number.isInteger(one) && one > 1500 && one < 2100);
