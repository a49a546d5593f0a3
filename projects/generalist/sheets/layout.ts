// Finds the tables in a grid, among the titles, merged cells, totals and footnotes around them.
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { kindOf } from "./columns.ts";
import type { Cell, Grid, Range } from "./table.ts";
import { findTotals } from "./totals.ts";

export interface Block {
  /** What tells it from the other tables on its sheet. */
  title?: string;
  headings: Cell[];
  rows: Cell[][];
  units: ((string | undefined)[] | undefined)[];
  assumed: string[];
}

interface Line {
  /** As a spreadsheet program numbers it. */
  number: number;
  cells: Cell[];
  filled: Cell[];
  isAfterGap: boolean;
}

interface Headed {
  titles: Line[];
  headings: Cell[];
  /** The one or two lines that the headings came from. */
  header: Line[];
  body: Line[];
}

const TITLE_LINES = 50;
const MAX_TABLES = 50;
const FOOTNOTE =
  /^([#*†©(`]|(notes?|sources?|generated|exported|printed|end of|page)\b|\d+ (rows|records))/i;

export function findBlocks(grid: Grid): Block[] {
  const rows = fillDown(grid);
  let lines: Line[] = rows.flatMap((cells, index) => {
    const filled = cells.filter((cell) => cell !== null);
    if (filled.length === 0) return [];
    const isAfterGap = !rows[index - 1]?.some((cell) => cell !== null);
    return [{ number: index + 1, cells, filled, isAfterGap }];
  });
  const blocks: Block[] = [];
  while (lines.length > 0 && blocks.length < MAX_TABLES) {
    const assumed: string[] = [];
    const header = takeHeader(lines, grid, assumed);
    const end = startOfNextTable(header);
    const block = tidyBody({ ...header, body: header.body.slice(0, end) }, grid, assumed);
    lines = header.body.slice(end);
    const title = header.titles.at(-1)?.filled.join(" ");
    blocks.push(blocks.length > 0 || lines.length > 0 ? { ...block, title } : block);
  }
  if (lines.length > 0) {
    throw new WorkbookError(
      `"${grid.name}" holds over ${MAX_TABLES} tables.`,
      "Join them into one.",
    );
  }
  return blocks;
}

/** A merged cell keeps its value in its first row alone, but means it for all of them. */
function fillDown({ rows, merged }: Grid): Cell[][] {
  const filled = [...rows];
  for (const { top, left, bottom } of merged) {
    for (let row = top + 1; row <= bottom; row++) {
      if (!rows[row].some((cell) => cell !== null)) continue;
      const length = Math.max(filled[row].length, left + 1);
      filled[row] = Array.from({ length }, (_, column) => filled[row][column] ?? null);
      filled[row][left] = rows[top][left] ?? null;
    }
  }
  return filled;
}

const isLabels = ({ filled }: Line): boolean =>
  filled.every((cell) => (kindOf(cell) ?? "text") === "text");

const isComment = ({ cells }: Line): boolean => /^# \S/.test(String(cells[0]));

/** Years are a kind of their own, since they so often head columns of other numbers. */
const shapeOf = (cell: Cell = null) => (/^(19|20)\d\d$/.test(String(cell)) ? "year" : kindOf(cell));

const spansIn = ({ number }: Line, { merged }: Grid): Range[] =>
  merged.filter(({ top, left, right }) => top === number - 1 && right > left);

/** Whether different words stand over several columns of numbers or dates. */
function headsValues({ cells }: Line, below?: Line): boolean {
  const isValue = (cell: Cell = null) => (kindOf(cell) ?? "text") !== "text";
  return new Set(cells.filter((cell, at) => kindOf(cell) && isValue(below?.cells[at]))).size > 1;
}

/** Where the header is, among a table's first lines. */
function findHeader(top: Line[], grid: Grid): number {
  const widths = top.map(({ filled }) => filled.length).filter((width) => width > 1);
  const isOneColumn = widths.length * 5 < top.length;
  const usual = isOneColumn ? 1 : widths.sort((a, b) => a - b)[widths.length >> 1];

  // The clearest case: scattered words, then the first full row, all labels, then values.
  const full = top.findIndex((line) => line.filled.length >= usual || !isLabels(line));
  const isClear = full > 1 && top[full].filled.length >= usual && isLabels(top[full]);
  if (isClear && !top.slice(full + 1, full + 3).every(isLabels)) {
    const above = top[full - 1];
    const { cells, filled } = top[full];
    const sharesCell = cells.some((cell, at) => cell !== null && cell === above.cells[at]);
    const needsAbove = sharesCell || new Set(filled).size < filled.length;
    return needsAbove && spansIn(above, grid).length > 0 ? full - 1 : full;
  }

  function isTitle(line: Line, index: number): boolean {
    const { length } = line.filled;
    const next = top[index + 1];
    if (!next) return false;
    if (length < Math.min(usual, 2) || (length < usual && isComment(line))) return true;
    if (spansIn(line, grid).length > 0 && !next.isAfterGap && isLabels(next)) return false;
    if (length < usual / 2 || (length === 2 && /:$/.test(String(line.filled[0])))) return true;
    if (length === 1) return next.isAfterGap && isLabels(next) && top.length > 2;
    // A header may lack one heading. A narrower line above a wider row of labels is a title.
    const wider = top.slice(index + 1, index + 6).find(({ filled }) => filled.length > length);
    if (length >= usual || !wider || !isLabels(wider)) return false;
    if (length < usual - 1 || wider.isAfterGap || !isLabels(line)) return true;
    return wider === next && headsValues(next, top[index + 2]);
  }
  return top.findIndex((line, index) => !isTitle(line, index));
}

function takeHeader(lines: Line[], grid: Grid, assumed: string[]): Headed {
  const index = findHeader(lines.slice(0, TITLE_LINES), grid);
  const [header, next] = lines.slice(index, index + 2);
  const titles = lines.slice(0, index);
  if (index > 0) assumed.push(`What is above row ${header.number} is a title.`);

  const values = header.cells.flatMap((cell, at) =>
    (kindOf(cell) ?? "text") === "text" ? [] : [at],
  );
  if (
    next &&
    values.length > 0 &&
    values.every((at) => shapeOf(header.cells[at]) === shapeOf(next.cells[at]))
  ) {
    assumed.push(`Row ${header.number} is data, and the columns have no headings.`);
    return { titles, header: [], headings: header.cells.map(() => null), body: lines.slice(index) };
  }
  const groups = spansIn(header, grid);
  const hasSubheadings = next && next.filled.every((cell) => shapeOf(cell) !== "number");
  if (groups.length === 0 || !hasSubheadings) {
    return { titles, header: [header], headings: header.cells, body: lines.slice(index + 1) };
  }
  assumed.push(`Rows ${header.number} and ${next.number} together are the headings.`);
  const length = Math.max(header.cells.length, next.cells.length);
  const headings = Array.from({ length }, (_, at) => {
    const group = groups.find(({ left, right }) => left <= at && at <= right);
    return [...new Set([header.cells[group?.left ?? at], next.cells[at]])].join(" ").trim() || null;
  });
  return { titles, header: [header, next], headings, body: lines.slice(index + 2) };
}

const repeats = ({ cells }: Line, header: Line[]): boolean =>
  header.some((line) => line.cells.every((heading, at) => heading === (cells[at] ?? null)));

/** After a gap or a title, labels where there were numbers are the headings of another table. */
function startOfNextTable({ body, header: firstHeader, titles }: Headed): number {
  const sample = body.find(({ filled }) => filled.length > 1)?.cells ?? [];
  const numeric = sample.flatMap((cell, at) => (kindOf(cell) === "number" ? [at] : []));
  const start = body.findIndex((line, index) => {
    if (index === 0 || !(line.isAfterGap || line.filled.length === 1)) return false;
    let at = index;
    while (body[at]?.filled.length === 1 && at < index + 3) at++;
    const header = body[at];
    const first = body[at + 1];
    if (!first || header.filled.length < 2 || repeats(header, firstHeader)) return false;
    // Years may head columns, and a table of words has no numbers to go by. Then the layout tells.
    const isTitled =
      titles.length > 0 && line.isAfterGap && at > index && body[0].filled.length > 1;
    if (
      isTitled &&
      header.filled.every((cell) => shapeOf(cell) === "year" || shapeOf(cell) === "text")
    )
      return (
        numeric.length === 0 ||
        numeric.some((column) => shapeOf(header.cells[column]) !== shapeOf(sample[column]))
      );
    if (!isLabels(header)) return false;
    const across = numeric.filter((column) => header.cells[column] != null);
    return (
      numeric.length > 0 &&
      !isLabels(first) &&
      across.every((column) => kindOf(header.cells[column]) === "text") &&
      (across.length > 0 || header.filled.length === first.filled.length)
    );
  });
  return start < 0 ? body.length : start;
}

const UNIT = /^([[(].*[\])]|-+|\p{Sc}|%|USD|EUR|GBP|[kcm]?[mgl]|pcs|units?)$/u;

/** Under the header, "(kg)" or a rule of dashes where the values should be. */
const isUnits = (line: Line, next: Line): boolean =>
  isLabels(line) && !isLabels(next) && line.filled.every((cell) => UNIT.test(String(cell)));

/** Footnotes are the last lines, narrower than the table and without values. -1 if there are none. */
function startOfFootnotes(body: Line[], width: number): number {
  const tail = body.findLastIndex((line) => !isLabels(line) || line.filled.length >= width) + 1;
  const last = body.slice(Math.max(0, tail - 20), tail);
  const holdsValues = (at: number) =>
    last.filter(({ cells }) => (kindOf(cells[at] ?? null) ?? "text") !== "text").length * 2 >
    last.length;
  const misfits = body
    .slice(tail)
    .filter(({ cells }) => cells.some((cell, at) => kindOf(cell) && holdsValues(at)));
  if (misfits.length > 1) return tail;
  return body.findIndex(
    ({ filled, isAfterGap }, at) =>
      at >= tail && ((isAfterGap && filled.length === 1) || FOOTNOTE.test(String(filled[0]))),
  );
}

/**
 * Tables below each other that have the same headings become one. The title above each header stays
 * as a line of its own, to head its rows, unless it is the same on every page.
 */
function joinRepeats({ titles, header, body }: Headed): { lines: Line[]; sections: Set<Line> } {
  const lines: Line[] = [];
  const above = [titles];
  const starts = [0];
  for (const line of body) {
    if (!repeats(line, header)) lines.push(line);
    else if (lines.length > starts.at(-1)!) {
      const isTitle = (one: Line, at: number) =>
        one.filled.length === 1 || (one.isAfterGap && lines.length - at <= titles.length);
      let start = lines.length;
      while (start > starts.at(-1)! + 1 && isTitle(lines[start - 1], start - 1)) {
        if (lines[--start].isAfterGap) break;
      }
      above.push(lines.splice(start));
      starts.push(lines.length);
    }
  }
  const textOf = ({ filled }: Line): string => filled.join(" ");
  const isOwn = (line: Line) => !above.every((all) => all.map(textOf).includes(textOf(line)));
  const sections = new Set<Line>();
  if (!above.slice(1).flat().some(isOwn)) return { lines, sections };
  for (const [part, start] of [...starts.entries()].reverse()) {
    const own = above[part].filter(isOwn).slice(-Math.max(1, above[1].length));
    const cells = [own.map(textOf).join(", ") || null];
    const section = { number: own[0]?.number ?? 0, cells: [], filled: cells, isAfterGap: true };
    sections.add(section);
    lines.splice(start, 0, section);
  }
  return { lines, sections };
}

function tidyBody(table: Headed, grid: Grid, assumed: string[]): Block {
  const { headings } = table;
  const { lines: body, sections } = joinRepeats(table);
  const width = Math.max(headings.filter(Boolean).length, body[0]?.filled.length ?? 0);
  const isLone = (line: Line): boolean => width > 1 && line.filled.length === 1 && isLabels(line);
  const nameOf = ({ number, filled }: Line) =>
    `Row ${number} ("${String(filled[0]).slice(0, 30)}")`;
  const leaveOut = (line: Line, what: string): void =>
    void assumed.push(`${nameOf(line)} is ${what}, and is left out.`);

  if (body.length > 1 && isUnits(body[0], body[1])) leaveOut(body.shift()!, "a row of units");
  const footnote = startOfFootnotes(body, width);
  if (footnote > 0) for (const line of body.splice(footnote)) leaveOut(line, "a note");

  // In two columns, a lone label may only lack its value. A gap above each one shows a section.
  const lone = body.filter(isLone);
  const isSpaced = lone.length > 1 && lone.slice(1).every(({ isAfterGap }) => isAfterGap);
  if (
    body.length > 1 &&
    (width > 2 || isSpaced) &&
    isLone(body[0]) &&
    !/^#/.test(String(body[0].filled[0]))
  )
    for (const line of lone) sections.add(line);
  const hasSections = sections.size > 0;
  if (hasSections)
    assumed.push('Rows with one label head the rows below: see the column "section".');
  const { totals, doubtful } = findTotals(body.map(({ cells }) => cells));
  const rows: Cell[][] = [];
  const units: Block["units"] = [];
  let section: Cell = null;
  for (const [index, line] of body.entries()) {
    if (isLone(line) && isComment(line)) leaveOut(line, "a note");
    else if (sections.has(line)) section = line.filled[0];
    else if (totals.has(index)) leaveOut(line, "a total");
    else {
      if (grid.separator) checkWidth(line, headings, grid, assumed);
      if (doubtful.has(index)) assumed.push(`${nameOf(line)} may be a total, but is kept as data.`);
      const own = grid.units?.[line.number - 1];
      rows.push(hasSections ? [section, ...line.cells] : line.cells);
      units.push(hasSections && own ? [undefined, ...own] : own);
    }
  }
  const first = body[0]?.number;
  const last = body.at(-1)?.number ?? 0;
  if (grid.merged.some(({ top, bottom }) => bottom > top && top + 1 >= first && top < last)) {
    assumed.push("A merged cell counts in every row that it covers.");
  }
  return { headings: hasSections ? ["section", ...headings] : headings, rows, units, assumed };
}

function checkWidth(
  { cells, number }: Line,
  headings: Cell[],
  grid: Grid,
  assumed: string[],
): void {
  if (cells.slice(headings.length).some((cell) => cell !== null)) {
    throw new WorkbookError(
      `Row ${number} of ${grid.name} has ${cells.length} values, but the header has ${headings.length}.`,
      `Put double quotes around any value that contains ${JSON.stringify(grid.separator)}.`,
    );
  }
  const note = "Some rows have fewer values than the header. Their last columns are empty.";
  if (cells.length <= headings.findLastIndex(Boolean) && !assumed.includes(note))
    assumed.push(note);
}
