// Tables with few lines or none, whose columns show only in how their text is aligned.
import { findHeadings, isNumeric, type Row } from "../table.ts";
import { median, splitWhere, type Rules, type Span } from "./geometry.ts";
import { cellOf, lineText, right, rowsOf, tableRun } from "./lines.ts";
import type { Line, Table, TextRun } from "./lines.ts";

/** In font sizes: the usual least gap between cells, and the most from one line to the next. */
const CELL_GAP = 0.8;
const MAX_STEP = 3.6;
/** In font sizes: a column as wide as this may be a column of the page. */
const PAGE_COLUMN = 11;

const firstDrawn = (runs: TextRun[]): number => Math.min(...runs.map(({ drawn }) => drawn));
const lastDrawn = (runs: TextRun[]): number => Math.max(...runs.map(({ drawn }) => drawn));

/** The strips that no text crosses, and at which many lines leave more room than between words. */
function guttersOf(lines: Line[], { down }: Rules): Span[] {
  const free: Span[] = [];
  let end: number | undefined;
  for (const run of lines.flat().sort((a, b) => a.x - b.x)) {
    if (end !== undefined && run.x > end) free.push([end, run.x]);
    end = Math.max(end ?? -Infinity, right(run));
  }
  return free.filter(([from, to]) => {
    const across = lines.filter((line) => line[0].x < to && line.at(-1)!.x >= to);
    const spaced = across.filter((line) => {
      const next = line.findIndex(({ x }) => x >= to);
      const { x, y, size } = line[next];
      const isRuled = down.some(
        (one) => one.at > from && one.at < to && y > one.from && y < one.to,
      );
      return isRuled || x - right(line[next - 1]) >= CELL_GAP * size;
    });
    const isTerse = across.every(
      (line) => line.length < 6 && line.every(({ text }) => text.length < 20),
    );
    return spaced.length > 0 && spaced.length >= across.length / (isTerse ? 3 : 2);
  });
}

/** How far the lines from `start` on keep their gutters. */
function bandFrom(lines: Line[], start: number, rules: Rules): Line[] {
  const band = [lines[start]];
  let gutters = guttersOf(band, rules);
  for (const line of gutters.length > 0 ? lines.slice(start + 1) : []) {
    const step = line[0].y - band.at(-1)![0].y;
    if (step > MAX_STEP * line[0].size || line.some(({ table }) => table)) break;
    const next = guttersOf([...band, line], rules);
    if (!gutters.every(([from, to]) => next.some(([a, b]) => a < to && b > from))) break;
    gutters = next;
    band.push(line);
  }
  return band;
}

const columnIn = (gutters: Span[], run: TextRun): number =>
  gutters.filter(([, to]) => run.x >= to).length;

function cellsIn(gutters: Span[], runs: TextRun[]): TextRun[][] {
  const cells = Array.from({ length: gutters.length + 1 }, (): TextRun[] => []);
  for (const run of runs) cells[columnIn(gutters, run)].push(run);
  return cells;
}

/** For each gutter, whether all on one side of it is drawn before all on the other. */
function drawnApart(band: Line[], gutters: Span[]): boolean[] {
  const drawn = band.flat().sort((a, b) => a.drawn - b.drawn);
  return gutters.map(([, to]) => {
    const turns = splitWhere(drawn, ([first], run) => first.x < to !== run.x < to);
    const sides = [band.filter(([{ x }]) => x < to), band.filter((line) => line.at(-1)!.x >= to)];
    const least = Math.min(sides[0].length, sides[1].length);
    return least > 1 && turns.length <= (least > 5 ? 3 : 2);
  });
}

/**
 * Which lines form a row. Most programs draw a row's cells one after the other, so lines that are
 * drawn in turns belong together. A line that only carries on some cells does too.
 */
