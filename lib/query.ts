// Lesson 03: what a query says exactly, a code or a level. Free of Node, like ranking.ts.
import { words, type Course } from "./ranking.ts";

const squash = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** The courses whose codes the query holds, as "CS101", "cs 101" or "CS-101". */
export function namedCourses(query: string, courses: Course[]): Course[] {
  const literal = courses.filter(({ code }) => code.toLowerCase() === query.trim().toLowerCase());
  if (literal.length > 0) return literal;

  const byCode = new Map<string, Course[]>();
  for (const course of courses) {
    const code = squash(course.code);
    byCode.set(code, [...(byCode.get(code) ?? []), course]);
  }
  const parts = query.match(/[\p{L}\p{N}]+(?:[-_.][\p{L}\p{N}]+)*/gu) ?? [];
  const named = parts.flatMap((_, start) => {
    const before = parts.slice(0, start).join(" ");
    // The shortest reading wins: "is CS101 a good start" does not name CS101A.
    for (let end = start + 1; end <= Math.min(start + 4, parts.length); end++) {
      const code = squash(parts.slice(start, end).join(""));
      if (!byCode.has(code)) continue;
      // A code such as "2" or "ART" is also a plain word, unless it is singled out.
      const isPlain = /^(\p{L}+|\p{N}{1,4})$/u.test(code);
      const alone = words(`${before} ${parts.slice(end).join(" ")}`).length === 0;
      const announced = /\b(code|id|number|no|sku|item)$/i.test(before);
      if (!isPlain || alone || announced) return byCode.get(code) ?? [];
    }
    return [];
  });
  return [...new Set(named)];
}

/** Whether the query is just a code of this catalogue's pattern, real or not: "what is LAW999?" */
export function looksLikeCode(query: string, courses: Course[]): boolean {
  const pattern = (text: string) => words(text).join("").replace(/\d/g, "0");
  const asked = pattern(query.replace(/(?<=\p{L})[\s-]+(?=\d)/gu, ""));
  if (!/\p{L}0/u.test(asked)) return false;
  return courses.some(({ code }) => pattern(squash(code)) === asked);
}

/** Other ways to say a level, as regular expressions. */
const SYNONYMS = [
  "under[- ]?grad(?:uate)?s?|bachelor['’]?s?|bsc|ug",
  "post[- ]?grad(?:uate)?s?|(?<!under[- ])graduate|master['’]?s|msc|phd|pg",
];

function levelPattern(level: string): RegExp {
  const literal = level.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const synonyms = SYNONYMS.find((names) => new RegExp(`^(?:${names})$`).test(level));
  // A bare "2" or "A" in a query is rarely meant as a level.
  const isBare = /^(.|\d+)$/.test(level);
  const names = synonyms ?? (isBare ? `level ${literal}|${literal}[- ]level` : literal);
  return new RegExp(`(?<![\\p{L}\\p{N}])(?:${names})(?![\\p{L}\\p{N}])`, "giu");
}

/** Parts "postgraduate robotics" into a topic and a level, given in lower case. */
export function splitLevel(query: string, courses: Course[]): { topic: string; level?: string } {
  const levels = [...new Set(courses.map(({ level }) => level.toLowerCase()))].filter(Boolean);
  let topic = query;
  // Longest first, so that "upper intermediate" is not also read as "intermediate".
  const named = levels
    .sort((a, b) => b.length - a.length)
    .filter((level) => {
      const before = topic;
      topic = topic.replace(levelPattern(level), " ");
      return topic !== before;
    });
  topic = topic.replace(/\s+/g, " ").trim();
  return named.length === 1 ? { topic, level: named[0] } : { topic };
}
