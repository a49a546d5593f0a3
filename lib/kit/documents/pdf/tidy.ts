// Undoes what printing did to a text: running heads, page numbers and broken lines.
import { lineText, rowsOf, type Line, type TextRun } from "./lines.ts";

export interface PageLayout {
  number: number;
  height: number;
  runs: TextRun[];
}

/** The share of a page's height, at its top and at its foot, where running heads stand. */
const MARGIN = 0.12;

/** The first and the last line, if they lie in the margins and stand apart from the rest. */
function marginLines({ runs, height }: PageLayout): Line[] {
  const rows = rowsOf(runs.filter(({ aside }) => !aside));
  if (rows.length < (runs.some(({ table }) => table) ? 2 : 3)) return [];
  const ends = [rows.slice(0, 2), rows.slice(-2).reverse()];
  return ends.flatMap(([line, next]) => {
    if (line.some(({ table }) => table)) return [];
    const { y, size } = line[0];
    const inMargin = y < MARGIN * height || y > (1 - MARGIN) * height;
    return inMargin && Math.abs(y - next[0].y) > 2 * size ? [line] : [];
  });
}

/** The same words at the same height, with any number that differs counting the pages. */
function repeats(line: Line, other: Line, pagesApart: number): boolean {
  const [ours, theirs] = [line, other].map((one) => lineText(one).split(/(\d+)/));
  const same = (part: string, i: number) =>
    part === theirs[i] || (i % 2 === 1 && Number(part) + pagesApart === Number(theirs[i]));
  return Math.abs(line[0].y - other[0].y) < 2 && ours.length === theirs.length && ours.every(same);
}

/** A page without the lines that nearby pages repeat. Page 1 keeps them: one may be the title. */
export function withoutRunningHeads(page: PageLayout, nearby: PageLayout[]): TextRun[] {
  const others = nearby.filter((other) => other !== page);
  const running = marginLines(page).filter((line) =>
    others.some((other) =>
      marginLines(other).some((theirs) => repeats(line, theirs, other.number - page.number)),
    ),
  );
  const dropped = new Set(page.number === 1 ? [] : running.flat());
  return page.runs.filter((run) => !dropped.has(run));
}

const MAX_KNOWN_WORDS = 50_000;
const BROKEN_WORD = /(?<!\p{L})(\p{L}+)[-‐]\n(\p{Ll}+)/gu;

/**
 * Gives a function that rejoins the broken lines of one document's pages. "well-/known" keeps its
 * hyphen and "docu-/ment" loses it, going by the words that the document has used so far.
 */
export function lineJoiner(): (text: string) => string {
  const known = new Set<string>();
  return (text) => {
    const unbroken = text.replace(BROKEN_WORD, " ").toLowerCase();
    if (known.size < MAX_KNOWN_WORDS) unbroken.match(/\p{L}+/gu)?.forEach((one) => known.add(one));
    const has = (word: string) => known.has(word.toLowerCase());
    return text
      .replace(BROKEN_WORD, (_, head: string, tail: string) =>
        !has(head + tail) && has(head) && has(tail) ? `${head}-${tail}` : head + tail,
      )
      .replace(/\u00ad\n?/g, "")
      .replace(/(?<=[^\n]{30})\n(?=\p{Ll})/gu, " ");
  };
}
