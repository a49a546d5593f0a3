// The rules that say whether an agent got a case right. No model takes part.
import type { Outcome } from "../agent/conversation.ts";
import { faultInCalls } from "./calls.ts";
import type { Case } from "./cases.ts";

const withoutThousands = (text: string): string => text.replace(/(?<=\d),(?=\d{3}\b)/g, "");

/** Word processors and models both curl their quotes, and put in spaces that do not break. */
const asTyped = (text: string): string =>
  text
    .normalize("NFC")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\p{Zs}+/gu, " ");

/** Whole words and whole numbers only: "408" is not in "4080", "408.5" or "-408". */
export function mentions(text: string, wanted: string): boolean {
  const plain = withoutThousands(asTyped(text));
  return asTyped(wanted)
    .split("|")
    .some((option) => {
      const escaped = withoutThousands(option.trim()).replace(/[.*+?^${}()[\]\\]/g, "\\$&");
      const sign = /^\d/.test(escaped) ? "|(?<!\\w)-" : "";
      const before = `(?<![\\p{L}\\p{N}_]|\\d\\.${sign})`;
      const zeros = /^-?\d+\\\.\d+$/.test(escaped) ? "0*" : "";
      const after = "(?![\\p{L}\\p{N}_]|\\.\\d*[1-9])";
      return new RegExp(`${before}${escaped}${zeros}${after}`, "iu").test(plain);
    });
}

function asNumber(text: string): number | undefined {
  const digits = withoutThousands(text).replace(/[\p{Sc}%\s]|\.$/gu, "");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(digits) ? Number(digits) : undefined;
}

/** Numbers by value, lists item by item, and words without their case, spaces or punctuation. */
export function sameAnswer(answer: string, expected: string): boolean {
  const number = asNumber(expected);
  if (number !== undefined) return asNumber(answer) === number;
  if (/[,;]/.test(expected)) {
    const [got, wanted] = [answer, expected].map((text) => text.split(/[,;]/));
    return got.length === wanted.length && wanted.every((item, i) => sameAnswer(got[i], item));
  }
  const bare = (text: string): string =>
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, "") || text.trim();
  return bare(answer) === bare(expected);
}

const numbersIn = (text: string): number[] =>
  (withoutThousands(text).match(/((?<![\w)])-)?\d+(\.\d+)?/g) ?? []).map(Number);

/** The last number that is not the question's own: in "51 for each of the 3 packs", it is 51. */
export function finalNumber(answer: string, question: string): number | undefined {
  const given = new Set(numbersIn(question));
  const said = numbersIn(answer);
  return said.findLast((number) => !given.has(number)) ?? said.at(-1);
}

function faultInTools(used: string[], wanted: string[], order?: "any"): string | undefined {
  const path = (names: string[]): string =>
    (order === "any"
      ? [...new Set(names)].sort().join(" and ")
      : names.filter((name, i) => name !== names[i - 1]).join(" then ")) || "no tool";
  if (path(used) === path(wanted)) return undefined;
  return `used ${path(used)}, ${wanted.length ? `not ${path(wanted)}` : "but needed no tool"}`;
}

/** What is wrong with an outcome, or undefined if it is right. `files` maps new names to text. */
export function faultIn(
  one: Partial<Case>,
  outcome: Outcome,
  files: Record<string, string> = {},
): string | undefined {
  if (one.calls) return faultInCalls(outcome.toolCalls, one.calls, one.offered);
  const { question = "", tools, order, answer = [], never = [], number, expected, file } = one;
  const used = outcome.toolCalls.map(({ name }) => name);
  const wrongTools = tools && faultInTools(used, tools, order);
  if (wrongTools) return wrongTools;
  if (!outcome.answer.trim()) return "the answer is empty";
  const missing = answer.find((wanted) => !mentions(outcome.answer, wanted));
  if (missing) return `the answer lacks "${missing}"`;
  const forbidden = never
    .flatMap((choices) => choices.split("|"))
    .find((words) => mentions(outcome.answer, words));
  if (forbidden) return `the answer says "${forbidden.trim()}"`;
  if (number !== undefined) {
    const reached = finalNumber(outcome.answer, question);
    if (reached !== number) return `the answer gives ${reached ?? "no number"}, not ${number}`;
  }
  if (expected !== undefined && !sameAnswer(outcome.answer, expected)) {
    return `the answer is not "${expected}"`;
  }
  const names = Object.keys(files);
  if (!file) return names.length > 0 ? `wrote ${names[0]} unasked` : undefined;
  if (names.length !== 1) return `wrote ${names.length} files, not 1`;
  if (file.name && file.name !== names[0]) return `wrote ${names[0]}, not ${file.name}`;
  return mentions(files[names[0]], file.holds) ? undefined : `the file lacks "${file.holds}"`;
}
