// Check boxes that are only drawn, as in a printed web page or a form that was flattened.
import { box as checkBox } from "../symbols.ts";
import type { Field } from "./annotations.ts";
import type { Shape } from "./drawing.ts";
import { holds, type Box, type Point } from "./geometry.ts";
import type { Glyph } from "./glyphs.ts";
import { middle, right } from "./lines.ts";

/** In points. A smaller box is a bullet, or a point of a plot. */
const MIN_SIDE = 7;
/** More is a plot. */
const MAX_SHAPES = 1500;

const sideOf = (box: Box): number => Math.max(box.right - box.left, box.bottom - box.top);
const centreOf = (box: Box): Point => [(box.left + box.right) / 2, (box.top + box.bottom) / 2];

function isBox(shape: Shape): boolean {
  const width = shape.right - shape.left;
  const height = shape.bottom - shape.top;
  const touches = (edge: (point: Point) => number) =>
    shape.points.filter((one) => edge(one) < 0.2).length > 1;
  const edges = [
    ([x]: Point) => x - shape.left,
    ([x]: Point) => shape.right - x,
    ([, y]: Point) => y - shape.top,
    ([, y]: Point) => shape.bottom - y,
  ];
  return width >= MIN_SIDE && Math.abs(width - height) < 0.1 * width && edges.every(touches);
}

/** The boxes that stand on a line of text, and the characters that are left: a tick may be one. */
export function readTicks(shapes: Shape[], glyphs: Glyph[], fields: Field[]): [Field[], Glyph[]] {
  const ticks: Field[] = [];
  const marks = new Set<Glyph>();
  const boxes = shapes.length > MAX_SHAPES ? [] : shapes.filter(isBox);
  for (const box of boxes.sort((a, b) => sideOf(b) - sideOf(a))) {
    const side = sideOf(box);
    if ([...fields, ...ticks].some((one) => holds(one, centreOf(box)))) continue;
    const written = glyphs.filter((one) => holds(box, middle(one)));
    if (written.length > 1 || written.some(({ text }) => !/[xX✓✔✕✖✗✘×●•]/.test(text))) continue;
    const isLabel = (one: Glyph) =>
      !written.includes(one) &&
      one.y > box.top + side / 2 &&
      one.y < box.bottom + side / 2 &&
      side < 2.2 * one.size &&
      Math.max(one.x - box.right, box.left - right(one)) < 20 * one.size;
    if (!glyphs.some(isLabel)) continue;
    const inside = shapes.filter((one) => sideOf(one) < 1.5 * side && holds(box, centreOf(one)));
    const isTicked =
      written.length > 0 ||
      inside.some((one) => (isBox(one) ? sideOf(one) < 0.7 * side : sideOf(one) > 0.25 * side));
    // A box of solid colour is a key to a chart.
    if (!isTicked && (!inside.some((one) => one.isOutline) || inside.some((one) => one.isColoured)))
      continue;
    for (const one of written) marks.add(one);
    ticks.push({ ...box, text: checkBox(isTicked) });
  }
  return [ticks, glyphs.filter((one) => !marks.has(one))];
}
