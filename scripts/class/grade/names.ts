// A student's name, as a course platform or the student wrote it into a file's or a folder's name.

/** From the most specific to the loosest. */
const PLATFORMS: RegExp[] = [
  // Moodle: Ada Lovelace_1234567_assignsubmission_file_
  /^(?<name>.+?)_(?<id>\d+)_assignsubmission_/,
  // Blackboard: Lab 1_alovelace_attempt_2026-03-02-10-15-00_05-graph.ipynb
  /^.+?_(?<name>.+)_attempt_\d{4}(-\d\d){5}/,
  // Brightspace: 12345-67890 - Ada Lovelace - Mar 2, 2026 1015 AM
  /^(?<id>\d+)-\d+ ?- ?(?<name>.+?) ?- (?=[^-]*\d{4})/,
  // Canvas: lovelaceada_LATE_12345_6789012_05-graph.ipynb
  /^(?<name>[^_]+)_(?:LATE_|late_)?(?<id>\d+)_\d{4,}_/,
];

const ENDING = /(\.(ipynb|json|txt|md|[jt]s|zip|pdf|html?|docx?|odt|7z|rar|tar|t?gz))+$/i;
const SEPARATORS = /^[\s_.,–—-]+|[\s_.,–—-]+$/g;
/** What browsers, file managers, Jupyter and people add to tell versions of a file apart. */
const VERSION =
  /\(\d+\)|(?<![^\s_.(-])(copy( of|\d*)|untitled\d*|v\d+|final|draft|backup|late|solved|notebooks)(?![^\s_.)-])/gi;

export interface Student {
  name: string;
  /** The platform's number for them, which tells apart two students of one name. */
  id?: string;
}

/** The same for "Ada Lovelace" and "ada_lovelace". */
export const studentKey = ({ name, id }: Student): string =>
  JSON.stringify([name.toLowerCase().replace(/[\s_]+/g, " "), id]);

/** `parts` is a file's path within the hand-ins. */
export function platformStudent(parts: string[]): Student | undefined {
  const matches = PLATFORMS.flatMap((pattern) => parts.map((part) => pattern.exec(part)?.groups));
  const found = matches.find(Boolean);
  return found && { name: found.name, id: found.id };
}

export const withoutEnding = (part: string): string => part.replace(ENDING, "");

const patternOf = (slug: string) => new RegExp(slug.replaceAll("-", "[ _-]?"), "i");

export const slugIn = (part: string, slugs: string[]): string | undefined =>
  slugs.find((slug) => patternOf(slug).test(part));

/** "Ada" for "05-graph - Ada (1).ipynb". Empty if it names only a lesson or a version. */
export function nameIn(part: string, slugs: string[]): string {
  const slug = slugIn(part, slugs);
  return withoutEnding(slug ? part.replace(patternOf(slug), " ") : part)
    .replace(VERSION, "")
    .replaceAll("()", "")
    .replace(SEPARATORS, "")
    .replace(/^[([](.*)[)\]]$/, "$1");
}
