// To a parser, 2026-03-15 is two subtractions. A date is counted in days, or it is refused.
import { WorkbookError } from "../system/errors.ts";

const DAY_MS = 86_400_000;
const UNDERSTOOD = /^(\d{4}-\d\d-\d\d) ?([-+]) ?(?:(\d{4}-\d\d-\d\d)|(\d{1,5}) ?days?)$/;

const YEAR = "[12]\\d{3}";
const MONTH = "(?:0?[1-9]|1[0-2])";
const DAY = "(?:0?[1-9]|[12]\\d|3[01])";
const dayAndMonth = (mark: string): string => `(?:${DAY}${mark}${MONTH}|${MONTH}${mark}${DAY})`;
const SHORT = `${dayAndMonth("-")}-\\d\\d`;
const COMPACT = "(?:19|20)\\d\\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\\d|3[01])";
const FORMS = [
  `${YEAR}([-/.])${MONTH}\\1${DAY}`,
  `${dayAndMonth("[-.]")}[-.]${YEAR}`,
  `${dayAndMonth("/")}/(?:${YEAR}|\\d\\d)`,
  // One of these alone is more often arithmetic: 20-5-10.
  `${SHORT} - ${SHORT}`,
  `${COMPACT} ?- ?${COMPACT}`,
  // Nobody writes a zero before a number, except in a date: 2026 - 03, 01/10.
  "\\d+ ?[-/] ?0[1-9]",
  "0[1-9] ?[-/] ?\\d+",
].map((form) => new RegExp(`(?<![\\d.,])(?:${form})(?![\\d]|[.,]\\d)`));

function dayNumber(date: string): number {
  const time = Date.parse(date);
  if (!Number.isNaN(time) && new Date(time).toISOString().startsWith(date)) return time / DAY_MS;
  throw new WorkbookError(`There is no date ${date}.`, "Write it as year-month-day.");
}

/** The days between two dates, or the date some days on. It throws for any other use of a date. */
export function evaluateDates(text: string): string | undefined {
  const [, start, sign, end, days] = UNDERSTOOD.exec(text) ?? [];
  if (end && sign === "-") {
    const count = dayNumber(start) - dayNumber(end);
    return `${count} ${Math.abs(count) === 1 ? "day" : "days"}`;
  }
  if (days) {
    const day = dayNumber(start) + Number(sign + days);
    return new Date(day * DAY_MS).toISOString().split("T")[0];
  }
  const date = FORMS.map((form) => form.exec(text)?.[0]).find(Boolean);
  if (!date) return undefined;
  throw new WorkbookError(
    `${date} looks like a date.`,
    'Write "2026-03-15 - 2026-01-31" or "2026-03-15 + 30 days". For numbers, put spaces around each sign and no zero in front.',
  );
}
