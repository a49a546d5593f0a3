// Turns characters into runs of text that say what a person sees: once, and not if struck out.
import { marked } from "../raised.ts";
import type { Field } from "./annotations.ts";
import { holds, splitWhere, type Box, type Rule } from "./geometry.ts";
import type { Glyph } from "./glyphs.ts";
import { isRightToLeft, level, middle, right, type TextRun } from "./lines.ts";

/** Old printers made bold by drawing the same text again, a little to the side. */
export function withoutOverprint(glyphs: Glyph[]): Glyph[] {
  const seen = new Map<string, Glyph[]>();
  const key = (text: string, y: number) => `${text} ${Math.round(y / 4)}`;
  return glyphs.filter((glyph) => {
    const { text, x, y, size, width, object } = glyph;
    const near = [y - 4, y, y + 4].flatMap((at) => seen.get(key(text, at)) ?? []);
    const first = near.find(
      (one) =>
        // The letters of a ligature share one place.
        (one.object !== object || one.x !== x) &&
        Math.abs(one.x - x) < Math.min(0.15 * size, 0.45 * width) &&
        Math.abs(one.y - y) < 0.15 * size,
    );
    if (first) first.isBold = true;
    else seen.set(key(text, y), [...(seen.get(key(text, y)) ?? []), glyph]);
    return !first;
  });
}

/** The characters that a line goes through, if it starts and ends with them. A plot's lines do not. */
function struckBy({ at, from, to }: Rule, glyphs: Glyph[]): Glyph[] {
  const crossed = glyphs.filter(({ x, y, width, size }) => {
    const centre = x + width / 2;
    return y - at > 0.15 * size && y - at < 0.48 * size && centre > from && centre < to;
  });
  if (!crossed.some(({ text }) => /[\p{L}\p{N}]/u.test(text))) return [];
  crossed.sort((a, b) => a.x - b.x);
  const slack = 1.2 * crossed[0].size;
  const fits = crossed[0].x - from < slack && to - right(crossed.at(-1)!) < slack;
  const covered = crossed.reduce((sum, { width }) => sum + width, 0);
  return fits && covered > 0.4 * (to - from) ? crossed : [];
}

/** Empties the characters that are struck out, and gives the lines that strike nothing out. */
export function withoutStruck(glyphs: Glyph[], across: Rule[], boxes: Box[]): [Glyph[], Rule[]] {
  const crossed = across.map((rule) => struckBy(rule, glyphs));
  const struck = new Set(crossed.flat());
  const kept = glyphs.map((glyph) => {
    const isStruck = struck.has(glyph) || boxes.some((box) => holds(box, middle(glyph)));
    return isStruck ? { ...glyph, text: "" } : glyph;
  });
  return [kept, across.filter((_, i) => crossed[i].length === 0)];
}

/** In font sizes. A wider space may be the edge of a column. */
const MAX_SPACE = 0.65;

const gapBetween = (a: TextRun, b: TextRun): number => Math.max(b.x - right(a), a.x - right(b));

export function runsOf(glyphs: Glyph[], down: Rule[]): TextRun[] {
  const apart = (group: Glyph[], next: Glyph): boolean => {
    const last = group.at(-1)!;
    const { x, y, size } = next;
    if (Math.abs(y - last.y) > 0.1 * size || Math.abs(size - last.size) > 0.05 * size) return true;
    const gap = gapBetween(last, next) / size;
    if (gap > MAX_SPACE) return true;
    if (x < last.x - size && !isRightToLeft(last.text + next.text)) return true;
    if (gap > 0.12 && next.object !== last.object && next.space !== "written") return true;
    // A cell's text may run over its border, up to the text of the next cell.
    const start = next.object === last.object ? last.x : x - size;
    const isParted = ({ at, from, to }: Rule) =>
      at > Math.max(start, group[0].x) && at < x && y > from && y < to;
    return (gap > 0.05 || next.object !== last.object) && down.some(isParted);
  };
  const runs = splitWhere(glyphs, apart).map((group): TextRun => {
    const pieces = group.map((one, i) => {
      const gap = i > 0 ? gapBetween(group[i - 1], one) / one.size : -1;
      const isSpaced = { written: gap > -0.2, inferred: gap > 0.03, none: false }[one.space];
      return isSpaced ? ` ${one.text}` : one.text;
    });
    const { y, size, drawn, aside } = group[0];
    const x = group.reduce((least, one) => Math.min(least, one.x), Infinity);
    const width = group.reduce((most, one) => Math.max(most, right(one)), x) - x;
    const isBold = group.filter((one) => one.isBold).length > group.length / 2;
    return { text: pieces.join(""), x, y, width, size, drawn, isBold, aside };
  });
  return withScripts(runs.filter(({ text }) => text.trim()));
}

