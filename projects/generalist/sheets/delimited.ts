// Text with separators, as a grid.
import { CsvError, parse, type Options } from "csv-parse/sync";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { findDialect, withoutDeclaration } from "../../../lib/kit/tables/dialect.ts";
import { MAX_CELLS, tidyText, type Cell, type Grid } from "./table.ts";

const LENIENT: Options = { relax_column_count: true, relax_quotes: true, ltrim: true };

export function readDelimited(text: string, name: string): Grid {
  const { separator } = findDialect(text);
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
  const body = withoutDeclaration(text);
  const read = (options: Options): void => {
    rows.length = 0;
    cells = 0;
    lastLine = 0;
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
