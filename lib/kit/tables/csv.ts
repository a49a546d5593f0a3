// Finds the table in a CSV file: its separator, its header below any title rows, and its rows.
import { stripVTControlCharacters } from "node:util";
import { CsvError, parse, type Options } from "csv-parse/sync";
import { WorkbookError } from "../system/errors.ts";
import { findDialect, withoutDeclaration } from "./dialect.ts";

export interface Row {
  /** The line of the file on which the row ends. */
  line: number;
  cells: string[];
}

export interface Table {
  header: string[];
  rows: Row[];
}

/**
 * `isWanted` accepts the headings that the caller knows, which helps to find the header.
 * Empty rows and repeats of the header are left out, and space in a cell is tidied.
 */
export function parseTable(text: string, name: string, isWanted: (cell: string) => boolean): Table {
  const { separator, headerLine } = findDialect(text, (cell) => isWanted(tidyValue(cell)));
  // Blank lines stand in for the title rows, so that line numbers stay true.
  const lines = withoutDeclaration(text).split("\n").fill("", 0, headerLine);
  const [first, ...rest] = parseBody(lines.join("\n"), name, separator).filter(hasText);
  if (!first) throw new WorkbookError(`${name} is empty.`, "Add a header and some rows.");
  const header = first.cells;
  const isHeader = ({ cells }: Row) => header.every((cell, i) => cell === (cells[i] ?? ""));
  const rows = rest.filter((row) => !isHeader(row));

  const width = header.findLastIndex(Boolean) + 1;
  const overfull = rows.find(({ cells }) => cells.slice(header.length).some(Boolean));
  if (overfull && header.some(isWanted)) {
    throw new WorkbookError(
      `Line ${overfull.line} of ${name} has ${overfull.cells.length} values, but the header has ${width}.`,
      `Put double quotes around any value that contains ${JSON.stringify(separator)}.`,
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
