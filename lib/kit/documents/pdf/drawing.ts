// What a page draws besides text: straight lines, small shapes and pictures.
import { boxAround, splitWhere } from "./geometry.ts";
import type { Box, Place, Point, Rule, Rules } from "./geometry.ts";
import type { Pdf } from "./pdfium.ts";

/** A small closed or open figure, such as a check box or the tick in it. */
export interface Shape extends Box {
  points: Point[];
  isOutline: boolean;
  isColoured: boolean;
}

export interface Drawing {
  rules: Rules;
  shapes: Shape[];
  pictures: Box[];
  /** How many segments are curved. Letters that were turned into outlines have very many. */
  curves: number;
}

const PATH = 2;
const PICTURE = 3;
const GROUP = 5;
const CURVE_TO = 1;
const MOVE_TO = 2;

/** In points: a filled box as thin as this is a line, and ends as near as this meet. */
const THIN = 2.5;
const MAX_SHAPE_SIDE = 24;
/** Of 255, in each of red, green and blue. */
const PALE = 200;
/** More is a map or a plot, whose lines are not worth comparing. */
const MAX_RULES = 2000;

function joined(rules: Rule[]): Rule[] {
  const levels = splitWhere(
    rules.sort((a, b) => a.at - b.at),
    (level, { at }) => at - level[0].at > 1,
  );
  const whole: Rule[] = [];
  for (const level of levels) {
    let last: Rule | undefined;
    for (const rule of level.sort((a, b) => a.from - b.from)) {
      if (last && rule.from <= last.to + THIN) last.to = Math.max(last.to, rule.to);
      else whole.push((last = { ...rule }));
    }
  }
  return whole.length > MAX_RULES ? [] : whole;
}

export function readDrawing(pdf: Pdf, page: number, upright: Place): Drawing {
  const { api } = pdf;
  const rules: Rules = { across: [], down: [] };
  const drawing: Drawing = { rules, shapes: [], pictures: [], curves: 0 };

  function addIfThin(points: Point[]): void {
    const { left, top, right, bottom } = boxAround(points);
    const width = right - left;
    const height = bottom - top;
    if (height <= THIN && width > Math.max(2 * height, 1.5)) {
      rules.across.push({ at: top + height / 2, from: left, to: right });
    } else if (width <= THIN && height > Math.max(2 * width, 1.5)) {
      rules.down.push({ at: left + width / 2, from: top, to: bottom });
    }
  }

  function addPath(path: number, place: Place): void {
    const [isFilled, isStroked] = pdf.integers(2, (to) =>
      api.FPDFPath_GetDrawMode(path, to, to + 4),
    );
    const segments = Array.from({ length: api.FPDFPath_CountSegments(path) }, (_, i) => {
      const one = api.FPDFPath_GetPathSegment(path, i);
      const [x, y] = pdf.floats(2, (to) => api.FPDFPathSegment_GetPoint(one, to, to + 4));
      return { point: place(x, y), type: api.FPDFPathSegment_GetType(one) };
    });
    const figures = splitWhere(segments, (_, { type }) => type === MOVE_TO);
    for (const figure of figures) {
      const points = figure.map(({ point }) => point);
      const curves = figure.filter(({ type }) => type === CURVE_TO).length;
      drawing.curves += curves / 3;
      const box = boxAround(points);
      if (Math.max(box.right - box.left, box.bottom - box.top) <= MAX_SHAPE_SIDE) {
        const fill = pdf.integers(3, (to) =>
          api.FPDFPageObj_GetFillColor(path, to, to + 4, to + 8, to + 12),
        );
        // A filled path with a hole in it is a frame.
        const isFrame = figures.length === 2 && isFilled > 0;
        const isColoured = isFilled > 0 && !isFrame && Math.min(...fill) < PALE;
        drawing.shapes.push({ ...box, points, isOutline: isStroked > 0 || isFrame, isColoured });
      }
      if (!isStroked) addIfThin(points);
      for (let i = 1; isStroked && i < figure.length; i++) {
        if (figure[i].type !== CURVE_TO) addIfThin([points[i - 1], points[i]]);
      }
    }
  }

  function add(object: number, outer: Place): void {
    const type = api.FPDFPageObj_GetType(object);
    if (![PATH, PICTURE, GROUP].includes(type)) return;
    const [a, b, c, d, e, f] = pdf.floats(6, (to) => api.FPDFPageObj_GetMatrix(object, to));
    const place: Place = (x, y) => outer(a * x + c * y + e, b * x + d * y + f);
    if (type === PATH) return addPath(object, place);
    if (type === PICTURE) {
      const corners = [place(0, 0), place(0, 1), place(1, 0), place(1, 1)];
      addIfThin(corners);
      return void drawing.pictures.push(boxAround(corners));
    }
    for (let i = 0, count = api.FPDFFormObj_CountObjects(object); i < count; i++) {
      add(api.FPDFFormObj_GetObject(object, i), place);
    }
  }

  for (let i = 0, count = api.FPDFPage_CountObjects(page); i < count; i++) {
    add(api.FPDFPage_GetObject(page, i), upright);
  }
  return { ...drawing, rules: { across: joined(rules.across), down: joined(rules.down) } };
}
