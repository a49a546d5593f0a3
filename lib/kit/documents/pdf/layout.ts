// A PDF page holds no paragraphs or columns, only runs of text at positions. This finds the
// order in which a person would read them.
import { median, splitWhere } from "./geometry.ts";
import { level, phrasesOf, right, rowsOf, type Line, type TextRun } from "./lines.ts";

/** In font sizes: the least gap between columns, and the most between words of one phrase. */
const GUTTER = 0.7;
const WORD_GAP = 1.6;
const MIN_COLUMN_LINES = 3;

/** Finds the tables in one column of a page. */
type FindTables = (column: TextRun[]) => TextRun[];

/** The page's lines in reading order: what stands above columns, each column, then the rest. */
export function readingOrder(runs: TextRun[], withTables: FindTables): Line[] {
  const lines = drawnLines(runs);
  if (!isDrawnInColumns(lines)) return byPosition(runs, withTables);
  const startsColumn = (block: Line[], line: Line) =>
    climbs(block, line) &&
    line[0].x > median(block.map(([{ x }]) => x)) + 12 * line[0].size &&
    line[0].y < block.at(-1)![0].y - 6 * line[0].size;
  return splitWhere(lines, startsColumn).flatMap((column) => drawnLines(withTables(column.flat())));
}

const climbs = (block: Line[], [{ y, size }]: Line): boolean => y < block.at(-1)![0].y - 2 * size;

function drawnLines(runs: TextRun[]): Line[] {
  const drawn = runs.toSorted((a, b) => a.drawn - b.drawn);
  return splitWhere(drawn, (line, run) => !level(line.at(-1)!, run));
}

/**
 * Most typesetters draw one column after the other, from the left. That order beats any guess from
 * positions, which code, lists and formulas all upset.
 */
function isDrawnInColumns(lines: Line[]): boolean {
  const letters = (block: Line[]) => block.flat().reduce((sum, { text }) => sum + text.length, 0);
  // Running heads and the labels of figures are drawn in any order, and say nothing either way.
  const least = letters(lines) / 20;
  const blocks = splitWhere(lines, climbs).filter(
    (block) => block.length >= MIN_COLUMN_LINES && letters(block) > least,
  );
  const margin = (some: Line[]) => median(some.map(([{ x }]) => x));
  const movesRight = (block: Line[], i: number) =>
    margin(block.slice(0, 9)) > margin(blocks[i].slice(-9)) + 5 * block[0][0].size;
  return blocks.length > 1 && blocks.slice(1).every(movesRight);
}

function byPosition(runs: TextRun[], withTables: FindTables): Line[] {
  const parts = findColumns(rowsOf(runs));
  return parts ? parts.flatMap((part) => byPosition(part, withTables)) : asDrawn(withTables(runs));
}

/** The drawn order keeps a table's cells whole. It is trusted unless it goes back up a column. */
function asDrawn(runs: TextRun[]): Line[] {
  const lines = drawnLines(runs);
  const goesBack = lines.some((line, i) => {
    const before = lines[i - 1]?.at(-1);
    return before && line[0].y < before.y && line[0].x < right(before);
  });
  return goesBack ? rowsOf(runs) : lines;
}

/** The tallest stretch of side-by-side prose, as [above, left, right, below]. */
function findColumns(rows: Line[]): TextRun[][] | undefined {
  let best: { height: number; parts: TextRun[][] } | undefined;
  for (const edge of leftEdges(rows.flat())) {
    const crosses = (row: Line) =>
      row.some((run) => run.x < edge && right(run) > edge - GUTTER * run.size);
    for (const band of splitWhere(rows, (group, row) => crosses(row) || crosses(group[0]))) {
      if (band.length < MIN_COLUMN_LINES || band.length <= (best?.height ?? 0)) continue;
      const runs = band.flat();
      const sides = [runs.filter(({ x }) => x < edge), runs.filter(({ x }) => x >= edge)];
      if (!areColumns(sides[0], sides[1])) continue;
      const from = rows.indexOf(band[0]);
      const above = rows.slice(0, from);
      const below = rows.slice(from + band.length);
      best = { height: band.length, parts: [above.flat(), ...sides, below.flat()] };
    }
  }
  return best?.parts;
}

/** The positions at which several runs start, as the lines of a column do. */
function leftEdges(runs: TextRun[]): number[] {
  const starts = runs.map(({ x }) => x).sort((a, b) => a - b);
  return splitWhere(starts, (group, x) => x - group[0] > 1)
    .filter((group) => group.length >= 2)
    .map((group) => group[0] - 0.1);
}

/** A table has gaps from top to bottom too, and must be read across. */
function areColumns(first: TextRun[], second: TextRun[]): boolean {
  const left = rowsOf(first).map((row) => phrasesOf(row, WORD_GAP).at(-1)!);
  const beside = rowsOf(second).map((row) => phrasesOf(row, WORD_GAP)[0]);
  if (left.length < MIN_COLUMN_LINES || beside.length < 2) return false;
  if (!(isProse(left) && isProse(beside)) && !areTwins(left, beside)) return false;

  // Columns are drawn one after the other, or line by line. Cells take turns every few lines.
  const onLeft = new Set(first);
  const drawn = [...first, ...second].sort((a, b) => a.drawn - b.drawn);
  const turns = splitWhere(drawn, (group, run) => onLeft.has(group[0]) !== onLeft.has(run)).length;
  return turns <= 3 || turns > 1.5 * Math.min(left.length, beside.length);
}

/** In font sizes. */
const widthsOf = (lines: Line[]): number[] =>
  lines.map((line) => (right(line.at(-1)!) - line[0].x) / line[0].size).sort((a, b) => a - b);

const nearlyWidest = (lines: Line[]): number => widthsOf(lines)[Math.floor(0.8 * lines.length)];

/** Prose has lines of several words, most of which nearly fill their column. */
const isProse = (lines: Line[]): boolean =>
  median(widthsOf(lines)) >= Math.max(9, 0.7 * nearlyWidest(lines));

/** Tall, wide and of much the same width: columns, although many of their lines are short. */
function areTwins(first: Line[], second: Line[]): boolean {
  const [narrow, wide] = [first, second].map(nearlyWidest).sort((a, b) => a - b);
  return Math.min(first.length, second.length) >= 20 && narrow >= Math.max(15, 0.7 * wide);
}

/** Lines as text, with an empty line wherever the page leaves extra room. */
export function pageText(lines: Line[], write: (line: Line) => string): string {
  const drops = lines.map((line, i) => (i === 0 ? 0 : line[0].y - lines[i - 1][0].y));
  const steps = drops.filter((drop) => drop > 0).sort((a, b) => a - b);
  const usual = steps[steps.length >> 2] ?? Infinity;
  return lines.map((line, i) => (drops[i] > 1.3 * usual ? "\n" : "") + write(line)).join("\n");
}
