import { WorkbookError } from "../../lib/kit/errors.ts";

const DAY_IN_SECONDS = 86_400;

export function wholeNumber(flag: string, value: string | number, max = DAY_IN_SECONDS): number {
  const number = Number(value);
  if (Number.isInteger(number) && number >= 1 && number <= max) return number;
  throw new WorkbookError(`${flag} is "${value}".`, `Give a whole number from 1 to ${max}.`);
}
