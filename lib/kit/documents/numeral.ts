// The ways in which a list can count.

const ROMAN = "m cm d cd c xc l xl x ix v iv i".split(" ");
const WORTH = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];

function roman(value: number): string {
  const largest = WORTH.findIndex((worth) => worth <= value);
  return largest < 0 ? "" : ROMAN[largest] + roman(value - WORTH[largest]);
}

const letters = (value: number): string =>
  value > 0
    ? letters(Math.floor((value - 1) / 26)) + String.fromCharCode(97 + ((value - 1) % 26))
    : "";

/** A number in the style of an HTML list's `type`: 4, d, D, iv or IV. */
export function numeral(value: number, type: string): string {
  const spell = /^a$/i.test(type) ? letters : /^i$/i.test(type) && value < 4000 ? roman : undefined;
  if (!spell || value < 1) return String(value);
  return type === type.toUpperCase() ? spell(value).toUpperCase() : spell(value);
}
