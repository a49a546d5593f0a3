// Lesson 03: search over COURSES_FILE by code, keywords and meaning, and its tool.
import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { embed } from "./embeddings.ts";
import { usingChroma } from "./kit/collections.ts";
import { readCourses } from "./kit/course-file.ts";
import { courseCollection } from "./kit/course-index.ts";
import { checkSearch, clip, ownCutoff, remember, type Match } from "./kit/search.ts";
import { settings } from "./kit/settings.ts";
import { namedCourses, splitLevel } from "./query.ts";
import { fuse, keywordSearch, words, type Course, type Hit } from "./ranking.ts";

export const MIN_SHARE = 0.6;
export const MIN_SIMILARITY = 0.3;

const keywordsOf = remember(keywordSearch);

export async function byMeaning(topic: string, level?: string, count = 10): Promise<Hit[]> {
  const courses = readCourses();
  const collection = await courseCollection(courses);
  const queryEmbeddings = [await embed(topic)];
  const where = level ? { level } : undefined;
  const { ids, distances } = await usingChroma(() =>
    collection.query({ queryEmbeddings, where, nResults: count }),
  );
  return ids[0].flatMap((id, i) => {
    const course = courses.find(({ code }) => code === id);
    return course ? [{ course, score: 1 - (distances[0][i] ?? 1) }] : [];
  });
}

export async function rankCourses(query: string, count: number): Promise<Hit[]> {
  const courses = readCourses();
  const exactly = (found: Course[]) => found.map((course) => ({ course, score: 1 }));
  const named = namedCourses(query, courses);
  if (named.length > 0) return exactly(named);

  const { topic, level } = splitLevel(query, courses);
  const fits = (course: Course) => !level || course.level.toLowerCase() === level;
  if (words(topic).length === 0) return level ? exactly(courses.filter(fits)) : [];

  const keywords = keywordsOf(courses)(topic).filter((hit) => fits(hit.course));
  const meaning = await byMeaning(topic, level, Math.max(count, 10));
  return fuse([
    meaning.filter((hit) => hit.score >= (ownCutoff() ?? MIN_SIMILARITY)),
    keywords.filter((hit) => hit.score >= MIN_SHARE),
  ]);
}

export function summary({ code, title, level, description }: Course): string {
  const name = `${code} ${clip(title, 80)}${level && ` (${clip(level, 30)})`}`;
  return description ? `${name}: ${clip(description, 110)}` : name;
}

export async function findCourses(query: string, limit = 3): Promise<Match[]> {
  checkSearch(query, limit);
  const hits = (await rankCourses(query, limit)).slice(0, limit);
  return hits.map(({ course, score }) => ({ id: course.code, score, text: summary(course) }));
}

export const searchCourses = tool(
  async ({ query }) => {
    const lines = (await findCourses(query)).map((match) => match.text);
    return lines.join("\n") || `No ${settings.coursesSubject} match "${clip(query, 80)}".`;
  },
  {
    name: "search_courses",
    description: `Search the catalogue of ${settings.coursesSubject} by topic or by code.`,
    schema: z.object({
      query: z.string().describe("A topic or a code, with the level if one was given"),
    }),
  },
);
