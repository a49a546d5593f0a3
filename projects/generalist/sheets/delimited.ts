// Text with separators, as a grid. Nothing is known of its columns, so the separator is the one
// that gives the most lines the same number of values.
import { CsvError, parse, type Options } from "csv-parse/sync";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { MAX_CELLS, tidyText, type Cell, type Grid } from "./table.ts";

/** A comma comes last: where another splits as evenly, the commas are decimal ones. */
const SEPARATORS = ["\t", ";", "|", ","];
const DECLARED = /^"?sep=(.)"?[^\S\n]*\n/i;
const LENIENT: Options = { relax_column_count: true, relax_quotes: true, ltrim: true };

/** The separator, and the share of the first lines that it splits alike. */
export function findSeparator(text: string): { separator: string; width: number; share: number } {
  const declared = DECLARED.exec(text)?.[1];
  const sample = text.slice(0, 200_000).replace(DECLARED, "");
  const tries = (declared ? [declared] : SEPARATORS).map((separator) => {
    const options = { ...LENIENT, delimiter: separator, to: 200, skip_records_with_error: true };
    const rows = parse(sample, { ...options, ltrim: false }).filter((cells) => cells.some(Boolean));
    const counts = new Map<number, number>();
    for (const { length } of rows)
      if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
    const [width, count] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [1, 0];
    // One line that splits alone is chance.
    return { separator, width, share: count > 1 || rows.length < 3 ? count / rows.length || 0 : 0 };
  });
  const best = Math.max(...tries.map(({ share }) => share));
  return best > 0 ? tries.find(({ share }) => share >= 0.7 * best)! : tries.at(-1)!;
}

export function readDelimited(text: string, name: string): Grid {
  const { separator } = findSeparator(text);
  const rows: Cell[][] = [];
  let cells = 0;
  let lastLine = 0;
  const badQuote = () =>
    new WorkbookError(
      `A quote on line ${lastLine + 1} of ${name} is not closed properly.`,
      'Close it. Inside a quoted value, write a quote twice: "a 12"" record".',
    );
  function keep(record: string[], { lines }: { lines: number }): null {
    // A lenient parser lets an open quote swallow every row up to the next quote.
    if (record.some((cell) => cell.startsWith('"') && cell.includes("\n"))) throw badQuote();
    if ((cells += record.length) > MAX_CELLS) {
      const problem = `${name} is over the limit of ${MAX_CELLS} cells.`;
      throw new WorkbookError(problem, "Save the part that you need.");
    }
    // ="007" is how exporters keep Excel from dropping the zeros.
    rows.push(record.map((cell) => tidyText(cell.replace(/^="(.*)"$/, "$1"))));
    lastLine = lines;
    return null;
  }
  const body = text.replace(DECLARED, "\n");
  const read = (options: Options): void => {
    [rows.length, cells, lastLine] = [0, 0, 0];
    parse(body, { ...options, delimiter: separator, on_record: keep });
  };
  for (const options of [{ relax_column_count: true, trim: true }, LENIENT]) {
    try {
      read(options);
      return { name: name.replace(/\.\w+$/, ""), rows, merged: [], separator, assumed: [] };
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
    }
  }
  throw badQuote();
}
