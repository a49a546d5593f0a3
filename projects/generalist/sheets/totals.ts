// Which rows only sum up other rows. A label is not enough to go by: Total is also an oil company,
// and Average a rating.
import { kindOf } from "./columns.ts";
import { readAmount } from "./numbers.ts";
import type { Cell } from "./table.ts";

const SUM = "((grand|sub|overall)[- ]?)?(totals?|totale|totaal|sum|summe|gesamt(summe)?)";
const NAMES_A_SUM = new RegExp(`^${SUM}\\b|\\b(sub)?total:?$`, "i");
const IS_ONLY_A_SUM = new RegExp(`^${SUM} ?:?$`, "i");
const NAMES_A_MEAN = /^(average|mean)\b/i;

const labelsOf = (row: Cell[]): Cell[] =>
  row.filter((cell) => cell !== null && kindOf(cell) !== "number");

/** The decimal mark is not known yet, so each cell gives two values: with a point, and a comma. */
function valuesOf(row: Cell[]): number[] {
  return row.flatMap((cell) => {
    if (typeof cell === "number") return [cell, cell];
    const amount = readAmount(cell ?? "");
    return [amount?.point ?? 0, amount?.comma ?? 0];
  });
}

interface Tally {
  rows: number;
  sums: number[];
}

function add(tally: Tally, values: number[]): void {
  tally.rows++;
  values.forEach((value, at) => (tally.sums[at] = (tally.sums[at] ?? 0) + value));
}

/** Whether any of a row's values is the sum, or the mean, of those above it. */
function matches(values: number[], { rows, sums }: Tally, isMean: boolean): boolean {
  const isNear = (value: number, at: number) =>
    Math.abs(sums[at] / (isMean ? rows : 1) - value) < 0.011;
  return rows > 1 && values.some((value, at) => value !== 0 && isNear(value, at));
}

/** The positions of the totals, subtotals and averages among a table's rows. */
export function findTotals(rows: Cell[][]): Set<number> {
  const usualLabels = labelsOf(rows.find((row) => row.filter(Boolean).length > 1) ?? []).length;
  const totals = new Set<number>();
  const all: Tally = { rows: 0, sums: [] };
  let group: Tally = { rows: 0, sums: [] };

  function isTotal(row: Cell[], values: number[], index: number): boolean {
    const isLast = index === rows.length - 1;
    const labels = labelsOf(row);
    if (labels.length === 0) return isLast && usualLabels > 0 && matches(values, all, false);
    const label = String(labels.find((one) => NAMES_A_SUM.test(String(one))) ?? labels[0]);
    const isMean = NAMES_A_MEAN.test(label);
    if (!isMean && !NAMES_A_SUM.test(label)) return false;
    if (label === labels[0] && labels.length < usualLabels) return true;
    if (isMean)
      return (
        labels.length === 1 && (totals.has(index - 1) || (isLast && matches(values, all, true)))
      );
    if (isLast && labels.length === 1 && IS_ONLY_A_SUM.test(label)) return true;
    return labels.length <= 2 && (matches(values, group, false) || matches(values, all, false));
  }

  const mayBeTotal = (cell: Cell) =>
    typeof cell === "string" && (NAMES_A_SUM.test(cell) || NAMES_A_MEAN.test(cell));
  for (const [index, row] of rows.entries()) {
    const values = valuesOf(row);
    if ((index === rows.length - 1 || row.some(mayBeTotal)) && isTotal(row, values, index)) {
      totals.add(index);
      group = { rows: 0, sums: [] };
    } else for (const tally of [all, group]) add(tally, values);
  }
  return totals;
}
