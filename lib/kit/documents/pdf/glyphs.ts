// The characters of a page, each with its place.
import { symbolIn } from "../symbols.ts";
import { boxAround, median, type Place } from "./geometry.ts";
import type { TextRun } from "./lines.ts";
import type { Pdf } from "./pdfium.ts";

export interface Glyph extends TextRun {
  /** What stands before it: a space in the file, one that PDFium infers, or nothing. */
  space: "written" | "inferred" | "none";
  /** The instruction that drew it. A table's cells are seldom drawn by the same one. */
  object: number;
}

export interface PageText {
  glyphs: Glyph[];
  place: Place;
  height: number;
  /** The share of the characters whose font does not say which letters they are. */
  unknown: number;
  /** Whether most of it is invisible, like the text that OCR lays over a scan. */
  isOverlay: boolean;
}

interface Style {
  font: string;
  handle: number;
  size: number;
  /** Quarter turns, counterclockwise. */
  turn: number;
  isBold: boolean;
  isInvisible: boolean;
}

const STROKED = 2;
const INVISIBLE = 3;
/** PDFium's code for a hyphen at the end of a line. */
const LINE_END_HYPHEN = 2;

function styleOf(pdf: Pdf, text: number, index: number, object: number): Style {
  const { api } = pdf;
  const [a, b, c, d] = pdf.floats(4, (to) => api.FPDFText_GetMatrix(text, index, to));
  const handle = api.FPDFTextObj_GetFont(object);
  const font = pdf.text((to, size) => api.FPDFFont_GetBaseFontName(handle, to, size), "utf8");
  const mode = api.FPDFTextObj_GetTextRenderMode(object);
  const size = api.FPDFText_GetFontSize(text, index);
  return {
    font,
    handle,
    size: Math.abs(size) * Math.hypot(c, d) || 1,
    turn: (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + (size < 0 ? 6 : 4)) % 4,
    isBold: /bold|black|heavy|demi|-medi(ital)?$|(CM|SF)(SS)?BX/i.test(font) || mode === STROKED,
    isInvisible: mode === INVISIBLE,
  };
}

/** The page is turned so that most of its text runs from left to right. */
function upright(turn: number, [left, top, right, bottom]: number[]): [Place, number] {
  const places: Place[] = [
    (x, y) => [x - left, top - y],
    (x, y) => [y - bottom, x - left],
    (x, y) => [right - x, y - bottom],
    (x, y) => [top - y, right - x],
  ];
  return [places[turn], turn % 2 ? right - left : top - bottom];
}

function readCharacters(pdf: Pdf, page: number) {
  const { api } = pdf;
  const text = api.FPDFText_LoadPage(page);
  const styles = new Map<number, Style>();
  const found = [];
  let space: Glyph["space"] = "none";
  for (let i = 0, count = api.FPDFText_CountChars(text); i < count; i++) {
    const code = api.FPDFText_GetUnicode(text, i);
    const character =
      code === LINE_END_HYPHEN ? "-" : String.fromCodePoint(Math.min(code, 0x10ffff));
    const object = api.FPDFText_GetTextObject(text, i);
    if (!object || !character.trim()) {
      if (space !== "written") space = api.FPDFText_IsGenerated(text, i) ? "inferred" : "written";
      continue;
    }
    if (!styles.has(object)) styles.set(object, styleOf(pdf, text, i, object));
    const style = styles.get(object)!;
    const letter = symbolIn(style.font, character);
    found.push({
      letter,
      space,
      object,
      style,
      origin: pdf.doubles(2, (to) => api.FPDFText_GetCharOrigin(text, i, to, to + 8)),
      box: pdf.floats(4, (to) => api.FPDFText_GetLooseCharBox(text, i, to)),
      isUnknown: /[\p{Cc}\p{Co}\ufffd]/u.test(letter),
    });
    space = "none";
  }
  api.FPDFText_ClosePage(text);
  return found;
}

export function readGlyphs(pdf: Pdf, page: number): PageText {
  const { api } = pdf;
  const shown = api.FPDFPage_GetRotation(page);
  // On a page that is shown turned, PDFium would sort each line by the wrong coordinate.
  api.FPDFPage_SetRotation(page, 0);
  let found = readCharacters(pdf, page);
  const counts = [0, 1, 2, 3].map(
    (turn) => found.filter(({ style }) => style.turn === turn).length,
  );
  const turn = found.length > 0 ? counts.indexOf(Math.max(...counts)) : shown;
  api.FPDFPage_SetRotation(page, turn);
  if (turn > 0) found = readCharacters(pdf, page);
  api.FPDFPage_SetRotation(page, shown);

  const bounds = pdf.floats(4, (to) => api.FPDF_GetPageBoundingBox(page, to));
  const [place, height] = upright(turn, bounds);
  const glyphs = found.map(({ letter, space, object, style, origin, box }, drawn): Glyph => {
    const [own] = upright(style.turn, bounds);
    const [x, y] = own(origin[0], origin[1]);
    const width = Math.max(0, boxAround([own(box[0], box[1]), own(box[2], box[3])]).right - x);
    const { size, isBold } = style;
    const glyph = { text: letter, x, y, width, size, drawn, isBold, space, object };
    // Text that runs another way, such as a stamp up the margin, goes last and parts no columns.
    if (style.turn === turn) return glyph;
    return { ...glyph, y: y + 1e5 * (style.turn + 1), aside: place(origin[0], origin[1]) };
  });
  correctSizes(
    glyphs,
    found.map(({ style }) => style.handle),
  );
  const share = (some: unknown[]) => some.length / (found.length || 1);
  const unknown = share(found.filter(({ isUnknown }) => isUnknown));
  const isOverlay = share(found.filter(({ style }) => style.isInvisible)) > 0.5;
  return { glyphs, place, height, unknown, isOverlay };
}

/** Keeps them out of a picture of the page. The file is not changed. */
export function hideGlyphs({ api }: Pdf, glyphs: Glyph[]): void {
  for (const { object } of glyphs) api.FPDFTextObj_SetTextRenderMode(object, INVISIBLE);
}

/** A font of bitmaps has a scale of its own. Its letters are about half as wide as its true size. */
function correctSizes(glyphs: Glyph[], fonts: number[]): void {
  for (const font of new Set(fonts)) {
    const own = glyphs.filter((_, i) => fonts[i] === font);
    const ratio = median(own.map(({ width, size }) => width / size));
    if (ratio > 3 || (ratio > 0 && ratio < 0.1)) for (const one of own) one.size *= 2 * ratio;
  }
}
