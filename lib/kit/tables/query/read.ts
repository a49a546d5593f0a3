// Reads a query by the catalogue's own vocabulary: its codes, titles, levels and other values.
// What is left over is the topic.
import { rowsOf, type Course, type Details } from "../course.ts";
import { findCodes, readPrefixes } from "./codes.ts";
import { readLevels } from "./levels.ts";
import { readNumbers } from "./numbers.ts";
import { correctSlips } from "./slips.ts";
import { readTimes } from "./times.ts";
import {
  isContent,
  keysOf,
  phraseOf,
  take,
  tokenize,
  wordAt,
  type Filter,
  type Reading,
  type Token,
} from "./tokens.ts";
import { readAbsences, readValues } from "./values.ts";
import { isPartOfPhrase, occurs, vocabularyOf, type Vocabulary } from "./vocabulary.ts";

export interface Query {
  /** Whether it holds a code, real or not. Then nothing is ranked. */
  hasCode: boolean;
  named: Course[];
  /** Codes that the catalogue does not have. */
  unknown: string[];
  /** The courses that pass every filter. */
  fitting: Course[];
  /** The filters in words, such as "level: postgraduate". */
  conditions: string[];
  /** Whether one section of a course passes them. */
  passes(row: Details, course: Course): boolean;
  /** What is left to search for. Empty means all that fit. */
  topic: string;
  /** Those of `fitting` whose title is the topic. */
  titled: Course[];
  /** Whether it asks for a list or a count, and not about a course. */
  isList: boolean;
  /** The columns that it asks about. */
  headings: string[];
  notes: string[];
}

const LONGEST_TITLE = 16;
const GENERAL =
  /^(all|every(thing)?|any(thing)?|list|count|many|total|available|offer(ed)?|catalog(ue)?|course|clas(se)?|module|subject|study)$/;
const COUNTING = /^\W*(how many|number of|count|list|all|every)\b/i;

/** Stop words that can also start or end a topic: "first aid", "time series", "social class". */
const MAY_BE_TOPIC =
  /^(time|first|new|good|best|code|class|study|level|one|student|information|university|full|total|running)$/;

/** `subject` is what the rows are, as a plural noun. */
export function readQuery(query: string, courses: Course[], subject = "courses"): Query {
  const vocabulary = vocabularyOf(courses);
  const { named, unknown, rest: typed } = findCodes(query, courses);
  const rest = correctSlips(typed, vocabulary.words);
  const tokens = tokenize(rest, subject);
  const reading: Reading = { tokens, filters: [], notes: [] };

  // A title is set aside first, so that "Graduate Seminar" is not read as a level.
  const title = findTitle(tokens, vocabulary);
  for (const token of title) token.isTaken = true;
  readLevels(reading, courses);
  readTimes(reading, vocabulary);
  readNumbers(reading, vocabulary);
  readAbsences(reading, vocabulary);
  readValues(reading, vocabulary);
  readPrefixes(reading, courses);
  const filters = reading.filters.map((filter) => negated(filter, tokens));
  const hasCode = named.length + unknown.length > 0;
  const asked = takeHeadings(tokens, vocabulary, hasCode || title.length + filters.length > 0);
  for (const token of title) Object.assign(token, { isTaken: false, isFiller: false });

  const { topic, keys } = topicOf(rest, tokens);
  const groups = grouped(filters);
  const passes = (row: Details, course: Course) =>
    groups.every((group) => group.some((filter) => filter.holds(row, course)));
  // Neither a condition that cannot be checked nor "what time is it" asks for a list of everything.
  const nouns = keysOf(subject);
  const isGeneral =
    tokens.length === 0 || tokens.some(({ key }) => GENERAL.test(key) || nouns.includes(key));
  const isUnanswerable = !topic && filters.length === 0 && (reading.notes.length > 0 || !isGeneral);
  const fits = (course: Course) =>
    !isUnanswerable && rowsOf(course).some((row) => passes(row, course));
  const fitting = filters.length > 0 || isUnanswerable ? courses.filter(fits) : courses;
  return {
    hasCode,
    named,
    unknown,
    fitting,
    conditions: groups.map(
      (group) => `${group[0].heading}: ${group.map(({ label }) => label).join(" or ")}`,
    ),
    passes,
    topic,
    titled: (vocabulary.titles.get(keys) ?? []).filter(fits),
    isList: !hasCode && (!topic || (COUNTING.test(query) && asked.length === 0)),
    headings: [...new Set(asked)],
    notes: [...new Set(reading.notes)],
  };
}

