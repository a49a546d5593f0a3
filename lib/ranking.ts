// Lesson 03: the parts of search that need no model. Free of Node, so a browser can run them too.
import { about, type Course } from "./kit/tables/course.ts";
import { STOP_WORDS } from "./kit/tables/stop-words.ts";

export { about, STOP_WORDS, type Course };

export interface Hit {
  course: Course;
  score: number;
}

/** The words that matter in a text: in lower case, without accents or a plural's s. */
export function words(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(/[\p{L}\p{N}]+/gu) ?? [])
    .filter((word) => !STOP_WORDS.has(word))
    .map((word) => word.replace(/(?<=...)s$/, ""));
}

/** A search that scores a course by the share of the query that it holds. Rare words weigh more. */
export function keywordSearch(courses: Course[]): (query: string) => Hit[] {
  const bags = courses.map((course) => new Set(words(about(course))));
  return (query) => {
    const scores = courses.map(() => 0);
    let total = 0;
    for (const word of new Set(words(query))) {
      const holders = bags.flatMap((bag, i) => (bag.has(word) ? [i] : []));
      const weight = Math.log(1 + courses.length / (holders.length || 1));
      for (const i of holders) scores[i] += weight;
      total += weight;
    }
    const hits = courses.map((course, i) => ({ course, score: scores[i] / total }));
    return hits.filter((hit) => hit.score > 0).sort((a, b) => b.score - a.score);
  };
}

/** The hits that clear a cut-off, and are not far behind the best one. */
export function strong(hits: Hit[], cutoff: number): Hit[] {
  return hits.filter(({ score }) => score >= cutoff && score >= 0.7 * hits[0].score);
}

/** Reciprocal rank fusion, scaled so that first place in every ranking scores 1. */
export function fuse(rankings: Hit[][], k = 60): Hit[] {
  const fused = new Map<string, Hit>();
  for (const ranking of rankings) {
    let rank = 0;
    ranking.forEach(({ course, score }, i) => {
      if (score !== ranking[i - 1]?.score) rank = i + 1; // Ties share a rank.
      const vote = (k + 1) / (k + rank) / rankings.length; // At most 1 in all.
      const sum = vote + (fused.get(course.code)?.score ?? 0);
      fused.set(course.code, { course, score: sum });
    });
  }
  return [...fused.values()].sort((a, b) => b.score - a.score);
}
