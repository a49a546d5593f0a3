// A table as text. Each row carries its headings, so that it still has them in a passage of its own.

/** A merged cell is the same object in every place that it covers. */
export interface Cell {
  text: string;
  /** Marked as a heading, or set in bold. */
  standsOut: boolean;
}

export type Row = Cell[];

/** A longer cell is prose, and not a heading or a label that several rows share. */
const MAX_LABEL_LENGTH = 120;

/** An amount, a date or a time, perhaps with a short unit. */
export const isNumeric = (text: string): boolean =>
  /^(\p{Lu}{3} )?[^\p{L}\d]{0,3}\d[^\p{L}]*(\p{L}{1,3}|e[-+]?\d+)?$/u.test(text);

const isValue = (text: string): boolean => isNumeric(text) || /^\[[x ]\]$/.test(text);
const filled = (row: Row): Row => [...new Set(row)].filter(({ text }) => text);
const columnOf = (rows: Row[], i: number): Row =>
  rows.flatMap((row) => (row[i]?.text ? row[i] : []));

const most = (cells: Row, test: (cell: Cell) => boolean): boolean =>
  cells.filter(test).length > 0.6 * cells.length;

/** Whether the way that the first row is set shows it to be headings. */
export function isSetApart([first, ...body]: Row[]): boolean {
  const rest = body.flatMap((row) => filled(row.slice(1)));
  return filled(first).every((cell) => cell.standsOut) && !most(rest, (cell) => cell.standsOut);
}

/** Words or years above a column of numbers, or above a column that repeats a few other values. */
function readsAsHeadings([first, ...body]: Row[]): boolean {
  // Two plain columns are as likely to be names with their values.
  if (first.length < 3 || first.slice(1).some(({ text }) => !text)) return false;
  const isYear = (text: string) => /^(19|20)\d\d$/.test(text);
  if (first.some(({ text }) => (isValue(text) && !isYear(text)) || text.endsWith(":")))
    return false;
  const columns = first.map((_, i) => columnOf(body, i).map(({ text }) => text));
  if (columns.some((texts, i) => texts.includes(first[i].text))) return false;
  if (columns.some((texts, i) => isYear(first[i].text) && texts.every(isYear))) return false;
  return columns.some(
    (texts) =>
      texts.filter(isValue).length > 0.8 * texts.length || texts.length > 3 * new Set(texts).size,
  );
}

export interface Headed {
  /** The rows that stand above the body: titles, and those that hold the headings. */
  top: Row[];
  /** One for each column, or none. A wrong heading does more harm than a missing one. */
  headings: string[];
  body: Row[];
}

export function findHeadings(rows: Row[]): Headed {
  const none = { top: [], headings: [], body: rows };
  const start = rows.findIndex((row) => filled(row).length > 1);
  if (start < 0 || start > 2) return none;
  // A heading that spans several columns has theirs below it.
  const spans = (row: Row) => row.some((cell, i) => cell.text && cell === row[i + 1]);
  const below = rows[start + 1] ?? [];
  const hasTwo =
    spans(rows[start]) &&
    filled(below).length > 1 &&
    filled(below).every((cell) => cell.standsOut || !isValue(cell.text));
  const end = start + (hasTwo ? 2 : 1);
  const first = rows[end - 1].map((_, i) => {
    const cells = filled(columnOf(rows.slice(start, end), i));
    const text = cells.map((cell) => cell.text).join(" ");
    return { text, standsOut: cells.every((cell) => cell.standsOut) };
  });
  const body = rows.slice(end);
  const isHeaded = isSetApart([first, ...body]) || readsAsHeadings([first, ...body]);
  if (!isHeaded || first.some(({ text }) => text.length > MAX_LABEL_LENGTH)) return none;
  return { top: rows.slice(0, end), headings: first.map(({ text }) => text), body };
}

/** A cell that is merged downwards stands in all its rows, and one merged across in its first column. */
const textsOf = (row: Row, above?: Row): string[] =>
  row.map((cell, i) => {
    const isLongRepeat = cell === above?.[i] && cell.text.length > MAX_LABEL_LENGTH;
    return cell === row[i - 1] || isLongRepeat ? "" : cell.text;
  });

/** "Rent | | 900", or "" for a row with no text. */
export function plainRow(row: Row, above?: Row): string {
  const texts = textsOf(row, above);
  const own = row.findLastIndex((cell, i) => cell !== row[i - 1] && cell !== above?.[i]);
  const kept = texts.slice(0, Math.max(own, texts.findLastIndex(Boolean)) + 1);
  const line = kept.map((text, i) => (i > 0 ? `| ${text}`.trim() : text)).join(" ");
  return texts.some(Boolean) ? line.trim() : "";
}

function labelledLine(texts: string[], row: Row, headings: string[]): string {
  const isTitle = row.every((cell) => cell === row[0]);
  const parts = texts.map((text, i) => {
    const over = new Set(headings.filter((heading, at) => heading && row[at] === row[i]));
    const label = [...over].join(", ").replace(/:$/, "");
    return text && label && !isTitle ? `${label}: ${text}` : text;
  });
  return parts.filter(Boolean).join(" | ");
}

/** "Item: Rent | Paid out: 900" as a paragraph for each row, or with no headings "Rent | | 900". */
export function tableText({ top, headings, body }: Headed, lineBreak = "\n"): string {
  const plain = (rows: Row[]) =>
    rows
      .map((row, r) => plainRow(row, rows[r - 1]))
      .filter(Boolean)
      .join(lineBreak);
  if (headings.length === 0) return plain(body);
  const lines = body.map((row, r) => labelledLine(textsOf(row, body[r - 1]), row, headings));
  return [plain(top), ...lines].filter(Boolean).join("\n\n");
}
