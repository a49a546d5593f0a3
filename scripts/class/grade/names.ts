// Whose hand-in a file is, read from the names that course platforms give their downloads.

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

const ENDING = /(\.(ipynb|json|txt|zip|pdf|html?|docx?|7z|rar|tar|t?gz))+$/i;
const SEPARATORS = /^[\s_.-]+|[\s_.-]+$/g;

export interface Student {
  name: string;
  /** The platform's number for them, which tells apart two students of one name. */
  id?: string;
}

export function platformStudent(part: string): Student | undefined {
  const found = PLATFORMS.map((pattern) => pattern.exec(part)?.groups).find(Boolean);
  return found && { name: found.name, id: found.id };
}

/** `parts` is a file's path within the hand-ins. Failing a platform's name, its folder names it. */
export function studentOf(parts: string[], slugs: string[]): Student {
  const named = parts.map(platformStudent).find(Boolean);
  if (named) return named;
  const stem = parts[0].replace(ENDING, "");
  const slug = slugs.find((it) => stem.toLowerCase().includes(it));
  // Browsers number a second download, and Jupyter a duplicate.
  const rest = slug && stem.replace(new RegExp(`${slug}( ?\\(\\d+\\)|-Copy\\d+)*`, "i"), "");
  return { name: rest?.replace(SEPARATORS, "") || stem };
}
