// Questions with known answers, and the rule that says whether the agent got one right.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Outcome } from "./conversation.ts";

export interface Case {
  kind: string;
  /** Questions that are asked first, in the same conversation. */
  before?: string[];
  question: string;
  /** The tools that must run, in order, and no others. A retry of the same tool is no fault. */
  tools: string[];
  /** The answer holds each of these. "a|b" means either. */
  answer?: string[];
  /** The one file that must be written, and what it holds. Without a name, any name will do. */
  file?: { name?: string; holds: string };
}

/** The prompt is tuned on "development". "test" was written apart from it, and only measures. */
export type Split = "development" | "test";

export function readCases(split: Split): Case[] {
  const text = readFileSync(join(import.meta.dirname, "questions", `${split}.jsonl`), "utf8");
  return text.split("\n").flatMap((line) => (line.trim() ? [JSON.parse(line) as Case] : []));
}

/** Whole words and whole numbers only: "408" is not in "4080" or "408.5". */
export function mentions(text: string, wanted: string): boolean {
  const plain = text.replace(/(?<=\d),(?=\d{3}\b)/g, "");
  return wanted.split("|").some((option) => {
    const escaped = option.replace(/[.*+?^${}()[\]\\]/g, "\\$&");
    return new RegExp(`(?<!\\w|\\d\\.)${escaped}(?!\\w|\\.\\d*[1-9])`, "i").test(plain);
  });
}

/** What is wrong with an outcome, or undefined if it is right. `files` maps new names to text. */
export function faultIn(
  { tools, answer = [], file }: Case,
  outcome: Outcome,
  files: Record<string, string>,
): string | undefined {
  const used = outcome.toolCalls.map(({ name }) => name).filter((n, i, all) => n !== all[i - 1]);
  const list = (names: string[]) => names.join(" then ") || "no tool";
  if (list(used) !== list(tools)) return `used ${list(used)}, not ${list(tools)}`;
  const missing = answer.find((wanted) => !mentions(outcome.answer, wanted));
  if (missing) return `the answer lacks "${missing}"`;
  const names = Object.keys(files);
  if (names.length !== (file ? 1 : 0)) return `wrote ${names.length} files`;
  if (file?.name && file.name !== names[0]) return `wrote ${names[0]}, not ${file.name}`;
  if (file && !mentions(files[names[0]], file.holds)) return `the file lacks "${file.holds}"`;
  return undefined;
}
