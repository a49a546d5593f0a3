// What an Excel number format says about a value: 0.3125 may be a share, a price or 7:30 hours.
import { format, getFormatInfo, isValidFormat, tokenize, TOKEN_DURATION } from "numfmt";
import { excelDate } from "./dates.ts";
import { usualSign } from "./numbers.ts";

export interface NumberFormat {
  shows: "number" | "date" | "time" | "duration";
  /** A currency, "%" or a word such as "kg". */
  unit?: string;
}

/** A workbook names these by number alone, and each country's Excel has its own code for them. */
const BUILT_IN: [ids: RegExp, format: NumberFormat][] = [
  [/^[5-8]$/, { shows: "number", unit: "$" }],
  [/^(9|10)$/, { shows: "number", unit: "%" }],
  [/^(1[4-7]|22|2[7-9]|3[01456]|5[0-8])$/, { shows: "date" }],
  [/^(1[89]|2[01]|3[23]|4[57])$/, { shows: "time" }],
  [/^46$/, { shows: "duration" }],
];
const LAST_DAY = 2_958_465;
/** A time of day that hides its date has tens of thousands of days. A sum of hours has few. */
const LONGEST_DURATION = 1000;

export function readFormat(id: string, code?: string): NumberFormat {
  if (!code) return BUILT_IN.find(([ids]) => ids.test(id))?.[1] ?? { shows: "number" };
  if (!isValidFormat(code)) return { shows: "number" };
  const { type, scale, isPercent } = getFormatInfo(code);
  if (tokenize(code).some((token) => token.type === TOKEN_DURATION)) return { shows: "duration" };
  if (type === "date" || type === "datetime") return { shows: "date" };
  if (type === "time") return { shows: "time" };
  if (isPercent) return { shows: "number", unit: "%" };
  if (type === "scientific") return { shows: "number" };
  const around = format(code, 1).replace(/[\d\s.,()+-]/g, "");
  // The K of "$"0,"K" only shortens what is shown, and the % of 0"%" does not make a fraction.
  const unit = scale === 1 ? around.replace("%", "per cent") : around.replace(/\p{L}+$/u, "");
  return { shows: "number", unit: usualSign(unit) || undefined };
}

/** Dates and times become text, as they are in a CSV file. */
export function applyFormat(
  value: number,
  { shows }: NumberFormat,
  startsIn1904: boolean,
): string | number {
  if (shows === "number" || Math.abs(value) > LAST_DAY) return value;
  if (shows === "duration" || (shows === "time" && value < LONGEST_DURATION)) {
    const clock = format("[hh]:mm:ss.000", Math.abs(value)).replace(/\.?0{1,3}$/, "");
    return value < 0 ? `-${clock}` : clock;
  }
  return value < 0 ? value : excelDate(value, startsIn1904);
}
