// Words the result of a search for a model, and gives it as data for a program. Free of Node.
import { withFindings } from "../chat/tool-traits.ts";
import { truncate } from "../system/truncate.ts";
import type { Course } from "./course.ts";
import { inBrief, inFull, inList, some } from "./course-text.ts";
import type { Query } from "./query/read.ts";

/** The most courses that are described, that are named for a topic, and that a list names. */
const DESCRIBED = 3;
const NAMED = 10;
const LISTED = 100;

/** A small model on a slow machine needs about a second for every 100 characters. */
const MAX_CHARACTERS = 1500;

/** Search by meaning looks no further than this, so a count that reaches it may be too low. */
export const NEAREST = 100;

/** "2 courses match "robots" (level: postgraduate)." It names what was understood, so that a misreading shows. */
function countOf(query: Query, total: number, subject: string): string {
  const { hasCode, unknown, conditions, notes } = query;
  const one = subject === "courses" ? "1 course matches" : `1 of the ${subject} matches`;
  const atLeast = !hasCode && query.topic && total >= NEAREST ? "At least " : "";
  const count = total === 1 ? one : `${atLeast}${total || "No"} ${subject} match`;
  if (hasCode) {
    const codes = some(unknown.map((code) => truncate(code, 30)));
    if (total === 0) return `${count} ${codes}: the catalogue has no such code.`;
    return codes ? `The catalogue has no ${codes}. ${count}.` : `${count}.`;
  }
  const topic = query.topic && ` "${truncate(query.topic, 80)}"`;
  const filters = conditions.length > 0 ? ` (${truncate(conditions.join("; "), 200)})` : "";
  if (!topic && !filters && total > 1) return `The catalogue has ${total} ${subject}.`;
  const caution = topic && total > DESCRIBED ? ["The count for a topic is approximate."] : [];
  return truncate([`${count}${topic}${filters}.`, ...caution, ...notes].join(" "), 600);
}

/** The tool's text and its artifact, from all the courses that match, best first. */
export function report(query: Query, matches: Course[], subject: string): string {
  const total = matches.length;
  const entries = matches.slice(0, query.isList ? LISTED : NAMED).map((course, i) => {
    if (total <= DESCRIBED || query.titled[0] === course) return inFull(course, query, total > 1);
    const isDescribed = query.hasCode || (!query.isList && i < DESCRIBED);
    return isDescribed ? inBrief(course, query) : inList(course, query);
  });
  const showing = (count: number): string => {
    const cut = ` Only the ${query.topic ? "best" : "first"} ${count} are shown.`;
    const heading = countOf(query, total, subject) + (count < total ? cut : "");
    return [heading, ...entries.slice(0, count)].join("\n");
  };
  let shown = entries.length;
  while (shown > 1 && showing(shown).length > MAX_CHARACTERS) shown--;

  // A model that copies out a list loses some of it, and it invents what was not found.
  const hasAnswer = query.isList || total === 0 || query.unknown.length > 0;
  const found = matches.slice(0, hasAnswer ? entries.length : shown).map(({ code }) => code);
  const answer = showing(entries.length);
  return withFindings(showing(shown), hasAnswer ? { found, total, answer } : { found, total });
}
