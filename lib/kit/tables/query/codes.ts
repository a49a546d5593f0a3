// The codes in a query: those that the catalogue has, and those that only look like its codes.
import { memoize } from "../../system/memoize.ts";
import type { Course } from "../course.ts";
import { roleOf } from "../roles.ts";
import { isContent, keysOf, take, tokenize, type Reading, type Token } from "./tokens.ts";
import { isPartOfPhrase, occurs, vocabularyOf } from "./vocabulary.ts";

const squash = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** "CS101" and "MATH230" both give "a000". */
const shapeOf = (squashed: string): string => squashed.replace(/\p{L}+/gu, "a").replace(/\d/g, "0");

const prefixOf = (code: string): string =>
  /^\p{L}+(?=[\s._-]*\d)/u.exec(code)?.[0].toLowerCase() ?? "";

const indexOf = memoize((courses: Course[]) => {
  const byCode = new Map<string, Course[]>();
  for (const course of courses) {
    const code = squash(course.code);
    byCode.set(code, [...(byCode.get(code) ?? []), course]);
  }
  const prefixes = new Set(courses.map(({ code }) => prefixOf(code)).filter(Boolean));
  const hasPrerequisites = courses.some(({ details = {} }) =>
    Object.keys(details).some((heading) => roleOf(heading) === "prerequisites"),
  );
  return { byCode, prefixes, hasPrerequisites, shapes: new Set([...byCode.keys()].map(shapeOf)) };
});

const REQUIRING = /\b(that|which|courses|what) requires? $|\brequiring $/i;

export interface Codes {
  named: Course[];
  /** As they were typed. */
  unknown: string[];
  /** Both kinds, as they were typed. */
  typed: string[];
  /** The query with spaces where the codes were. */
  rest: string;
}

export function findCodes(query: string, courses: Course[]): Codes {
  const literal = courses.filter(({ code }) => code.toLowerCase() === query.trim().toLowerCase());
  if (literal.length > 0) return { named: literal, unknown: [], typed: [query.trim()], rest: "" };

  const { byCode, shapes, hasPrerequisites } = indexOf(courses);
  const parts = [...query.matchAll(/[\p{L}\p{N}]+(?:[-_.][\p{L}\p{N}]+)*/gu)];
  const named = new Set<Course>();
  const unknown = new Set<string>();
  const typed = new Set<string>();
  let rest = query;
  let lastPrefix = "";
  for (let start = 0; start < parts.length; start++) {
    const from = parts[start].index;
    // The shortest reading wins: "is CS101 a good start" does not name CS101A.
    const readings = parts
      .slice(start, start + 4)
      .map((last) => query.slice(from, last.index + last[0].length))
      .filter((text) => !/00$/.test(text) || !/^ ?level/i.test(query.slice(from + text.length)));
    // In "CS 101 and 102", the second number has the prefix of the first.
    const follows =
      lastPrefix &&
      /^\d+$/.test(parts[start][0]) &&
      shapes.has(shapeOf(lastPrefix + parts[start][0]));
    // A code is sought in the prerequisites, and not looked up, in "courses that require CS101".
    if (hasPrerequisites && REQUIRING.test(query.slice(0, from))) continue;
    const isCode = (text: string) =>
      byCode.has(squash(text)) &&
      standsOut(text, query.slice(0, from), query.slice(from + text.length));
    const text =
      readings.find(isCode) ??
      readings.slice(0, 2).find((one) => looksLikeOne(one, courses, one === query.trim())) ??
      (follows ? parts[start][0] : undefined);
    if (text === undefined) {
      if (!/^(and|or|vs|versus)$/i.test(parts[start][0])) lastPrefix = "";
      continue;
    }
    const code = follows && text === parts[start][0] ? `${lastPrefix.toUpperCase()} ${text}` : text;
    typed.add(code);
    for (const course of byCode.get(squash(code)) ?? []) named.add(course);
    if (!byCode.has(squash(code))) unknown.add(code);
    lastPrefix = /\d{3}/.test(code) ? prefixOf(code) : "";
    rest = rest.slice(0, from) + " ".repeat(text.length) + rest.slice(from + text.length);
    while (parts[start + 1]?.index < from + text.length) start++;
  }
  return { named: [...named], unknown: [...unknown], typed: [...typed], rest };
}

/** A code such as "2" or "ART" is also a plain word, unless it is singled out. */
function standsOut(text: string, before: string, after: string): boolean {
  const isPlain = /^(\p{L}+|\p{N}{1,4})$/u.test(squash(text));
  const isAnnounced = /\b(code|id|number|no|sku|item)\W*$/i.test(before);
  return !isPlain || isAnnounced || !tokenize(`${before} ${after}`).some(isContent);
}

/** Whether the text has the form of the catalogue's codes: "LAW999" does, "Windows 311" does not. */
function looksLikeOne(text: string, courses: Course[], isAlone: boolean): boolean {
  const { prefixes, shapes } = indexOf(courses);
  const code = squash(text);
  const fits = shapes.has(shapeOf(code));
  const isSpaced = /\s/.test(text);
  if (!/\d/.test(code) || /[^\p{L}\p{N}\s._–-]|level|\.\p{L}{2}/iu.test(text)) return false;
  if (!/\p{L}/u.test(code)) return fits && !isSpaced && code.length > 4;
  if (isSpaced && !/^\p{L}+\s+\d{2,}\p{L}?$/u.test(text)) return false;
  const isCapitals = text === text.toUpperCase();
  if (prefixes.has(prefixOf(text))) {
    const isYear = /\D(19|20)\d\d$/.test(code);
    return fits || (!isYear && (isSpaced ? isCapitals && /\d{3}/.test(code) : /\d\d/.test(code)));
  }
  // "CO2" and "MP3" are topics, even among codes such as "A1".
  const isTopic = !/\d{3}/.test(code) || occurs(vocabularyOf(courses).titleText, tokenize(text));
  // In a sentence, "USD 250" is no code.
  return fits && !isTopic && (!isSpaced || (isCapitals && isAlone));
}

/** Reads "CS" as the courses whose codes start so. A word such as "law" may also be a topic. */
export function readPrefixes({ tokens, filters }: Reading, courses: Course[]): void {
  const { prefixes } = indexOf(courses);
  const { text } = vocabularyOf(courses);
  const isWhereTitlesAre = ({ key }: Token, prefix: string): boolean => {
    const titled = courses.filter(({ title }) => keysOf(title).includes(key));
    return 2 * titled.filter(({ code }) => prefixOf(code) === prefix).length > titled.length;
  };
  for (const [i, token] of tokens.entries()) {
    const prefix = [token.word, token.key].find((one) => prefixes.has(one));
    if (!prefix || !isContent(token) || isPartOfPhrase(text, tokens, i)) continue;
    const isWord = token.text !== token.text.toUpperCase() && occurs(text, [token]);
    if (isWord && !(tokens.filter(isContent).length === 1 && isWhereTitlesAre(token, prefix)))
      continue;
    take(tokens, i);
    if (/^(department|dept|prefix)$/.test(tokens[i + 1]?.key ?? "")) take(tokens, i + 1);
    const holds = (_: unknown, { code }: Course) => prefixOf(code) === prefix;
    filters.push({ heading: "code", label: prefix.toUpperCase(), at: i, holds });
  }
}
