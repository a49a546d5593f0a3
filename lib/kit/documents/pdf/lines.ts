// Runs of text, and the lines that they form.
import { splitWhere, type Point, type Span } from "./geometry.ts";
import type { Row } from "../table.ts";

/** A run of text on the upright page. `y` is its baseline, measured down from the top. */
export interface TextRun {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  /** Its place in the order in which the file draws the page. */
  drawn: number;
  isBold?: boolean;
  /** Where it really starts, if it runs another way than the page and so was put after it. */
  aside?: Point;
  /** A whole table stands in the page as one run with no text. */
  table?: Table;
}

export interface Table {
  rows: Row[];
  /** The left and right edge of each column. */
  columns: Span[];
}

export type Line = TextRun[];

export const right = (run: TextRun): number => run.x + run.width;

export const middle = (run: TextRun): Point => [run.x + run.width / 2, run.y - 0.3 * run.size];

export const level = (a: TextRun, b: TextRun): boolean =>
  Math.abs(a.y - b.y) < 0.5 * Math.max(a.size, b.size);

/** Lines by position alone: top to bottom, and each from left to right. */
export function rowsOf(runs: TextRun[]): Line[] {
  const sorted = runs.toSorted((a, b) => a.y - b.y);
  const rows = splitWhere(sorted, (row, run) => !level(row[0], run));
  return rows.map((row) => row.sort((a, b) => a.x - b.x));
}

/** The parts of a line that are more than `gap` font sizes apart. */
export const phrasesOf = (line: Line, gap: number): Line[] =>
  splitWhere(line, (group, run) => run.x - right(group.at(-1)!) > gap * run.size);

export const isRightToLeft = (text: string): boolean => /[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(text);

export function lineText(line: Line): string {
  const isReversed = line.filter(({ text }) => isRightToLeft(text)).length > line.length / 2;
  const runs = isReversed ? line.toSorted((a, b) => b.x - a.x) : line;
  const pieces = runs.map((run, i) => {
    const before = runs[i - 1];
    const gap = before ? Math.max(run.x - right(before), before.x - right(run)) : 0;
    return gap > 0.12 * run.size || gap < -run.size ? ` ${run.text}` : run.text;
  });
  return pieces.join("").replace(/\s+/g, " ").trim();
}

/** Whether two columns share their left edge, their right edge or their middle, within 4 points. */
export const areAligned = ([a, b]: Span, [c, d]: Span): boolean =>
  [a - c, b - d, (a + b - c - d) / 2].some((by) => Math.abs(by) < 4);

/** The run that stands for a table, in the place of the runs that it was made of. */
export function tableRun(table: Table, runs: TextRun[]): TextRun {
  const [[{ y, size }]] = rowsOf(runs);
  const x = table.columns[0][0];
  const drawn = runs.reduce((least, run) => Math.min(least, run.drawn), Infinity);
  return { text: "", x, y, width: table.columns.at(-1)![1] - x, size, drawn, table };
}

/** A table's cell, from the runs inside it. A broken word stays broken for `lineJoiner`. */
export function cellOf(runs: TextRun[]): Row[number] {
  const text = rowsOf(runs)
    .map(lineText)
    .join("\n")
    .replace(/(?<!\p{L}[-‐])\n|\n(?!\p{Ll})/gu, " ");
  return { text, standsOut: runs.length > 0 && runs.every(({ isBold }) => isBold) };
}
