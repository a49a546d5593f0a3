/** The two faces of one kind of figure. */
export interface View<Data> {
  html(data: Data): string;
  text(data: Data): string;
}

/** Indents every line but the first, to hang under a label. */
export const hang = (text: string, width: number): string =>
  text.replaceAll("\n", `\n${" ".repeat(width)}`);

/** Lines up rows of cells in columns. */
export function alignColumns(rows: string[][], flushRight: (column: number) => boolean): string {
  const flat = rows.map((row) => row.map((cell) => cell.replace(/\s*\n\s*/g, " ")));
  const widths = flat[0]?.map((_, column) => Math.max(...flat.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    flushRight(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return flat.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