/** The longest title in the query. One word, or a department's name, counts only as the whole query. */
function findTitle(tokens: Token[], { titles, columns }: Vocabulary): Token[] {
  for (let length = Math.min(LONGEST_TITLE, tokens.length); length > 0; length--) {
    for (let from = 0; from + length <= tokens.length; from++) {
      const run = tokens.slice(from, from + length);
      if (!titles.has(run.map(({ key }) => key).join(" "))) continue;
      const isDepartment = columns.some(
        (one) => one.role === "department" && one.items.has(phraseOf(run)),
      );
      if (length === tokens.length || (length > 1 && !isDepartment && run.some(isContent)))
        return run;
    }
  }
  return [];
}

/** "not on Monday", "except CS". */
function negated(filter: Filter, tokens: Token[]): Filter {
  let before = filter.at - 1;
  while (tokens[before]?.isFiller) before--;
  if (!/^(not|non|no|except|excluding|without)$/.test(wordAt(tokens, before))) return filter;
  take(tokens, before);
  return {
    ...filter,
    label: `not ${filter.label}`,
    isRequired: true,
    holds: (row, course) => !filter.holds(row, course),
  };
}

/** A section must pass one filter of each group. */
function grouped(filters: Filter[]): Filter[][] {
  const groups = new Map<string | Filter, Filter[]>();
  for (const filter of filters.toSorted((a, b) => a.at - b.at)) {
    const key = filter.isRequired ? filter : filter.heading;
    groups.set(key, [...(groups.get(key) ?? []), filter]);
  }
  return [...groups.values()];
}

/** In "prerequisites of robotics" the first word asks for a column. In "credit risk" it does not. */
function takeHeadings(tokens: Token[], vocabulary: Vocabulary, hasMore: boolean): string[] {
  const columnsOf = ({ key }: Token) => vocabulary.columns.filter(({ names }) => names.has(key));
  const hasTopic = tokens.some((token) => isContent(token) && columnsOf(token).length === 0);
  return tokens.flatMap((token, i) => {
    if (token.isTaken || columnsOf(token).length === 0) return [];
    const isSetApart = /^(of|for|does|do|is|are)$/.test(tokens[i + 1]?.word ?? "");
    const isTopic = occurs(vocabulary.titleText, [token]) ? !isSetApart : !(hasTopic || hasMore);
    if (!token.isFiller && (isTopic || isPartOfPhrase(vocabulary.text, tokens, i))) return [];
    if (!token.isFiller) take(tokens, i);
    return columnsOf(token).map(({ heading }) => heading);
  });
}

/** The words that no reader took, as they were typed, without the asking before and after them. */
function topicOf(query: string, tokens: Token[]): { topic: string; keys: string } {
  let first = tokens.findIndex(isContent);
  let last = tokens.findLastIndex(isContent);
  if (first < 0) return { topic: "", keys: "" };
  while (MAY_BE_TOPIC.test(wordAt(tokens, first - 1))) first--;
  if (MAY_BE_TOPIC.test(wordAt(tokens, last + 1))) last++;
  const kept = tokens.slice(first, last + 1);
  const pieces = kept.map(({ start, text, isTaken }, i) => {
    // What follows a word may belong to it, as in "C++".
    const end =
      kept[i + 1]?.start ??
      start + text.length + /^[+#]*/.exec(query.slice(start + text.length))![0].length;
    return isTaken ? " " : query.slice(start, end);
  });
  const keys = kept.filter(({ isTaken }) => !isTaken).map(({ key }) => key);
  return { topic: pieces.join("").replace(/\s+/g, " ").trim(), keys: keys.join(" ") };
}
