// Whether what a model wrote comes from the user's words or a tool's result.
import type { Call, Turn } from "./turn.ts";

export const withoutThousands = (text: string): string => text.replace(/(?<=\d),(?=\d{3}\b)/g, "");

export const plain = (text: string): string => withoutThousands(text.toLowerCase());

/** Numbers, codes and file names: the things that a model must copy and never make up. */
export function specifics(text: string): string[] {
  const words = plain(text).match(/(?:(?<!\w)-(?=\d))?[\p{L}\p{N}_]+(?:\.[\p{L}\p{N}_]+)*/gu) ?? [];
  return words
    .filter((word) => /\d|\.\p{L}{2,}/u.test(word))
    .map((word) => (/^-?\d+\.\d*0$/.test(word) ? word.replace(/\.?0+$/, "") : word));
}

/** Capitalised words inside a sentence: people, places and institutions. */
const namesIn = (text: string): string[] => text.match(/(?<=[\p{Ll},] )\p{Lu}\p{Ll}{2,}/gu) ?? [];

/** Whether every number, code and name in a text is also in its source. */
export function isGrounded(text: string, source: string): boolean {
  const known = new Set(specifics(source));
  return (
    specifics(text).every((word) => known.has(word)) &&
    namesIn(text).every((name) => plain(source).includes(plain(name)))
  );
}

export const argumentText = ({ args }: Call): string =>
  Object.values(args)
    .map((value) => (typeof value === "string" ? value : JSON.stringify(value)))
    .join("\n");

/** All that the user and the tools have said. The model's earlier answers are no evidence. */
export const evidenceIn = (turns: Turn[]): string =>
  turns
    .flatMap(({ question, steps }) => [question, ...steps.map((s) => (s.failed ? "" : s.result))])
    .join("\n");

/** The starts of a text's longer words, so that "calculates" meets "calculate". */
export function stemsOf(text: string): Set<string> {
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").toLowerCase();
  return new Set(spaced.match(/\p{L}{4,}/gu)?.map((word) => word.replace(/s$/, "").slice(0, 5)));
}
