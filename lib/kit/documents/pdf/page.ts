// All that one page of a PDF shows, as runs of text.
import { readAnnotations } from "./annotations.ts";
import { readDrawing, type Drawing } from "./drawing.ts";
import { areaOf, holds, type Rules } from "./geometry.ts";
import { hideGlyphs, readGlyphs, type PageText } from "./glyphs.ts";
import { middle, type TextRun } from "./lines.ts";
import type { Pdf } from "./pdfium.ts";
import { runsOf, withFields, withoutOverprint, withoutStruck } from "./runs.ts";
import { readTicks } from "./ticks.ts";

export interface PageContent {
  runs: TextRun[];
  rules: Rules;
  height: number;
  comments: string[];
  /** Whether its words are, or may be, in a picture or in a font that does not say what they are. */
  needsOcr: boolean;
}

/** A scan often carries some real text: a page number, a stamp, or a notice about a signature. */
const MAX_STAMP_LENGTH = 600;
/** A few lines of letters that were turned into outlines have this many curves. */
const OUTLINED_CURVES = 1000;

function isScan({ glyphs, isOverlay }: PageText, drawing: Drawing, area: number): boolean {
  if (glyphs.length === 0) return drawing.pictures.length > 0 || drawing.curves > OUTLINED_CURVES;
  if (isOverlay) return false;
  // Some scanners store a page in strips.
  const share = drawing.pictures.reduce((sum, box) => sum + areaOf(box), 0) / area;
  const over = glyphs.filter((one) => drawing.pictures.some((box) => holds(box, middle(one))));
  if (share > 0.5) return over.length < MAX_STAMP_LENGTH;
  return share > 0.15 && glyphs.length < MAX_STAMP_LENGTH / 4;
}

export function readPage(pdf: Pdf, page: number): PageContent {
  const text = readGlyphs(pdf, page);
  const drawing = readDrawing(pdf, page, text.place);
  const { fields, comments, struck } = readAnnotations(pdf, page, text.place);
  const isGarbled = text.unknown > 0.3;
  const shown = isGarbled ? [] : withoutOverprint(text.glyphs);
  const [ticks, letters] = readTicks(drawing.shapes, shown, fields);
  const [glyphs, across] = withoutStruck(letters, drawing.rules.across, struck);
  const rules = { ...drawing.rules, across };
  const area = pdf.api.FPDF_GetPageWidthF(page) * pdf.api.FPDF_GetPageHeightF(page);
  const needsOcr = isGarbled || isScan(text, drawing, area);
  // The page's own text is exact, so OCR is to read only the rest.
  if (needsOcr) hideGlyphs(pdf, shown);
  return {
    runs: withFields(runsOf(glyphs, rules.down), [...fields, ...ticks]),
    rules,
    height: text.height,
    comments,
    needsOcr,
  };
}