/** Joins raised and lowered text to the run that it follows, or else to the one that it leads. */
function withScripts(runs: TextRun[]): TextRun[] {
  const joined = new Set<TextRun>();
  const byHeight = runs.toSorted((a, b) => a.y - b.y);
  const nearby = splitWhere(byHeight, (group, { y, size }) => y - group.at(-1)!.y > 0.7 * size + 2);
  for (const group of nearby) {
    for (const run of group.sort((a, b) => a.x - b.x)) {
      if (run.text.length > 20) continue;
      const isBase = (base: TextRun, gap: number) => {
        const rise = (base.y - run.y) / base.size;
        const isSmaller = run.size < 0.92 * base.size && run.size > 0.4 * base.size;
        const isShifted = isSmaller
          ? rise > 0.15 || rise < -0.07
          : run.size <= base.size && rise > 0.25 && gap < 0.12 * base.size && run.text.length < 4;
        const isNear = gap > -0.3 * base.size && gap < 0.25 * base.size;
        return isShifted && rise < 0.7 && rise > -0.55 && isNear && !joined.has(base);
      };
      const before = group.find((base) => isBase(base, run.x - right(base)));
      const after = group.find((base) => base.size > run.size && isBase(base, base.x - right(run)));
      const base = before ?? (/\d/.test(run.text) ? after : undefined);
      if (!base) continue;
      const text = marked(run.y < base.y ? "raised" : "lowered", run.text, before?.text ?? "");
      base.text = before ? base.text + text : text + base.text;
      const end = Math.max(right(base), right(run));
      base.x = Math.min(base.x, run.x);
      base.width = end - base.x;
      joined.add(run);
    }
  }
  return runs.filter((run) => !joined.has(run));
}

/** Puts each field's value on the line of the text beside it, as if the page drew it there. */
export function withFields(runs: TextRun[], fields: Field[]): TextRun[] {
  const placed = [...runs];
  for (const field of fields.toSorted((a, b) => a.top - b.top || a.left - b.left)) {
    const room = field.right - field.left;
    const size = Math.max(4, Math.min(10, field.bottom - field.top));
    const y = field.top + Math.min(field.bottom - field.top, 24) / 2 + 0.3 * size;
    const width = Math.min(room, 0.5 * size * field.text.length);
    const run = { text: ` ${field.text} `, x: field.left, y, width, size, drawn: 0 };
    const distance = (one: TextRun) => Math.max(0, gapBetween(one, run)) + 9 * Math.abs(one.y - y);
    const nearest = (some: TextRun[]) => some.sort((a, b) => distance(a) - distance(b)).at(0);
    const beside = nearest(placed.filter((one) => level(one, { ...run, size: 1.6 * size })));
    const neighbour = beside ?? nearest(placed.filter((one) => one.y < y));
    const isAfter = !beside || beside.x < run.x;
    const drawn = (neighbour?.drawn ?? 0) + (isAfter ? 0.01 : -0.01);
    placed.push({ ...run, y: beside?.y ?? y, drawn });
  }
  return placed;
}
