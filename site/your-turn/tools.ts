// The tools that can run in a page. Search by meaning needs a model and Chroma, so this one is by keyword.
import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { calc } from "../../lib/calc.ts";
import { courseExamples } from "../../lib/kit/tables/course-examples.ts";
import { report } from "../../lib/kit/tables/report.ts";
import { readQuery, type Query } from "../../lib/query.ts";
import { keywordSearch, strong, type Course } from "../../lib/ranking.ts";

/** Lower than lesson 03's, where search by meaning catches what the keywords miss. */
const MIN_SHARE = 0.4;

function byKeyword({ hasCode, named, topic, fitting }: Query): Course[] {
  if (hasCode) return named;
  if (!topic) return fitting;
  return strong(keywordSearch(fitting)(topic), MIN_SHARE).map(({ course }) => course);
}

export function pageTools(courses: Course[], subject: string) {
  const searchCourses = tool(
    ({ query }) => {
      const asked = readQuery(query, courses, subject);
      return report(asked, byKeyword(asked), subject);
    },
    {
      name: "search_courses",
      description: `Search, list or count the catalogue of ${subject}.`,
      schema: z.object({
        query: z.string().describe("A topic or codes, with any level or other condition given"),
      }),
      responseFormat: "content_and_artifact",
    },
  );
  searchCourses.metadata = { examples: courseExamples(subject) };
  return [calc, searchCourses] as const;
}
