// Lesson 03: search over COURSES_FILE by code, keywords and meaning, and its tool.
import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { embed } from "./embeddings.ts";
import { usingChroma } from "./kit/vectors/collections.ts";
import { certain, courseCollection, NEAREST, readCourses } from "./kit/tables/index.ts";
import { courseCodesIn, courseExamples } from "./kit/tables/index.ts";
import { report, summary, withExactMatches } from "./kit/tables/index.ts";
import { memoize } from "./kit/system/memoize.ts";
import { checkSearch, ownCutoff, type Match } from "./kit/vectors/search.ts";
import { settings } from "./kit/system/settings.ts";
import { readQuery } from "./query.ts";
import { fuse, keywordSearch, strong, type Course, type Hit } from "./ranking.ts";

export { summary };

export async function byMeaning(
  courses: Course[],
  topic: string,
  level?: string,
  nResults = 10,
  ids?: string[],
): Promise<Hit[]> {
  const collection = await courseCollection(courses);
  const queryEmbeddings = [await embed(topic)];
  const where = level ? { level } : undefined;
  const found = await collection.query({ queryEmbeddings, where, ids, nResults });
  return found.rows()[0].flatMap(({ id, distance }) => {
    const course = courses.find(({ code }) => code === id);
    return course ? [{ course, score: 1 - (distance ?? 1) }] : [];
  });
}

// Both come from the tuning queries in data/queries.json, with the default embedding model.
export const MIN_SHARE = 0.6;
export const minSimilarity = (): number => ownCutoff() ?? 0.3;

const keywordsOf = memoize(keywordSearch);

export async function byTopic(courses: Course[], query: string, count = NEAREST): Promise<Hit[]> {
  const asked = readQuery(query, courses, settings.coursesSubject);
  const { topic, fitting } = asked;
  if (!topic || fitting.length === 0) return fitting.map(certain);
  const fits = new Set(fitting.map(({ code }) => code));
  const ids = fitting.length < courses.length ? [...fits] : undefined;
  const meaning = await byMeaning(courses, topic, undefined, count, ids);
  const keywords = keywordsOf(courses)(topic).filter((hit) => fits.has(hit.course.code));
  const fused = fuse([strong(meaning, minSimilarity()), strong(keywords, MIN_SHARE)]);
  return withExactMatches(asked, fused);
}

export async function rankCourses(courses: Course[], query: string, limit = 3): Promise<Hit[]> {
  const { hasCode, named } = readQuery(query, courses);
  const hits = hasCode ? named.map(certain) : await byTopic(courses, query);
  return hits.slice(0, limit);
}

export async function findCourses(query: string, limit = 3): Promise<Match[]> {
  checkSearch(query, limit);
  const hits = await usingChroma(() => rankCourses(readCourses(), query, limit));
  return hits.map(({ course, score }) => {
    return { id: course.code, score, text: summary(course) };
  });
}

export const searchCourses = tool(
  async ({ query }) => {
    checkSearch(query, 1);
    const courses = readCourses();
    const hits = await usingChroma(() => rankCourses(courses, query, Infinity));
    const matches = hits.map((hit) => hit.course);
    const asked = readQuery(query, courses, settings.coursesSubject);
    return report(asked, matches, settings.coursesSubject);
  },
  {
    name: "search_courses",
    description: `Search, list or count the catalogue of ${settings.coursesSubject}.`,
    schema: z.object({
      query: z.string().describe("A topic or codes, with any level or other condition given"),
    }),
    responseFormat: "content_and_artifact",
  },
);

// Lesson 07: the tool describes itself to the agent.
searchCourses.metadata = {
  examples: courseExamples(settings.coursesSubject),
  lookups: (request: string) => courseCodesIn(request).map((query) => ({ query })),
};
