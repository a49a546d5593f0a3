// What the searches share: the shape of a result, limits on input, and short lines for a model.
import { WorkbookError } from "./errors.ts";
import { cutoffIn, settings } from "./settings.ts";

export interface Match {
  id: string;
  score: number;
  text: string;
}

const MAX_QUERY_LENGTH = 2000;
const MAX_RESULTS = 100;

export function checkSearch(query: string, limit: number): void {
  if (query.length > MAX_QUERY_LENGTH) {
    const problem = `The query is over the limit of ${MAX_QUERY_LENGTH} characters.`;
    throw new WorkbookError(problem, "Search with a few words or one sentence.");
  }
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_RESULTS) {
    const fix = `Use a whole number from 1 to ${MAX_RESULTS}.`;
    throw new WorkbookError("That limit on the number of results is not possible.", fix);
  }
}

/** One line of at most `length` characters, cut between words where it can be. */
export function clip(text: string, length: number): string {
  const letters = [...text.replace(/\s+/g, " ").trim()];
  if (letters.length <= length) return letters.join("");
  const space = letters.lastIndexOf(" ", length - 1);
  const kept = letters.slice(0, space > length / 2 ? space : length - 1).join("");
  return `${kept.replace(/[,;:.]$/, "")}…`;
}

/** COURSES_CUTOFF, if the learner set one. */
export const ownCutoff = (): number | undefined =>
  cutoffIn("COURSES_CUTOFF", settings.coursesCutoff);

/** Makes `compute` run once for each object that it is given. */
export function remember<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as V;
  };
}
