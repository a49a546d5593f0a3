// Finds how a CSV file is written: its separator, and the line of its header.
import { CsvError, parse, type Options } from "csv-parse/sync";

export interface Dialect {
  separator: string;
  /** Counted from 0. The lines above it are titles. */
  headerLine: number;
  /** The usual number of values in a line. */
  width: number;
  /** The share of the first lines that have that many. */
  share: number;
}

/** A comma comes last: where another splits as evenly, the commas are decimal ones. */
const USUAL = ["\t", ";", "|", ","];
/** These also occur in prose, so only a known header speaks for them. */
const RARE = [":", "~", "^", "\x1f", " "];
const DECLARED = /^"?sep=(.)"?[^\S\n]*(?=\n|$)/i;
const TITLE_LINES = 100;

/** The text with Excel's `sep=` line left blank, so that line numbers stay true. */
export const withoutDeclaration = (text: string): string => text.replace(DECLARED, "");

/**
 * The best evidence is a `sep=` line, then a line with several headings that `isHeading` knows,
 * and then the separator that gives the most lines the same number of values.
 */
export function findDialect(text: string, isHeading?: (cell: string) => boolean): Dialect {
  const declared = DECLARED.exec(text)?.[1];
  const body = withoutDeclaration(text);
  const usual = declared ? [declared] : USUAL;
  const lines = isHeading ? body.split("\n", TITLE_LINES) : [];
  const known =
    isHeading && knownHeader(lines, declared ? usual : [",", ...USUAL, ...RARE], isHeading);
  if (known) return { ...evenness(body, known.separator), ...known };

  const tries = usual.map((separator) => evenness(body, separator));
  const best = Math.max(...tries.map(({ share }) => share));
  const even = best > 0 ? tries.find(({ share }) => share >= 0.7 * best)! : tries.at(-1)!;
  const rows = lines.map((line) => splitLine(line, even.separator));
  const isFull = (cells: string[]) => cells.length >= Math.min(even.width, 3);
  const headerLine = rows.findIndex((cells) => isFull(cells) || cells.some(isHeading!));
  return { ...even, headerLine: Math.max(headerLine, 0) };
}

function evenness(text: string, separator: string): Omit<Dialect, "headerLine"> {
  const rows = parse(text.slice(0, 200_000), {
    delimiter: separator,
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    skip_records_with_error: true,
    to: 200,
  }).filter((cells) => cells.some(Boolean));
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [width, count] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [1, 0];
  // One line that splits alone is chance.
  return { separator, width, share: count > 1 || rows.length < 3 ? count / rows.length || 0 : 0 };
}

/** The first line, under any separator, with the most known headings. One alone is chance. */
function knownHeader(
  lines: string[],
  separators: string[],
  isHeading: (cell: string) => boolean,
): Pick<Dialect, "separator" | "headerLine"> | undefined {
  let best: Pick<Dialect, "separator" | "headerLine"> | undefined;
  let most = 1;
  for (const [headerLine, line] of lines.entries()) {
    for (const separator of new Set(separators.filter((one) => line.includes(one)))) {
      const cells = splitLine(line, separator);
      const known = new Set(cells.filter(isHeading)).size;
      // A sentence can hold words such as "course", "name" and "level" too.
      const isProse = " :".includes(separator) && (known < 3 || 2 * known < cells.length);
      if (known <= most || isProse) continue;
      most = known;
      best = { separator, headerLine };
    }
  }
  return best;
}

/** The values of one line that are not empty. */
function splitLine(whole: string, delimiter: string): string[] {
  const line = whole.slice(0, 20_000);
  // A quoted heading may run on to the next line, hence the try with its quote closed.
  const tries: [string, Options][] = [
    [line, { trim: true }],
    [line, { relax_quotes: true }],
    [`${line}"`, { trim: true }],
  ];
  for (const [text, options] of tries) {
    try {
      const [cells = []] = parse(text, { ...options, delimiter, relax_column_count: true });
      return cells.map((cell) => cell.trim()).filter(Boolean);
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
    }
  }
  return [];
}
