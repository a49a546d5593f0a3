// Which rows only sum up other rows. Their numbers decide. A label is only a hint: Total is also an
// oil company, Average a rating, and a subtotal may be called "North" or "合計".
import { kindOf } from "./columns.ts";
import { readAmount } from "./numbers.ts";
import { readQuantity } from "./quantities.ts";
import type { Cell } from "./table.ts";

const SUM = "((grand|sub|overall)[- ]?)?(totals?|totale|totaal|sum|summe|gesamt(summe)?)";
const NAMES_A_SUM = new RegExp(`^${SUM}\\b|\\b(sub)?total:?$`, "i");
const ENDS_IN_A_SUM = new RegExp(`(^| )${SUM} ?:?$`, "i");
const IS_ONLY_A_SUM = new RegExp(`^${SUM} ?:?$`, "i");
const NAMES_A_MEAN = /^(average|mean)\b/i;
/** A total may cover several groups. It is looked for over this many, and over the whole table. */
const MAX_GROUPS = 12;
/** A coincidence that is rarer than one in this many is not taken for one. */
const CONVINCING = 200;

export interface Totals {
  totals: Set<number>;
  /** Rows that are kept as data, though their label or their numbers suggest a total. */
  doubtful: Set<number>;
}

interface Row {
  at: number;
  labels: string[];
  /** The decimal mark is not known yet, so each cell gives two: with a point, and a comma. */
  values: number[];
}

/** The sums of the data rows before some place. Two of them give the sums of the rows between. */
interface Tally {
  rows: number;
  sums: number[];
  addends: number[];
}

function readRow(cells: Cell[], at: number): Row {
  const row: Row = { at, labels: [], values: [] };
  for (const cell of cells) {
    const amount =
      typeof cell === "string"
        ? (readAmount(cell) ?? readQuantity(cell)?.amount)
        : { point: cell, comma: cell };
    row.values.push(amount?.point ?? amount?.comma ?? 0, amount?.comma ?? amount?.point ?? 0);
    if (!amount && kindOf(cell) !== "number") row.labels.push(String(cell));
  }
  return row;
}

/** The values of a row, one for each column, that are the sum or the mean of the rows in a span. */
function matches({ values }: Row, from: Tally, to: Tally, slack = 0, divisor = 1): number[] {
  const found = new Map<number, number>();
  const needed = Math.min(2, to.rows - from.rows);
  values.forEach((value, at) => {
    const sum = ((to.sums[at] ?? 0) - (from.sums[at] ?? 0)) / divisor;
    const addends = (to.addends[at] ?? 0) - (from.addends[at] ?? 0);
    const isNear = Math.abs(sum - value) <= Math.max(1e-6, Math.abs(value) * slack);
    if (value !== 0 && isNear && addends >= needed) found.set(at >> 1, value);
  });
  return [...found.values()];
}

/** Against a match by chance: 30 is one of about 3 round numbers, and 41.27 one of 4,127. */
const oddsOf = (value: number): number =>
  Number(
    Math.abs(value)
      .toExponential(9)
      .replace(/\.|0*e.*/g, ""),
  );

function scan(rows: Row[], usualLabels: number, isUpwards: boolean): Totals {
  const { totals, doubtful }: Totals = { totals: new Set(), doubtful: new Set() };
  const first: Tally = { rows: 0, sums: [], addends: [] };
  const now = structuredClone(first);
  const starts = [first];
  /** Rows that only add up. Several in a row, each over its own group, are no coincidence. */
  const chain = new Set<number>();
  let afterChain = first;

  function isTotal(row: Row, isLast: boolean): boolean {
    const { labels, values } = row;
    const named = (pattern: RegExp) => labels.some((label) => pattern.test(label));
    const lacksLabels = labels.length < usualLabels;
    const filled = values.filter(Boolean).length / 2;
    if (named(NAMES_A_MEAN) && labels.length === 1 && !isUpwards) {
      const isMean = now.rows > 1 && matches(row, first, now, 0.005, now.rows).length > 0;
      if (totals.has(row.at - 1) || (isMean && (isLast || lacksLabels))) return true;
    }
    if (filled === 0) return labels.length === 1 && named(IS_ONLY_A_SUM);
    return [first, ...starts.slice(-MAX_GROUPS)].some((from) => {
      const size = now.rows - from.rows;
      if (size === 0) return false;
      // A typed total is often a little out, through rounding or a row that was added later.
      if (named(ENDS_IN_A_SUM) && (lacksLabels || (labels.length === 1 && size > 1)))
        return matches(row, from, now, size > 1 ? 0.05 : 0).length > 0;
      const found = size > 1 || !isUpwards ? matches(row, from, now) : [];
      if (found.length === 0) return false;
      if (size === 1) return totals.size > 0 && (named(ENDS_IN_A_SUM) || labels.length === 0);
      if (named(NAMES_A_SUM) || (lacksLabels && (isLast || labels.length === 0))) return true;
      if (found.length * 2 < filled) return false;
      const odds = [...new Set(found)].reduce((all, value) => all * oddsOf(value), 1);
      return odds * (lacksLabels ? 100 : 1) * (isLast ? size - 1 : 1) >= CONVINCING;
    });
  }

  for (const [index, row] of rows.entries()) {
    const isLast = index === rows.length - 1;
    if (isTotal(row, isLast)) {
      totals.add(row.at);
      starts.push(structuredClone(now));
      continue;
    }
    const isLink =
      now.rows - afterChain.rows > 1 &&
      matches(row, afterChain, now).length * 4 >= Math.max(1, row.values.filter(Boolean).length);
    if (row.labels.some((label) => ENDS_IN_A_SUM.test(label))) doubtful.add(row.at);
    now.rows++;
    row.values.forEach((value, at) => {
      now.sums[at] = (now.sums[at] ?? 0) + value;
      now.addends[at] = (now.addends[at] ?? 0) + Number(value !== 0);
    });
    if (isLink) {
      chain.add(row.at);
      afterChain = structuredClone(now);
    }
    if (!row.values.some(Boolean)) starts.push(structuredClone(now));
  }
  const endsInLink = rows.slice(-2).some(({ at }) => chain.has(at));
  const isDigit = (value: number) => Number.isInteger(value) && Math.abs(value) < 10;
  const isTelling = rows.some(({ at, values }) => chain.has(at) && !values.every(isDigit));
  if (chain.size > 1 && endsInLink && isTelling) {
    // Without its subtotals, a grand total adds up too.
    const rest = rows.filter(({ at }) => !chain.has(at));
    const again = scan(rest, usualLabels, isUpwards);
    return { totals: new Set([...chain, ...again.totals, ...again.doubtful]), doubtful: new Set() };
  }
  for (const { at } of rows.slice(-1)) if (chain.has(at)) doubtful.add(at);
  return { totals, doubtful };
}

/** The positions of the totals, subtotals and averages among a table's rows. */
export function findTotals(cells: Cell[][]): Totals {
  const rows = cells.map(readRow);
  const counts = rows
    .filter(({ values }) => values.some(Boolean))
    .map(({ labels }) => labels.length);
  const usualLabels = counts.sort((a, b) => a - b)[counts.length >> 1] ?? 0;
  const below = scan(rows, usualLabels, false);
  // A pivot table, or a census, puts each total above its rows.
  const rest = rows.filter(({ at }) => !below.totals.has(at)).reverse();
  const above = scan(rest, usualLabels, true);
  const totals = new Set([...below.totals, ...above.totals]);
  return { totals, doubtful: new Set([...below.doubtful].filter((at) => !totals.has(at))) };
}
