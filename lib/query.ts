// Lesson 03: what a query says exactly: codes, a level, values of other columns. Free of Node.
import type { Course } from "./kit/tables/course.ts";
import { findCodes } from "./kit/tables/query/codes.ts";
import { readLevels } from "./kit/tables/query/levels.ts";
import { isContent, tokenize } from "./kit/tables/query/tokens.ts";

export { readQuery, type Query } from "./kit/tables/query/read.ts";

// Each of these answers one part of what readQuery does.

/** The courses whose codes the query holds, as "CS101", "cs 101" or "CS-101". */
export const namedCourses = (query: string, courses: Course[]): Course[] =>
  findCodes(query, courses).named;

/** Whether the query is just a code of this catalogue's pattern, real or not: "what is LAW999?" */
export function looksLikeCode(query: string, courses: Course[]): boolean {
  const { named, unknown, rest } = findCodes(query, courses);
  return named.length + unknown.length > 0 && !tokenize(rest).some(isContent);
}

/** Parts "postgraduate robotics" into a topic and a level, given in lower case. */
export function splitLevel(query: string, courses: Course[]): { topic: string; level?: string } {
  const tokens = tokenize(query);
  const found = readLevels({ tokens, filters: [], notes: [] }, courses);
  const levels = [...new Set(found.map((level) => level.toLowerCase()))];
  const pieces = tokens.map(({ start, isTaken }, i) =>
    isTaken ? " " : query.slice(start, tokens[i + 1]?.start),
  );
  const topic = (levels.length > 0 ? pieces.join("") : query).replace(/\s+/g, " ").trim();
  return levels.length === 1 ? { topic, level: levels[0] } : { topic };
}