function rowsIn(band: Line[], gutters: Span[], rules: Rules, byDrawing: boolean): Line[][] {
  const ruleAbove = (i: number) =>
    rules.across.some(({ at, from, to }) => {
      const [{ x, y, size }] = band[i];
      return at > band[i - 1][0].y && at < y - 0.5 * size && from < x + size && to > x + 3 * size;
    });
  const ruled = band.map((_, i) => i > 0 && ruleAbove(i));
  const steps = band.map((line, i) => line[0].y - band[Math.max(0, i - 1)][0].y);
  const isTabular = (line: Line) =>
    cellsIn(gutters, line).filter((cell) => cell.length > 0).length > 1;
  const isEachRuled =
    ruled.filter(Boolean).length >= Math.max(3, 0.5 * band.filter(isTabular).length);
  return splitWhere(band, (row, line) => {
    const i = band.indexOf(line);
    if (ruled[i]) return true;
    if (byDrawing && lastDrawn(row.flat()) > firstDrawn(band.slice(i).flat())) return false;
    const [above, cells] = [row.flat(), line].map((runs) => cellsIn(gutters, runs));
    const isStacked = (cell: TextRun[], c: number) =>
      isNumeric(lineText(cell)) && isNumeric(cellOf(above[c]).text);
    if (cells.some(isStacked)) return true;
    if (steps[i] > 1.45 * line[0].size) return true;
    if (isEachRuled) return false;
    const carriesOn = cells.every((cell, c) => cell.length === 0 || above[c].length > 0);
    const isCloser = steps[i] < 0.9 * Math.max(...steps);
    const isMidSentence = /^[\p{Ll}(]/u.test(line[0].text) && !isTabular(line);
    return !(cells[0].length === 0 && carriesOn && (isCloser || isMidSentence));
  });
}

/** Columns of a page, lists, code and tables of contents are aligned too. */
function isTable(rows: Row[], isHeaded: boolean): boolean {
  const filled = rows.map((row) => row.filter(({ text }) => text).length);
  if (filled.filter((count) => count > 1).length < Math.max(2, 0.6 * rows.length)) return false;
  if (rows.flat().some(({ text }) => /(\. ?){6}/.test(text))) return false;
  const hasWords = (c: number) => rows.some((row) => /[\p{L}\p{N}]|\[ \]/u.test(row[c].text));
  if (!rows[0].every((_, c) => hasWords(c))) return false;
  // The wide spaces of justified lines may meet by chance, but not in many lines.
  const isSparse = (c: number) => rows.filter((row) => row[c].text).length < 2;
  if (!isHeaded && rows[0].filter((_, c) => isSparse(c)).length > 1) return false;
  return rows[0].length > 2 ? isHeaded || rows.length > 2 : isHeaded && rows.length > 2;
}

function readBand(band: Line[], rules: Rules): { table: Table; runs: TextRun[] } | undefined {
  const gutters = guttersOf(band, rules);
  if (band.length < 2 || gutters.length === 0) return;
  const apart = drawnApart(band, gutters);
  const isDownward = firstDrawn(band[0]) < firstDrawn(band.at(-1)!);
  const grouped = rowsIn(band, gutters, rules, isDownward && !apart.some(Boolean));
  const isLone = (row: Line[]) => new Set(row.flat().map((run) => columnIn(gutters, run))).size < 2;
  if (isLone(grouped.at(-1)!)) return readBand(grouped.slice(0, -1).flat(), rules);
  // A running head or a title, and then a line that is no part of any table.
  if (grouped.length > 2 && isLone(grouped[1]) && !grouped[0][0].every(({ isBold }) => isBold))
    return;

  const rows = grouped.map((row) => cellsIn(gutters, row.flat()).map(cellOf));
  const columns = cellsIn(gutters, band.flat());
  const isWide = (runs: TextRun[]) =>
    median(rowsOf(runs).map((line) => right(line.at(-1)!) - line[0].x)) >
    PAGE_COLUMN * runs[0].size;
  const isHeaded = findHeadings(rows).headings.length > 0;
  const wide = columns.filter(isWide).length;
  // Some programs draw a table column by column, as they would a page.
  if (apart.some(Boolean) && !(apart.every(Boolean) && isHeaded && wide < 2)) return;
  const hasWrappedCells = grouped.length < 0.7 * band.length;
  if (wide === columns.length && !hasWrappedCells) return;
  if (!isTable(rows, isHeaded)) return;
  const edges = columns.map((runs): Span => [
    Math.min(...runs.map(({ x }) => x)),
    Math.max(...runs.map(right)),
  ]);
  return { table: { rows, columns: edges }, runs: band.flat() };
}

/** Takes in the start of a cell that is taller than its neighbours, and headings that are set close. */
function extendUpwards(
  band: Line[],
  above: Line[],
  rules: Rules,
  isTaken: (line: Line) => boolean,
): void {
  const { length } = guttersOf(band, rules);
  for (const line of above.reverse()) {
    const gutters = guttersOf([line, ...band], rules);
    const step = (band[0][0].y - line[0].y) / line[0].size;
    const isInFirstRow = step < 1.45 && firstDrawn(line) > firstDrawn(band[0]);
    const fills = step < 2.5 && cellsIn(gutters, line).every((cell) => cell.length > 0);
    if (isTaken(line) || gutters.length < length || !(isInFirstRow || fills)) return;
    band.unshift(line);
  }
}

/** The runs, with one run in the place of each table. */
export function withAlignedTables(runs: TextRun[], rules: Rules): TextRun[] {
  const lines = rowsOf(runs);
  const tables: TextRun[] = [];
  const used = new Set<TextRun>();
  const isTaken = (line: Line) => line.some((run) => run.table || run.aside || used.has(run));
  for (let start = 0; start < lines.length; start++) {
    if (isTaken(lines[start])) continue;
    const band = bandFrom(lines, start, rules);
    if (band.length < 2) continue;
    const count = guttersOf(band, rules).length;
    // A heading that spans columns would hide the gutters between them.
    if (band.length > 2 && guttersOf(band.slice(1), rules).length > count) continue;
    extendUpwards(band, lines.slice(0, start), rules, isTaken);
    const found = readBand(band, rules);
    if (!found) continue;
    for (const run of found.runs) used.add(run);
    tables.push(tableRun(found.table, found.runs));
  }
  return [...runs.filter((run) => !used.has(run)), ...tables];
}
