// Decides which columns hold the code, the title, the description and the level.
import { WorkbookError } from "../system/errors.ts";
import type { Table } from "./csv.ts";
import { headingWords, roleOf } from "./roles.ts";

const FIELDS = ["code", "title", "description", "level"] as const;
type Field = (typeof FIELDS)[number];
type ColumnMap = Partial<Record<Field, string>>;

/** Places in the header. -1 stands for a column that the file does without. */
export interface Columns {
  /** Two places for a code such as "BOT" and "210". */
  code: number[];
  title: number;
  description: number;
  level: number;
  others: { heading: string; place: number }[];
  /** Each choice that the headings did not make plain. */
  assumed: string[];
}

const EXAMPLE = 'COURSES_COLUMNS="code=SKU,title=Name,description=Notes,level=Aisle"';

const list = (names: string): string[] => names.split(/\s+/);

/** The usual headings, best first, as `bare` writes them. */
const NAMES = {
  code: list(`code kurskod kurscode modulcode modulnummer vakcode cursuscode emnekode codigo codice
    kod kode`),
  subject: list(`subjectcode subj subject prefix subjectprefix subjectarea deptcode departmentcode
    dept department`),
  number: list(
    "number catalognumber cataloguenumber catalognbr catalogno catalog num no nbr nr crse",
  ),
  id: list("subjectcode id identifier catalogid ref reference"),
  title:
    list(`title name fullname longtitle fulltitle titlelong longname subjecttitle subjectname shorttitle
    titel kursnamn kursname modulname modultitel naam emnenavn titre intitule titulo nombre nome
    titolo nazwa descr`),
  description: list(`description desc longdescription descriptionlong descrlong catalogdescription
    fulldescription shortdescription summary overview synopsis abstract content contents about
    outline syllabus aims objectives learningoutcomes beschreibung inhalt beskrivning innehall
    beschrijving descripcion descricao descrizione opis`),
  level: list(`level studylevel levelofstudy levelofstudies academiclevel degreelevel educationlevel
    educationallevel cycle studycycle career academiccareer acadcareer creditlevel fheqlevel
    scqflevel eqflevel nfqlevel difficulty difficultylevel niveau niva nivel livello`),
  /** A heading that is only this word holds the code in some files and the title in others. */
  either: list("course courses module class"),
};

/** A heading without its case, spaces and punctuation, unless that is all there is ("#"). */
const plain = (heading: string): string => headingWords(heading).replaceAll(" ", "") || heading;

/** "Name of the course (English)" and "CourseName" both give "name". */
const bare = (heading: string): string =>
  plain(headingWords(heading).replace(/( in)? (en|eng|english)$|^english /, ""))
    .replace(/^(course|module|unit|crse)(unit)?(?=..)|of(the)?(course|module)$/, "")
    .replace(/^class(?=title|name|description|code|level)/, "");

export function parseColumnMap(columns: string): ColumnMap {
  const map: ColumnMap = {};
  // Split only before "word=", so that a heading may hold a comma.
  for (const pair of columns.split(/[,;](?=\s*\w+\s*=)/).filter((one) => one.trim())) {
    const [, left = "", heading = ""] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
    const field = FIELDS.find((one) => one === left.trim().toLowerCase());
    if (!field || field in map || (isRequired(field) && !heading.trim())) {
      throw new WorkbookError(
        `COURSES_COLUMNS has "${pair.trim()}", which is not one of ${FIELDS.join(", ")} with a heading.`,
        `Name each at most once, like this: ${EXAMPLE}.`,
      );
    }
    map[field] = heading.trim();
  }
  return map;
}

const isRequired = (field: Field): boolean => field === "code" || field === "title";

const USUAL = new Set(Object.values(NAMES).flat());

export function isHeading(cell: string, map: ColumnMap): boolean {
  if (cell === "" || cell.length > 200) return false;
  const mapped = Object.values(map).flatMap((heading) => [heading, ...heading.split("+")]);
  return USUAL.has(bare(cell)) || mapped.some((heading) => plain(heading) === plain(cell));
}

