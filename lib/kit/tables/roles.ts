// What a catalogue's other columns are for, as far as their headings tell. Free of Node.

/** The first that fits counts, so "Section Credit Hours" holds credits. */
const HEADINGS = {
  link: /\b(url|link|e ?mail|website)\b/,
  topic: /\b(section|class) (title|name|topic)\b|^(topic|topic title|subtitle)$/,
  prerequisites: /\b(pre ?req|pre ?requisite|prerequisite|entry requirement|prior knowledge)/,
  credits: /\b(credits?|ects|units?|points|cp|hp|cfu)\b|^(hours|hrs)$/,
  teacher:
    /\b(teacher|instructor|lecturer|professor|tutor|coordinator|conven[eo]r|examiner|leader|do[cz]ent)s?\b|\b(staff|taught by)\b/,
  section: /^(class )?(section|sec|group)( (no|number|id|code))?$|^(crn|class (nbr|number))$/,
  language: /\blang(uages?)?\b/,
  term: /\b(term|semester|trimester|session|period|year|quarter|offered)s?\b/,
  type: /^((section|class|schedule|meeting) )?type$|\b(component|mode|format|delivery)\b/,
  place: /\b(room|building|location|campus|venue)s?\b/,
  time: /\b(day|weekday|time|timetable|schedule|meeting|meet|when|start|begin|end)s?\b/,
  department:
    /\b(department|dept|faculty|school|subject|discipline|institute|program(me)?|field)s?\b/,
};

export type Role = keyof typeof HEADINGS;

/** "courseName" and "Course_name:" both give "course name". */
export const headingWords = (heading: string): string =>
  heading
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|\(s\)/gu, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

const roles = new Map<string, Role | undefined>();

export function roleOf(heading: string): Role | undefined {
  if (!roles.has(heading)) {
    const words = headingWords(heading);
    const role = (Object.keys(HEADINGS) as Role[]).find((one) => HEADINGS[one].test(words));
    roles.set(heading, role);
  }
  return roles.get(heading);
}

const OFFERING: (Role | undefined)[] = [
  "section",
  "topic",
  "term",
  "type",
  "time",
  "place",
  "teacher",
  "language",
];

/** Whether the column tells one offering of a course from another. */
export const isAboutOffering = (heading: string): boolean => OFFERING.includes(roleOf(heading));
