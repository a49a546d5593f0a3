export type Rows = (string | number)[][];

/** A Markdown table that also reads well in a terminal. The first row is its heading. */
export function markdownTable(rows: Rows): string {
  const isNumeric = (column: number) =>
    rows.slice(1).every((row) => typeof row[column] === "number");
  const cells = rows.map((row) =>
    row.map((cell) =>
      typeof cell === "number"
        ? cell.toLocaleString("en")
        : cell.replace(/\s+/g, " ").replaceAll("|", "\\|"),
    ),
  );
  const widths = cells[0].map((_, i) => Math.max(3, ...cells.map((row) => row[i].length)));
  const line = (row: string[]) =>
    `| ${row.map((cell, i) => cell[isNumeric(i) ? "padStart" : "padEnd"](widths[i])).join(" | ")} |`;
  const rule = widths.map((width, i) => "-".repeat(width - 1) + (isNumeric(i) ? ":" : "-"));
  return [cells[0], rule, ...cells.slice(1)].map(line).join("\n");
}
