// Tables that have a line around every cell.
import { isNumeric, type Cell } from "../table.ts";
import { holds, splitWhere, type Point, type Rule, type Rules, type Span } from "./geometry.ts";
import { cellOf, lineText, middle, phrasesOf, rowsOf, tableRun, type TextRun } from "./lines.ts";

/** In points. */
const NEAR = 3;
/** A cell with more lines is a frame around a part of the page. */
const MAX_CELL_LINES = 30;
const MAX_CELLS = 20_000;

const reaches = ({ from, to }: Rule, at: number): boolean => at > from - NEAR && at < to + NEAR;

/** The sets of lines that touch one another. */
function gridsOf({ across, down }: Rules): Rules[] {
  let grids: Rules[] = [];
  for (const rule of down) {
    const met = new Set(across.filter((one) => reaches(one, rule.at) && reaches(rule, one.at)));
    if (met.size === 0) continue;
    const touched = grids.filter((grid) => grid.across.some((one) => met.has(one)));
    grids = grids.filter((grid) => !touched.includes(grid));
    grids.push({
      across: [...new Set([...met, ...touched.flatMap((grid) => grid.across)])],
      down: [rule, ...touched.flatMap((grid) => grid.down)],
    });
  }
  return grids;
}

/** Where the rules are, and where those that cross them end: a table may have no outer border. */
function edgesOf(rules: Rule[], crossing: Rule[]): number[] {
  const ends = [
    Math.min(...crossing.map(({ from }) => from)),
    Math.max(...crossing.map(({ to }) => to)),
  ];
  const all = [...rules.map(({ at }) => at), ...ends].sort((a, b) => a - b);
  return splitWhere(all, (group, at) => at - group.at(-1)! > NEAR + 1).map(([at]) => at);
}

const hasRule = (rules: Rule[], edge: number, along: number): boolean =>
  rules.some(({ at, from, to }) => Math.abs(at - edge) < 2 * NEAR && along > from && along < to);

/** Whether the lines leave some rows or columns unparted. Then the text's alignment must part them. */
function isPartlyRuled(rows: TextRun[][][]): boolean {
  const holdsColumns = (cell: TextRun[]) =>
    rowsOf(cell).some((line) => phrasesOf(line, 0.9).map(lineText).filter(isNumeric).length > 1);
  const holdsRows = (row: TextRun[][]) => {
    const cells = [...new Set(row)].map(rowsOf).filter((lines) => lines.length > 1);
    if (cells.length < 2) return false;
    const hasNumbers = cells.some((lines) => lines.map(lineText).every(isNumeric));
    const takeTurns = cells[0].at(-1)![0].drawn > cells[1][0][0].drawn;
    return takeTurns ? hasNumbers || rows.length <= 3 : hasNumbers && rows.length <= 3;
  };
  const split = rows.filter((row) => row.some(holdsColumns));
  return split.length > rows.length / 3 || rows.some(holdsRows);
}

function readGrid(grid: Rules, runs: TextRun[]): TextRun[] {
  const xs = edgesOf(grid.down, grid.across);
  const ys = edgesOf(grid.across, grid.down);
  if (xs.length < 3 || ys.length < 2 || xs.length * ys.length > MAX_CELLS) return runs;
  const places: TextRun[][][] = [];
  for (let r = 0; r < ys.length - 1; r++) {
    const row: TextRun[][] = [];
    for (let c = 0; c < xs.length - 1; c++) {
      if (c > 0 && !hasRule(grid.down, xs[c], (ys[r] + ys[r + 1]) / 2)) row.push(row[c - 1]);
      else if (r === 0 || hasRule(grid.across, ys[r], (xs[c] + xs[c + 1]) / 2)) row.push([]);
      else row.push(places[r - 1][c]);
    }
    places.push(row);
  }
  const whole = { left: xs[0], top: ys[0], right: xs.at(-1)!, bottom: ys.at(-1)! };
  // By its start, since a long text may run over into the next cell.
  const placeOf = (run: TextRun): Point =>
    run.aside ?? middle({ ...run, width: Math.min(run.width, run.size) });
  const inside = new Set(runs.filter((run) => !run.table && holds(whole, placeOf(run))));
  const indexIn = (edges: number[], at: number) => edges.slice(1).findIndex((edge) => at <= edge);
  for (const run of inside) {
    const [x, y] = placeOf(run);
    places[indexIn(ys, y)][indexIn(xs, x)].push(run);
  }

  const rows = places.filter((row) => row.some((cell) => cell.length > 0));
  const all = [...new Set(rows.flat())];
  const wide = rows.filter((row) => new Set(row.filter((cell) => cell.length > 0)).size > 1);
  const isFrame = all.some((cell) => rowsOf(cell).length > MAX_CELL_LINES);
  if (wide.length === 0 || isFrame || isPartlyRuled(rows)) return runs;
  const cells = new Map<TextRun[], Cell>(all.map((cell) => [cell, cellOf(cell)]));
  const table = {
    rows: rows.map((row) => row.map((cell) => cells.get(cell)!)),
    columns: xs.slice(1).map((edge, c): Span => [xs[c], edge]),
  };
  return [...runs.filter((run) => !inside.has(run)), tableRun(table, [...inside])];
}

/** The page's runs, with one run in the place of each table. */
export const withRuledTables = (runs: TextRun[], rules: Rules): TextRun[] =>
  gridsOf(rules).reduce((rest, grid) => readGrid(grid, rest), runs);
