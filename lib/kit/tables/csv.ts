// Finds the table in a CSV file: its separator, its header below any title rows, and its rows.
import { stripVTControlCharacters } from "node:util";
import { CsvError, parse, type Options } from "csv-parse/sync";
import { WorkbookError } from "../system/errors.ts";

export interface Row {
  /** The line of the file on which the row ends. */
  line: number;
  cells: string[];
}

export interface Table {
  header: string[];
  rows: Row[];
}

const SEPARATORS = [",", ";", "\t", "|", ":", "~", "^", "\x1f", " "];

/** How far down the header may be. */
const TITLE_LINES = 100;

/**
 * The header is the first line, under any separator, with the most cells that `isWanted` accepts.
 * Empty rows and repeats of the header are left out, and space in a cell is tidied.
 */
export function parseTable(text: string, name: string, isWanted: (cell: string) => boolean): Table {
  const lines = text.split("\n");
  const found = findHeader(lines.slice(0, TITLE_LINES), isWanted);
  if (!found) throw new WorkbookError(`${name} is empty.`, "Add a header and some rows.");
  // Blank lines stand in for the title rows, so that line numbers stay true.
  const body = lines.map((line, i) => (i < found.index ? "" : line)).join("\n");
  const [first, ...rest] = parseBody(body, name, found.delimiter).filter(hasText);
  const header = first.cells;
  const isHeader = ({ cells }: Row) => header.every((cell, i) => cell === (cells[i] ?? ""));
  const rows = rest.filter((row) => !isHeader(row));

  const width = header.findLastIndex(Boolean) + 1;
  const overfull = rows.find(({ cells }) => cells.slice(header.length).some(Boolean));
  if (overfull && header.some(isWanted)) {
    throw new WorkbookError(
      `Line ${overfull.line} of ${name} has ${overfull.cells.length} values, but the header has ${width}.`,
      `Put double quotes around any value that contains ${JSON.stringify(found.delimiter)}.`,
    );
  }
  const short = rows.filter(({ cells }) => cells.length > 1 && cells.length < width);
  if (short.length > 0) {
    const more = short.length > 1 ? ` (and ${short.length - 1} more)` : "";
    console.error(
      `Line ${short[0].line} of ${name}${more} has fewer values than the header, so its last columns are read as empty.`,
    );
  }
  return { header, rows };
}

const hasText = ({ cells }: Row): boolean => cells.some(Boolean);

function findHeader(
  lines: string[],
  isWanted: (cell: string) => boolean,
): { index: number; delimiter: string } | undefined {
  const declared = /^"?sep=(.)"?\s*$/i.exec(lines[0])?.[1];
  let best: { index: number; delimiter: string; score: number } | undefined;
  for (const [index, line] of lines.entries()) {
    if (declared && index === 0) continue;
    const present = SEPARATORS.filter((one) => one === "," || line.includes(one));
    for (const delimiter of declared ? [declared] : present) {
      const cells = splitLine(line.slice(0, 20_000), delimiter).filter(Boolean);
      const wanted = cells.filter(isWanted).length;
      // Spaces and colons also occur in prose, so they need firmer evidence.
      if (cells.length === 0 || (" :".includes(delimiter) && wanted < 3)) continue;
      // With no header in sight, the first full line is the best thing to show the learner.
      const score = wanted > 1 ? 10 * wanted : Math.min(cells.length, 3);
      if (!best || score > best.score) best = { index, delimiter, score };
    }
  }
  return best;
}

function splitLine(line: string, delimiter: string): string[] {
  // A quoted heading may run on to the next line, hence the try with its quote closed.
  const row =
    tryParse(line, { delimiter, trim: true }).rows[0] ??
    tryParse(line, { delimiter, relax_quotes: true }).rows[0] ??
    tryParse(`${line}"`, { delimiter, trim: true }).rows[0];
  return row?.cells ?? [];
}

/** Quotes inside a bare value (a 12" record) are let through. A quote left open never is. */
function parseBody(text: string, name: string, delimiter: string): Row[] {
  const strict = tryParse(text, { delimiter, trim: true });
  if (strict.ok) return strict.rows;
  const relaxed = tryParse(text, { delimiter, ltrim: true, relax_quotes: true });
  if (relaxed.ok) return relaxed.rows;
  throw new WorkbookError(
    `A quote on line ${(relaxed.rows.at(-1)?.line ?? 0) + 1} of ${name} is not closed properly.`,
    'Close it. Inside a quoted value, write a quote twice: "a 12"" record".',
  );
}

/** The rows up to the first fault. */
function tryParse(text: string, options: Options): { ok: boolean; rows: Row[] } {
  const rows: Row[] = [];
  // A relaxed parser lets an open quote swallow every row up to the next quote.
  const swallowed = (cell: string) =>
    cell.startsWith('"') && (cell.includes("\n") || cell.includes('\\"'));
  let ok = true;
  const keep = (cells: string[], { lines }: { lines: number }): null => {
    if (options.relax_quotes && cells.some(swallowed)) ok = false;
    if (ok) rows.push({ line: lines, cells: cells.map(tidyValue) });
    return null;
  };
  try {
    parse(text, { ...options, relax_column_count: true, on_record: keep });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    ok = false;
  }
  return { ok, rows };
}

/** One line of plain text: nothing in a cell can break a result's line or steer a terminal. */
export const tidyValue = (cell: string): string =>
  stripVTControlCharacters(cell)
    .replace(/[\u200b\u00ad\u2060\ufeff]/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
