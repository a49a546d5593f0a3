// Dates as people type them, turned into 2024-03-31, which sorts and which SQLite understands.
import { FOOTNOTE_MARKS, type Conventions } from "./table.ts";

export type DateOrder = NonNullable<Conventions["dates"]>;

/** The date under each order that the text allows. 01/02/2024 allows both, and they differ. */
export type Day = Partial<Record<DateOrder, string>>;

export const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
const TIME =
  /(?:T|,? (?:at )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(?:Z|UTC|GMT|[-+]\d\d:?\d\d)?$/i;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;

const two = (value: number | string): string => String(value).padStart(2, "0");

function iso(year: string, month: number | string, day: string): string | undefined {
  // Excel's rule for a year of two digits.
  const full = year.length === 2 ? (Number(year) < 30 ? "20" : "19") + year : year;
  const text = `${full}-${two(month)}-${two(day)}`;
  const date = new Date(`${text}T00:00:00Z`);
  return date.getUTCDate() === Number(day) && /^\d{4}-\d\d-\d\d$/.test(text) ? text : undefined;
}

export function readDay(cell: string): Day | undefined {
  if (cell.length > 50 || cell.length < 6) return undefined;
  const written = cell.replace(FOOTNOTE_MARKS, "");
  const [clock = "", hours, minutes, seconds = "00", half] = TIME.exec(written) ?? [];
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : hours;
  const time = clock ? ` ${two(hour)}:${minutes}:${seconds}`.replace(" 00:00:00", "") : "";
  const { dmy, mdy } = readDate(
    written.slice(0, written.length - clock.length).replace(WEEKDAY, ""),
  );
  return dmy || mdy ? { dmy: dmy && dmy + time, mdy: mdy && mdy + time } : undefined;
}

function readDate(text: string): Day {
  const parts = text.replace(/(?<=\d)(st|nd|rd|th)( of)?\b/i, "").split(/[-/.,] ?| /);
  if (parts.length !== 3) return {};
  const [a, b, c] = parts;
  const either = (date?: string): Day => ({ dmy: date, mdy: date });
  const named = (word: string): number =>
    word.length < 3 ? 0 : MONTHS.findIndex((month) => month.startsWith(word.toLowerCase())) + 1;
  if (/^\d{4}$/.test(a)) return either(iso(a, named(b) || b, c));
  if (named(a)) return either(iso(c, named(a), b));
  if (named(b)) return either(iso(c, named(b), a));
  if (/\d \d/.test(text)) return {};
  // Nobody writes the month first with dots.
  return { dmy: iso(c, b, a), mdy: text.includes(".") ? undefined : iso(c, a, b) };
}

/** The orders that these dates prove. Two means that they contradict each other. */
export function provenOrders(days: (Day | undefined)[]): DateOrder[] {
  const proves = (other: DateOrder) => days.some((day) => day && !day[other]);
  return [...(proves("mdy") ? ["dmy" as const] : []), ...(proves("dmy") ? ["mdy" as const] : [])];
}

/** Excel counts days from 1900, or on old Macs from 1904. Less than one day is a time. */
export function excelDate(days: number, startsIn1904 = false): string {
  // Excel believes in 29 February 1900, so its days before that are one out.
  const sinceUnix = startsIn1904 ? days - 24_107 : days - (days < 60 ? 25_568 : 25_569);
  const [date, time] = new Date(Math.round(sinceUnix * 86_400) * 1000).toISOString().split(/[T.]/);
  if (days < 1) return time;
  return time === "00:00:00" ? date : `${date} ${time}`;
}
