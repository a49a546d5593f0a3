// mathjs parses the expression, and this file walks the tree. Nothing reaches mathjs's own
// evaluator, which has variables, matrices and loops. No file here needs Node.
import type { BigNumber, MathJsInstance, MathNode } from "mathjs";
import { WorkbookError } from "../system/errors.ts";
import { evaluateDates } from "./dates.ts";
import {
  functions,
  MAX_DIGITS,
  operators,
  outOfRange,
  settle,
  WORKING_DIGITS,
  type Operation,
} from "./functions.ts";
import { normalise, respell } from "./notation.ts";

const MAX_LENGTH = 1000;
const MAX_NESTING = 30;
// A logarithm or a sine to several hundred digits takes tens of milliseconds. So does a power,
// unless its exponent is a small whole number.
const MAX_COSTLY_STEPS = 16;
const COSTLY = /\^(?! \d{1,4}( [^!^]|$))|pow|exp|ln|log|sin|cos|tan|gcd|lcm/g;
const SHOWN_DIGITS = 12;

let loading: Promise<MathJsInstance> | undefined;

/** Works out an expression, or throws a WorkbookError that says how to write it better. */
export async function evaluate(expression: string): Promise<string> {
  if (expression.length > MAX_LENGTH) tooComplex(`${MAX_LENGTH} characters`);
  const text = respell(expression);
  const days = evaluateDates(text);
  if (days) return days;
  const plain = normalise(text);
  if (nestingOf(plain) > MAX_NESTING) tooComplex(`${MAX_NESTING} levels of brackets`);
  if ((plain.match(COSTLY) ?? []).length > MAX_COSTLY_STEPS) {
    tooComplex(`${MAX_COSTLY_STEPS} logarithms and the like`);
  }
  const math = await (loading ??= loadMath());
  return format(valueOf(parse(plain, math), math));
}

/** The one-file build loads in a quarter of the time that the package's thousand modules take. */
async function loadMath(): Promise<MathJsInstance> {
  // @ts-expect-error -- this build has no type declarations of its own
  const { default: math } = await import("mathjs/lib/browser/math.js");
  return math.create({ number: "BigNumber", precision: WORKING_DIGITS });
}

function parse(plain: string, math: MathJsInstance): MathNode {
  try {
    return math.parse(plain);
  } catch {
    // The parser's own message points into the rewritten text, which the writer never saw.
    return malformed();
  }
}

function valueOf(node: MathNode, math: MathJsInstance): BigNumber {
  const value = compute(node, math);
  if (value.isNaN()) {
    throw new WorkbookError(
      "A root of a negative number has no real value here.",
      "Check the signs, or use cbrt() for a cube root.",
    );
  }
  return value.isFinite() && value.e < MAX_DIGITS && value.e >= -MAX_DIGITS ? value : outOfRange();
}

function compute(node: MathNode, math: MathJsInstance): BigNumber {
  const valuesOf = (nodes: MathNode[]): BigNumber[] => nodes.map((each) => valueOf(each, math));
  if (math.isConstantNode(node) && math.isBigNumber(node.value)) return node.value;
  if (math.isParenthesisNode(node)) return valueOf(node.content, math);
  if (math.isSymbolNode(node) && node.name === "pi") return math.bignumber(-1).acos();
  if (math.isSymbolNode(node) && node.name === "e") return math.bignumber(math.e);
  if (math.isFunctionNode(node)) {
    return apply(node.fn.name, functions.get(node.fn.name), valuesOf(node.args));
  }
  if (!math.isOperatorNode(node)) return malformed();
  const [left, right] = valuesOf(node.args);
  // As on a pocket calculator, 80 + 15% adds 15% of 80. But 10% + 5% is 15%.
  const isMarkup =
    isSum(node.fn) && isPercentage(node.args[1], math) && !isPercentage(node.args[0], math);
  const values = right ? [left, isMarkup ? left.times(right) : right] : [left];
  return apply(node.fn, operators.get(node.fn), values);
}

const isSum = (operator: string): boolean => operator === "add" || operator === "subtract";

function isPercentage(node: MathNode, math: MathJsInstance): boolean {
  if (math.isFunctionNode(node)) return node.fn.name === "percent";
  if (math.isParenthesisNode(node)) return isPercentage(node.content, math);
  if (!math.isOperatorNode(node) || !(isSum(node.fn) || node.fn.startsWith("unary"))) return false;
  return node.args.every((each) => isPercentage(each, math));
}

function apply(name: string, operation: Operation | undefined, values: BigNumber[]): BigNumber {
  if (!operation) return malformed();
  const [fewest, most] = operation.arity;
  if (values.length >= fewest && values.length <= most) return operation.apply(...values);
  if (name === "log") {
    throw new WorkbookError("log needs a base.", "Write ln(x), log10(x) or log(x, base).");
  }
  const count = fewest === most ? fewest : `${fewest} or ${most === Infinity ? "more" : most}`;
  throw new WorkbookError(
    `${name}() takes ${count} ${count === 1 ? "number" : "numbers"}, not ${values.length}.`,
    "Correct the call.",
  );
}

/** Whole numbers and short decimals are exact. The rest are rounded, never before the point. */
function format(result: BigNumber): string {
  const value = settle(result);
  const isShort = value.isInteger() || value.precision() <= 2 * SHOWN_DIGITS;
  const shown = isShort ? value : value.toSignificantDigits(Math.max(SHOWN_DIGITS, value.e + 5));
  return shown.e < -SHOWN_DIGITS ? shown.toExponential() : shown.toFixed();
}

function nestingOf(text: string): number {
  let depth = 0;
  let deepest = 0;
  for (const character of text) {
    if (character === "(") deepest = Math.max(deepest, ++depth);
    if (character === ")") depth--;
  }
  return deepest;
}

function tooComplex(limit: string): never {
  throw new WorkbookError(`The expression has more than ${limit}.`, "Work it out in steps.");
}

function malformed(): never {
  throw new WorkbookError(
    "That is not one complete expression.",
    "Put an operator between each two numbers, and close every bracket.",
  );
}
