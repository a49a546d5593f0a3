// Writes a document's lines and tables. A table that carries on from the page before keeps its headings.
import { findHeadings, isNumeric, isSetApart, tableText, type Headed, type Row } from "../table.ts";
import type { Span } from "./geometry.ts";
import { areAligned, cellOf, lineText, phrasesOf, right, type Line, type Table } from "./lines.ts";

/** How many lines, such as a footer and a caption, may stand between two parts of one table. */
const MAX_LINES_BETWEEN = 4;

/** Unicode's line separator, which `lineJoiner` leaves alone and `cleanText` turns into "\n". */
const ROW_BREAK = "\u2028";

/** The rows in the columns of an earlier table, if each column lies under a different one of those. */
function inColumnsOf({ columns }: Table, table: Table): Row[] | undefined {
  const under = table.columns.map(([start, end]) => {
    const shared = columns.map(([from, to]) => Math.min(end, to) - Math.max(start, from));
    return Math.max(...shared) > 0 ? shared.indexOf(Math.max(...shared)) : -1;
  });
  if (under.some((c, i) => c < 0 || c <= under[i - 1])) return;
  const aligned = under.filter((c, i) => areAligned(columns[c], table.columns[i]));
  if (aligned.length < Math.max(2, 0.6 * under.length)) return;
  const empty = () => ({ text: "", standsOut: false });
  return table.rows.map((row) => columns.map((_, c) => row[under.indexOf(c)] ?? empty()));
}

/** A line as a row of an earlier table, if each part is aligned with a column. One line shows none itself. */
function asRowOf({ columns }: Table, line: Line): Table | undefined {
  const parts = phrasesOf(line, 0.2);
  const edges = parts.map((part): Span => [part[0].x, right(part.at(-1)!)]);
  const isAligned = (edge: Span) => columns.some((column) => areAligned(column, edge));
  if (parts.length > 1 && edges.every(isAligned))
    return { rows: [parts.map(cellOf)], columns: edges };
}

/** Gives a function that writes each line of one document, in reading order. */
export function lineWriter(): (line: Line, page: number) => string {
  let last: { table: Table; headings: string[]; page: number } | undefined;
  let between = 0;

  function carriedOn(table: Table, own: Headed, page: number): Headed | undefined {
    if (!last || last.headings.length === 0 || page > last.page + 1) return;
    if (between > (page > last.page ? MAX_LINES_BETWEEN : 1)) return;
    const body = inColumnsOf(last.table, table);
    if (!body || body[0].every(({ text }, c) => text === last!.headings[c])) return;
    // A row may have a word such as "n/a" where the others have a number, but seldom several.
    const [first, ...rest] = body;
    const wordsOverNumbers = first.filter(
      ({ text }, c) =>
        /\p{L}{3}/u.test(text) && !isNumeric(text) && isNumeric(rest[0]?.[c].text ?? ""),
    );
    const isNew = page === last.page || wordsOverNumbers.length > 1 || isSetApart(table.rows);
    if (own.headings.length > 0 && rest.length > 0 && isNew) return;
    return { top: [], headings: last.headings, body };
  }

  function write(table: Table, page: number): string {
    const own = findHeadings(table.rows);
    const carried = carriedOn(table, own, page);
    last = carried ? { ...last!, page } : { table, headings: own.headings, page };
    between = 0;
    return `\n\n${tableText(carried ?? own, ROW_BREAK)}\n\n`;
  }

  return (line, page) => {
    const tables = line.flatMap(({ table }) => table ?? []);
    if (tables.length > 0) return lineText(line) + tables.map((one) => write(one, page)).join("");
    const row = last && (page > last.page || between === 0) && asRowOf(last.table, line);
    if (row && carriedOn(row, findHeadings([]), page)) return write(row, page);
    between++;
    return lineText(line);
  };
}
