// The tools that can run in a page. Search by meaning needs a model and Chroma, so this one is by keyword.
import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { calc } from "../../lib/calc.ts";
import { looksLikeCode, namedCourses, splitLevel } from "../../lib/query.ts";
import { keywordSearch, strong, words, type Course } from "../../lib/ranking.ts";

/** Lower than lesson 03's, where search by meaning catches what the keywords miss. */
const MIN_SHARE = 0.4;

function byKeyword(courses: Course[], query: string): Course[] {
  const named = namedCourses(query, courses);
  if (named.length > 0 || looksLikeCode(query, courses)) return named;
  const { topic, level } = splitLevel(query, courses);
  const fitting = courses.filter((course) => !level || course.level.toLowerCase() === level);
  if (words(topic).length === 0) return level ? fitting : [];
  return strong(keywordSearch(fitting)(topic), MIN_SHARE).map(({ course }) => course);
}

const line = ({ code, title, level, description }: Course): string =>
  `${code} ${title}${level && ` (${level})`}: ${description}`.replace(/\s+/g, " ");

export function pageTools(courses: Course[], subject: string) {
  const searchCourses = tool(
    ({ query }) =>
      byKeyword(courses, query).slice(0, 3).map(line).join("\n") ||
      `No ${subject} match "${query}" by keyword.`,
    {
      name: "search_courses",
      description: `Search the catalogue of ${subject} by topic or code.`,
      schema: z.object({
        query: z.string().describe("A topic or a code, with the level if one was given"),
      }),
    },
  );
  return [calc, searchCourses] as const;
}