export function findColumns(table: Table, map: ColumnMap, name: string): Columns {
  const { header } = table;
  const headings = header.filter(Boolean).map((cell) => `"${cell.slice(0, 40)}"`);
  const found = `Its headers are ${headings.slice(0, 30).join(", ")}.`;

  const chosen: Record<Field, number[]> = { code: [], title: [], description: [], level: [] };
  const isFree = (place: number) => !Object.values(chosen).flat().includes(place);
  for (const field of FIELDS) chosen[field] = mappedPlaces(header, map[field] ?? "");
  for (const field of FIELDS.filter((one) => !(one in map))) {
    chosen[field] = usualPlaces(table, field, isFree);
  }

  const missing = FIELDS.filter((one) => chosen[one].length === 0 && (isRequired(one) || map[one]));
  if (missing.length > 0) {
    throw new WorkbookError(
      `${name} has no column ${missing.map((field) => `"${map[field] ?? field}"`).join(" or ")}. ${found}`,
      `Rename them, or say which is which in .env, like this: ${EXAMPLE} (description and level are optional).`,
    );
  }
  const isDoubled = (field: Field, place: number) =>
    header[place] === map[field]
      ? header.lastIndexOf(header[place]) !== place
      : header.some((cell, i) => i !== place && plain(cell) === plain(header[place]));
  const twice = FIELDS.find((field) => chosen[field].some((place) => isDoubled(field, place)));
  if (twice) {
    const problem = `${name} has more than one column for "${twice}". ${found}`;
    throw new WorkbookError(problem, "Rename or delete one of them.");
  }

  const assumed = FIELDS.filter((field) => !(field in map)).flatMap((field) => {
    const names = chosen[field].map((place) => header[place]);
    if (names.length === 0) return field === "description" ? ["no column is a description"] : [];
    const isPlain = names.length === 1 && bare(names[0]) === field;
    return isPlain ? [] : [`the ${field} is "${names.join('" + "')}"`];
  });
  const others = header.flatMap((cell, place) => {
    // A second column of one name must not replace the first.
    const suffix = header.indexOf(cell) < place ? ` (column ${place + 1})` : "";
    const heading = `${cell.replace(/\s*:$/, "").replaceAll("_", " ").trim()}${suffix}`;
    const isRowNumber = /^(Unnamed: \d+)?$/.test(cell);
    return isFree(place) && !isRowNumber ? [{ heading, place }] : [];
  });
  const { code, title, description, level } = chosen;
  return {
    code,
    title: title[0],
    description: description[0] ?? -1,
    level: level[0] ?? -1,
    others,
    assumed,
  };
}

/** The column that COURSES_COLUMNS names, or the two of "Subject+Number". */
function mappedPlaces(header: string[], wanted: string): number[] {
  const placeOf = (heading: string) =>
    header.includes(heading)
      ? header.indexOf(heading)
      : header.findIndex((cell) => plain(cell) === plain(heading));
  if (!wanted) return [];
  if (placeOf(wanted) >= 0) return [placeOf(wanted)];
  const parts = wanted.split("+").map((part) => placeOf(part.trim()));
  return parts.includes(-1) ? [] : parts;
}

function usualPlaces(
  { header, rows }: Table,
  field: Field,
  isFree: (place: number) => boolean,
): number[] {
  const free = header.flatMap((cell, place) => (cell && isFree(place) ? [place] : []));
  const named = (names: string[]) =>
    names.flatMap((name) => {
      const places = free.filter((place) => bare(header[place]) === name);
      // "Title" is a better title than "Class title", and "Course name" a better one than "Name".
      const rank = (place: number) =>
        [field, `course${name}`, name].findIndex((one) => one === plain(header[place])) + 1 || 4;
      return places.sort((a, b) => rank(a) - rank(b));
    });
  const valuesAt = (place: number) => rows.map(({ cells }) => cells[place]).filter(Boolean);
  const mostly = (pattern: RegExp) => (place: number) => {
    const values = valuesAt(place);
    return values.filter((value) => pattern.test(value)).length > 0.8 * values.length;
  };

  if (field === "title") return [...named(NAMES.title), ...named(NAMES.either)].slice(0, 1);
  if (field === "level") return named(NAMES.level).slice(0, 1);
  if (field === "description") {
    const isLink = mostly(/^https?:\/\/\S+$/);
    const prose = free.filter((place) => !roleOf(header[place]) && mostly(/^.{60}/)(place));
    return [...named(NAMES.description), ...prose].filter((place) => !isLink(place)).slice(0, 1);
  }

  const isNumber = mostly(/^\p{Lu}?\d[^]{0,15}$/u);
  const isWholeCode = mostly(/^(?=.{0,20}$)(?=.*\d)(?=.*\p{Lu})[\p{Lu}\d ._/&-]+[a-z]?$/u);
  const subjects = named(NAMES.subject);
  const isPrefix = mostly(/^[\p{Lu}&_ -]{1,10}$/u);
  const [code] = named(NAMES.code);
  const [number] = named([...NAMES.number, ...NAMES.either]).filter(isNumber);
  // Whatever its heading, a column of capitals just before the number is the subject.
  const prefix = [...subjects, ...free.filter((place) => place + 1 === number)].find(isPrefix);
  /** Whether one number is used under several subjects, so that it is no code alone. */
  const isShared = (place: number, subject: number) => {
    const pairs = rows
      .filter(({ cells }) => cells[place])
      .map(({ cells }) => `${cells[subject]} ${cells[place]}`);
    return new Set(pairs).size > new Set(valuesAt(place)).size;
  };
  if (code !== undefined) {
    if (number !== undefined && mostly(/^\p{Lu}{1,10}$/u)(code) && isShared(code, number))
      return [code, number];
    const isPart =
      prefix !== undefined && isNumber(code) && (prefix + 1 === code || isShared(code, prefix));
    return isPart ? [prefix, code] : [code];
  }
  if (number !== undefined && prefix !== undefined) return [prefix, number];
  const ids = named([...NAMES.number, ...NAMES.either, ...NAMES.id]);
  const whole = [...ids, ...free.filter((place) => !roleOf(header[place]))].find(isWholeCode);
  if (whole !== undefined) return [whole];
  if (number !== undefined && subjects.length > 0 && isShared(number, subjects[0]))
    return [subjects[0], number];
  return ids
    .filter(mostly(/^\S{1,40}$/))
    .filter((place) => !NAMES.either.includes(plain(header[place])) || isNumber(place))
    .slice(0, 1);
}
