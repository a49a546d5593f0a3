// Text that stands for a number: 7:30, 1.2M, 14 days, 3rd, 157 (48). It is shown as it was written,
// and a query that adds or sorts it gets the number.
import { provenMarks, readAmount, type Amount, type DecimalMark } from "./numbers.ts";
import { FOOTNOTE_MARKS, type Quantities } from "./table.ts";

interface Quantity {
  amount: Amount;
  /** What follows the number. A column can be added up only if its cells agree on this. */
  suffix: string;
  /** A word in brackets may be a unit too. */
  remark: string;
}

const CLOCK = /^([-+]?)(\d+):([0-5]\d(?:\.\d+)?)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])\.?m\.?)?$/i;
const POWERS = new Map(
  Object.entries({ k: 3, thousand: 3, m: 6, mn: 6, million: 6, b: 9, bn: 9, billion: 9 }),
);

export function readQuantity(written: string): Quantity | undefined {
  if (written.length > 60) return undefined;
  const [, text, inBrackets = ""] = /^(.*?)(?:\s*\(([^()]*)\))?$/s.exec(
    written.replace(FOOTNOTE_MARKS, "").trim(),
  )!;
  const remark = /\d/.test(inBrackets) ? "" : inBrackets;
  const [clock, sign, first, second, third, half] = CLOCK.exec(text) ?? [];
  if (clock) {
    const whole = half ? (Number(first) % 12) + (/p/i.test(half) ? 12 : 0) : Number(first);
    const value =
      (whole + Number(second) / 60 + Number(third ?? 0) / 3600) * (sign === "-" ? -1 : 1);
    const suffix = third ? "::" : ":";
    return { amount: { point: value, comma: value, unit: "" }, suffix, remark };
  }
  const [, number = "", suffix = ""] = /^(.*\d)\s*(\D*)$/s.exec(text) ?? [];
  const amount = readAmount(number);
  if (!amount) return undefined;
  if (/^(st|nd|rd|th)$/.test(suffix)) return { amount, suffix: "th", remark: "" };
  return { amount, suffix: suffix.replace(/(?<=\p{Ll}{2})s$/u, ""), remark };
}

export const powerOf = ({ suffix }: Quantity): number => POWERS.get(suffix.toLowerCase()) ?? 0;

const kinds = (values: string[]): number => new Set(values).size;

/** The numbers of a column of text, or undefined if its cells cannot all be read in one way. */
export function quantitiesOf(
  name: string,
  cells: (string | null)[],
  usual: DecimalMark,
): Quantities | undefined {
  const read: (Quantity | undefined)[] = [];
  const words: string[] = [];
  for (const cell of cells) {
    const hasDigit = cell !== null && /\d/.test(cell);
    read.push(hasDigit ? readQuantity(cell) : undefined);
    if (hasDigit && !read.at(-1)) return undefined;
    if (cell !== null && !hasDigit) words.push(cell);
  }
  const found = read.filter((one) => one !== undefined);
  if (found.length <= words.length) return undefined;

  // Alone, 2B may be a room and 5 m a length. Beside 850K they are sizes.
  const isScaled =
    found.every((one) => !one.suffix || powerOf(one)) &&
    found.some(({ suffix, amount }) => /^(M|[kK]|\w{2,})$/.test(suffix) || (suffix && amount.unit));
  const proven = provenMarks(found.map(({ amount }) => amount));
  const agree =
    (isScaled || kinds(found.map(({ suffix }) => suffix)) === 1) &&
    kinds(found.map(({ amount }) => amount.unit).filter(Boolean)) <= 1 &&
    kinds(found.map(({ remark }) => remark).filter(Boolean)) <= 1 &&
    proven.length <= 1;
  if (!agree) return undefined;

  const values = read.map((one) => {
    if (!one) return null;
    const value = one.amount[proven[0] ?? usual]!;
    return isScaled ? Number((value * 10 ** powerOf(one)).toPrecision(15)) : value;
  });
  const example = read.findIndex((one, row) => one && cells[row] !== String(values[row]));
  const unit = { "::": " hours", ":": ", in the unit of its first part" }[found[0].suffix] ?? "";
  const value = Number(values[example]?.toPrecision(13));
  const assumed = [
    example >= 0 && `"${cells[example]}" in ${name} counts as ${value}${unit}.`,
    words.length > 0 && `Words in ${name}, such as "${words[0]}", are skipped (${words.length}).`,
  ].filter((note) => note !== false);
  return { values, skipsWords: words.length > 0, assumed };
}
