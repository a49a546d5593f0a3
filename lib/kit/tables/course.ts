// One course of a catalogue, however many rows the file spends on it. Free of Node.

/** Values under the file's own headings. Empty ones are left out. */
export type Details = Record<string, string>;

export interface Course {
  code: string;
  title: string;
  description: string;
  /** Empty in a file without levels. */
  level: string;
  /** The file's other columns, as far as all the course's rows agree. */
  details?: Details;
  /** What differs between its rows, if it has several. */
  sections?: Details[];
  /** Titles that its sections have of their own, as in a course on "Special Topics". */
  topics?: string[];
}

/** Between the levels of a course whose sections differ in level. */
export const LEVEL_SEPARATOR = " / ";

/** The text that a topic is searched in. */
export const about = ({ title, description, topics = [] }: Course): string =>
  [`${title}. ${description}`, ...topics].join(" ");

/** A course's other columns, once for each of its sections. */
export const rowsOf = ({ details, sections = [{}] }: Course): Details[] =>
  sections.map((section) => ({ ...details, ...section }));
