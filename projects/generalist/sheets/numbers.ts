// Numbers as people type them: $1,234.50, 1.234,50 €, (12.00), 15%, 3 kg.
import type { Conventions } from "./table.ts";

export type DecimalMark = NonNullable<Conventions["decimal"]>;

export interface Amount {
  /** The value under each decimal mark that the text allows. "1,234" allows both. */
  point?: number;
  comma?: number;
  /** A currency, "%", a unit of measure, or "". */
  unit: string;
}

const CURRENCY =
  "[A-Z]{0,2}\\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|BRL|kr\\.?|zł";
const MEASURE = "%|[kcm]?m|[km]?g|m?l|lbs?|oz|mi|ft|h|min|kWh|°[CF]";
const AMOUNT = new RegExp(
  `^(?<lead>[-+]?) ?(?<before>${CURRENCY})? ?(?<sign>[-+]?)(?<digits>[.,]?\\d[\\d.,'’ ]*?)` +
    `(?<power>[eE][-+]?\\d{1,3})? ?(?<after>${CURRENCY}|${MEASURE})?(?<trail>-?)$`,
  "u",
);
const DIGITS = {
  point: /^(\d*|[1-9]\d{0,2}([,'’ ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$/,
  comma: /^(\d*|[1-9]\d{0,2}([.'’ ]\d{3})+)(,\d+)?$/,
};
const SIGNS: Record<string, string> = {
  USD: "$",
  US$: "$",
  EUR: "€",
  GBP: "£",
  JPY: "¥",
  INR: "₹",
};

/** One name for a currency that has several. */
export const usualSign = (unit: string): string =>
  Object.hasOwn(SIGNS, unit) ? SIGNS[unit] : unit;

export function readAmount(written: string): Amount | undefined {
  if (written.length > 40) return undefined;
  const text = written.normalize("NFKC").replace(/[−–]/g, "-").replace(/^'/, "");
  // Accountants put a loss in brackets.
  const parts = AMOUNT.exec(text.replace(/^([^\d(-]*)\((.*)\)(\D*)$/, "-$1$2$3"))?.groups;
  if (!parts) return undefined;
  const { lead, before, sign, digits, power = "", after, trail } = parts;
  // 007 and a card's 16 digits are names: arithmetic would change them.
  if (/^0\d|^\d{16,}$/.test(digits) || (lead + sign + trail).length > 1) return undefined;
  // In £1.2m, the m is no unit.
  if (before && after && !/^[A-Z]{3}$/.test(after)) return undefined;
  const unit = after ?? before ?? "";
  const valueWith = (mark: DecimalMark): number | undefined => {
    if (!DIGITS[mark].test(digits)) return undefined;
    const plain = digits.replace(mark === "point" ? /[^\d.]/g : /[^\d,]/g, "").replace(",", ".");
    const size = Number(`${plain}e${Number(power.slice(1)) - (unit === "%" ? 2 : 0)}`);
    if (!Number.isFinite(size)) return undefined;
    return (lead + sign + trail === "-" ? -size : size) || 0;
  };
  const amount = {
    point: valueWith("point"),
    comma: valueWith("comma"),
    unit: usualSign(unit),
  };
  return amount.point === undefined && amount.comma === undefined ? undefined : amount;
}

/** The decimal marks that these amounts prove. Two means that they contradict each other. */
export function provenMarks(amounts: (Amount | undefined)[]): DecimalMark[] {
  const proves = (other: DecimalMark) => amounts.some((one) => one && one[other] === undefined);
  return [
    ...(proves("comma") ? ["point" as const] : []),
    ...(proves("point") ? ["comma" as const] : []),
  ];
}
