// Turns arithmetic as people write it into the plain notation that mathjs's parser reads.
import { WorkbookError } from "../system/errors.ts";
import { functions, outOfRange } from "./functions.ts";
import { ungroup } from "./separators.ts";

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const SPELLINGS: [RegExp, string][] = [
  [/ ?= ?\??$| ?\?$/, ""],
  [/\bmath\./g, ""],
  [/\*\*|\bto the power of\b/g, "^"],
  [/[×✕·⋅∗]|\b(times|multiplied by)\b/g, "*"],
  [/[÷∕⁄]|\bdivided by\b/g, "/"],
  [/[−–]|\bminus\b/g, "-"],
  [/\bplus\b/g, "+"],
  [/ ?(?<![a-z])per ?cent\b(?!\()/g, "%"],
  [/\bmodulo\b/g, "mod"],
  [/\bsquared\b/g, "^2"],
  [/\bcubed\b/g, "^3"],
  [/\b(average|avg)\b/g, "mean"],
  [/π/g, " pi "],
  [/\b(the )?(square root|sqrt)( of)? /g, "√"],
  [/√ ?([\d.]+(?:,\d+)*)/g, " sqrt($1)"],
  [/√/g, " sqrt"],
  [/(sin|cos|tan) ?\( ?(-?[\d.]+) ?(?:°|deg|degrees) ?\)/g, "$1($2 * pi / 180)"],
  // An x multiplies only between two operands: "2x - 3" is algebra, and is refused.
  [/(?<=[\d)%!] *)x(?= *[\d.(]| +[a-z])|(?<=[\d)%!] +)x(?= +-[\d.])/g, "*"],
];
const TOKEN = /(?:\d[\d.]*|\.\d[\d.]*)(?:e[-+]?\d+)?|[a-z]+(?:(?<=log)\d+)?|!!|\S/gu;
const NUMBER = /^(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/;
const WORDS = new Set(["pi", "e", "mod", "of", "off"]);

/** Takes what `respell` gave. The result holds only numbers, known names, brackets, commas and + - * / ^ !. */
export function normalise(text: string): string {
  const output: string[] = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const previous = text.slice(0, index).trimEnd().at(-1);
    if (token === "%") {
      if (isModulo(text.slice(0, index), text.slice(index + 1))) output.push("mod");
      else output.push(`percent(${popOperand(output)})`);
    } else if (token === "off" && previous === "%") {
      output.push(`(1 - ${output.pop()})`, ...timesWhatFollows(text.slice(index + 3)));
    } else if (token === "of") {
      output.push(...(previous === "%" ? timesWhatFollows(text.slice(index + 2)) : ["*"]));
    } else {
      output.push(checked(token));
    }
  }
  return output.join(" ");
}

export function respell(expression: string): string {
  if (new Set(expression.match(/\p{Sc}/gu)).size > 1) {
    throw new WorkbookError("The calculator cannot convert currencies.", "Use one currency.");
  }
  const text = expression
    .toLowerCase()
    .replace(/(?<!\d)\p{Sc}|\p{Sc}(?!\d)/gu, "")
    .replace(/[\u00a0\u2009\u202f]/g, " ")
    .replace(/[⁰¹²³⁴-⁹⁻]+/g, (run) => {
      return `^${[...run].map((digit) => "0123456789-"[SUPERSCRIPTS.indexOf(digit)]).join("")} `;
    });
  const respelt = SPELLINGS.reduce((text, [from, to]) => text.replace(from, to), text.trim());
  return ungroup(respelt).replace(/\s+/g, " ");
}

/** A % with an operand after it is a remainder; any other is a percentage. */
function isModulo(before: string, after: string): boolean {
  const spaced = before.endsWith(" ");
  if (/^ ?(of|off|mod)(?![a-z])/.test(after)) return false;
  if (spaced ? /^ ?-?[\d.(a-z]/.test(after) : /^[\d.a-z]/.test(after)) return true;
  if (!/^( ?[\d.(a-z]|-[\d.]+(?![\d.]*%))/.test(after)) return false;
  throw new WorkbookError(
    "That % could be a percentage or a remainder.",
    'Write "15% of 80" or "15% - 3" for a percentage, and "15 mod 4" for a remainder.',
  );
}

/** Takes the last number, bracket or function call off the output. */
function popOperand(output: string[]): string {
  let start = output.length - 1;
  for (let depth = 0; start > 0; start--) {
    depth += Number(output[start] === ")") - Number(output[start] === "(");
    if (depth === 0) break;
  }
  if (output[start] === "(" && functions.has(output[start - 1])) start--;
  return output.splice(start).join(" ");
}

/** Multiplication without a sign binds tightly, so "6 / 10% of 30" divides by 3. */
const timesWhatFollows = (after: string): string[] => (/^ ?[\d.(a-z]/.test(after) ? [] : ["*"]);

function checked(token: string): string {
  // The parser would quietly read 1e-99999999999999999 as zero.
  if (/e-0*[1-9]\d{4}/.test(token)) outOfRange();
  if (NUMBER.test(token) || /^[-+*/^!(),]$/.test(token)) return token;
  if (WORDS.has(token) || functions.has(token)) return token;
  throw new WorkbookError(
    `The calculator does not know "${token}".`,
    /^[a-z]/.test(token)
      ? "Send only digits, + - * / ^ % and functions such as sqrt or round, with no words or units."
      : "Send one expression made of plain numbers, + - * / ^ % and round brackets.",
  );
}
