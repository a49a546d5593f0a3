// Lesson 03: search over COURSES_FILE by code, keywords and meaning, and its tool.
import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { embed } from "./embeddings.ts";
import { usingChroma } from "./kit/vectors/collections.ts";
import { readCourses } from "./kit/tables/course-file.ts";
import { courseCollection } from "./kit/tables/course-index.ts";
import { truncate } from "./kit/system/truncate.ts";
import { memoize } from "./kit/system/memoize.ts";
import { checkSearch, ownCutoff, type Match } from "./kit/vectors/search.ts";
import { settings } from "./kit/system/settings.ts";
import { looksLikeCode, namedCourses, splitLevel } from "./query.ts";
import { fuse, keywordSearch, strong, words, type Course, type Hit } from "./ranking.ts";

export async function byMeaning(
  courses: Course[],
  topic: string,
  level?: string,
  nResults = 10,
): Promise<Hit[]> {
  const collection = await courseCollection(courses);
  const queryEmbeddings = [await embed(topic)];
  const where = level ? { level } : undefined;
  const found = await collection.query({ queryEmbeddings, where, nResults });
  return found.rows()[0].flatMap(({ id, distance }) => {
    const course = courses.find(({ code }) => code === id);
    return course ? [{ course, score: 1 - (distance ?? 1) }] : [];
  });
}

// Both come from the tuning queries in data/queries.json, with the default embedding model.
export const MIN_SHARE = 0.6;
export const minSimilarity = (): number => ownCutoff() ?? 0.3;

const keywordsOf = memoize(keywordSearch);

export async function byTopic(courses: Course[], query: string, count = 10): Promise<Hit[]> {
  const { topic, level } = splitLevel(query, courses);
  const fits = (course: Course) => !level || course.level.toLowerCase() === level;
  if (words(topic).length === 0) {
    return level ? courses.filter(fits).map((course) => ({ course, score: 1 })) : [];
  }
  const meaning = await byMeaning(courses, topic, level, Math.max(count, 10));
  const keywords = keywordsOf(courses)(topic).filter((hit) => fits(hit.course));
  return fuse([strong(meaning, minSimilarity()), strong(keywords, MIN_SHARE)]);
}

export async function rankCourses(courses: Course[], query: string, limit = 3): Promise<Hit[]> {
  const named = namedCourses(query, courses).slice(0, limit);
  if (named.length > 0 || looksLikeCode(query, courses)) {
    return named.map((course) => ({ course, score: 1 }));
  }
  return (await byTopic(courses, query, limit)).slice(0, limit);
}

export function summary({ code, title, level, description }: Course): string {
  const name = `${code} ${truncate(title, 80)}${level && ` (${truncate(level, 30)})`}`;
  return description ? `${name}: ${truncate(description, 110)}` : name;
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
    const lines = (await findCourses(query)).map((match) => match.text);
    const nothing = `No ${settings.coursesSubject} match "${truncate(query, 80)}".`;
    return lines.join("\n") || nothing;
  },
  {
    name: "search_courses",
    description: `Search the catalogue of ${settings.coursesSubject} by topic or code.`,
    schema: z.object({
      query: z.string().describe("A topic or a code, with the level if one was given"),
    }),
  },
);
