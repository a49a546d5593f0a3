// The allow-list: every operator and function that the calculator knows, on decimal numbers.
import type { BigNumber } from "mathjs";
import { WorkbookError } from "../system/errors.ts";

/** Numbers stay between 10^-MAX_DIGITS and 10^MAX_DIGITS, so a whole number is always exact. */
export const MAX_DIGITS = 400;
/** Digits past these are rounding noise, such as the difference between 1/3 * 3 and 1. */
const TRUSTED_DIGITS = MAX_DIGITS + 20;
export const WORKING_DIGITS = TRUSTED_DIGITS + 20;

export interface Operation {
  /** The fewest and the most arguments. */
  arity: [number, number];
  apply: (...values: BigNumber[]) => BigNumber;
}

const one = (apply: Operation["apply"]): Operation => ({ arity: [1, 1], apply });
const two = (apply: Operation["apply"]): Operation => ({ arity: [2, 2], apply });
const many = (step: Operation["apply"]): Operation => ({
  arity: [1, Infinity],
  apply: (...values) => values.reduce((a, b) => step(a, b)),
});

/** By the names that mathjs's parser gives them. */
export const operators = new Map<string, Operation>([
  ["add", two(add)],
  ["subtract", two((a, b) => add(a, b.neg()))],
  ["multiply", two((a, b) => a.times(b))],
  ["divide", two(divide)],
  ["mod", two(modulo)],
  ["pow", two(power)],
  ["factorial", one(factorial)],
  ["unaryMinus", one((x) => x.neg())],
  ["unaryPlus", one((x) => x)],
]);

export const functions = new Map<string, Operation>([
  ["sqrt", one((x) => x.sqrt())],
  ["cbrt", one((x) => x.cbrt())],
  ["pow", two(power)],
  ["abs", one((x) => x.abs())],
  ["round", { arity: [1, 2], apply: round }],
  ["floor", one((x) => settle(x).floor())],
  ["ceil", one((x) => settle(x).ceil())],
  ["min", many((a, b) => (a.lt(b) ? a : b))],
  ["max", many((a, b) => (a.gt(b) ? a : b))],
  ["sum", many(add)],
  ["mean", { arity: [1, Infinity], apply: (...values) => values.reduce(add).div(values.length) }],
  ["gcd", many(gcd)],
  ["lcm", many((a, b) => (a.isZero() ? a : a.div(gcd(a, b)).times(b).abs()))],
  ["factorial", one(factorial)],
  ["percent", one((x) => x.div(100))],
  ["exp", one((x) => notZero(x.exp()))],
  ["ln", one((x) => positive(x).ln())],
  ["log10", one((x) => positive(x).log(10))],
  ["log2", one((x) => positive(x).log(2))],
  ["log", two((x, base) => divide(positive(x).ln(), positive(base).ln()))],
  ["sin", one(sin)],
  ["cos", one(cos)],
  ["tan", one((x) => divide(sin(x), cos(x)))],
]);

export function settle(x: BigNumber): BigNumber {
  return x.toSignificantDigits(TRUSTED_DIGITS);
}

export function outOfRange(): never {
  throw new WorkbookError(
    `A number in that calculation needs more than ${MAX_DIGITS} digits.`,
    "Say that it is beyond the calculator's range.",
  );
}

function undefinedResult(problem: string): never {
  throw new WorkbookError(problem, "Check the expression, or say that there is no answer.");
}

function add(a: BigNumber, b: BigNumber): BigNumber {
  const sum = a.plus(b);
  return sum.e < Math.max(a.e, b.e) - TRUSTED_DIGITS ? sum.times(0) : sum;
}

function divide(a: BigNumber, b: BigNumber): BigNumber {
  return b.isZero() ? undefinedResult("Division by zero is undefined.") : a.div(b);
}

/** The remainder has the divisor's sign, as in mathematics and spreadsheets: -1 mod 7 is 6. */
function modulo(a: BigNumber, b: BigNumber): BigNumber {
  return add(a, settle(divide(a, b)).floor().times(b).neg());
}

function power(base: BigNumber, exponent: BigNumber): BigNumber {
  if (!base.isZero()) return notZero(base.pow(settle(exponent)));
  return exponent.lt(0) ? divide(exponent, base) : base.pow(exponent);
}

/** For results that cannot be zero, unless they were too small to hold. */
function notZero(x: BigNumber): BigNumber {
  return x.isZero() ? outOfRange() : x;
}

function positive(x: BigNumber): BigNumber {
  return x.gt(0) ? x : undefinedResult("A logarithm needs a number above zero.");
}

function whole(x: BigNumber, what: string): BigNumber {
  return settle(x).isInteger() ? settle(x) : undefinedResult(`${what} must be a whole number.`);
}

function factorial(x: BigNumber): BigNumber {
  const n = whole(x, "The number before !").toNumber();
  if (n < 0) undefinedResult("A negative number has no factorial.");
  let product = x.pow(0);
  for (let factor = 2; factor <= n; factor++) {
    product = product.times(factor);
    if (product.e >= MAX_DIGITS) outOfRange();
  }
  return product;
}

function gcd(first: BigNumber, second: BigNumber): BigNumber {
  let [a, b] = [first, second].map((x) => whole(x, "Each number in gcd or lcm").abs());
  while (!b.isZero()) [a, b] = [b, a.mod(b)];
  return a;
}

/** Halves round away from zero. Negative places round to tens, hundreds and so on. */
function round(x: BigNumber, places?: BigNumber): BigNumber {
  const digits = places ? whole(places, "The number of places").toNumber() : 0;
  if (Math.abs(digits) > MAX_DIGITS) outOfRange();
  return settle(x).toNearest(`1e${-digits}`);
}

// Rounding to places, not to significant digits, makes sin(pi) zero.
function sin(x: BigNumber): BigNumber {
  return x.sin().toDecimalPlaces(TRUSTED_DIGITS + 10);
}

function cos(x: BigNumber): BigNumber {
  return x.cos().toDecimalPlaces(TRUSTED_DIGITS + 10);
}
