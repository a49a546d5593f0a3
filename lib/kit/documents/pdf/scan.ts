// Reads a page by OCR, from a picture of it.
import { allLetters, sureLetters, wordText } from "../../services/tesseract.ts";
import type { GreyPicture, TextReader, Word } from "../../services/tesseract.ts";
import { median, splitWhere } from "./geometry.ts";
import type { TextRun } from "./lines.ts";
import type { Pdf } from "./pdfium.ts";

/** A4 at about 250 dots to the inch. */
const LONGEST_SIDE = 3000;
const GREY = 1;

/** The share of letters that Tesseract must be sure of. It is less on a page that is on its side. */
const LEGIBLE = 0.7;

function render({ api, bytes }: Pdf, page: number, turn: number): GreyPicture & { scale: number } {
  const sides = [api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page)];
  const scale = LONGEST_SIDE / Math.max(...sides);
  // PDFium pads each row to four bytes.
  const pixels = sides.map((side) => 4 * Math.ceil((side * scale) / 4));
  const [width, height] = turn % 2 ? pixels.reverse() : pixels;
  const bitmap = api.FPDFBitmap_CreateEx(width, height, GREY, 0, 0);
  api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, -1);
  api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, turn, 0);
  const picture = {
    pixels: bytes(api.FPDFBitmap_GetBuffer(bitmap), width * height),
    width,
    height,
  };
  api.FPDFBitmap_Destroy(bitmap);
  return { ...picture, scale };
}

/** Words on one line share a baseline here, although the paper may have been fed in at an angle. */
function runsOf(lines: Word[][], scale: number): TextRun[] {
  const size = median(lines.flat().map(({ height }) => height)) * 1.3;
  let drawn = 0;
  return lines.flatMap((line) => {
    // A table's borders are read as letters.
    const words = line.filter(({ text }) => !/^[|_]+$/.test(text));
    const y = median(words.map(({ top, height }) => top + height));
    const apart = (group: Word[], { left }: Word) =>
      left - group.at(-1)!.left - group.at(-1)!.width > size;
    return splitWhere(words, apart).map((group) => ({
      text: group.map(wordText).join(" "),
      x: group[0].left / scale,
      y: y / scale,
      width: (group.at(-1)!.left + group.at(-1)!.width - group[0].left) / scale,
      size: size / scale,
      drawn: drawn++,
    }));
  });
}

/** No runs if nothing is legible. Paper is tried each way up, and a photo only as it is shown. */
export async function readScan(
  pdf: Pdf,
  page: number,
  start: () => Promise<TextReader>,
): Promise<{ runs: TextRun[]; height: number; turn: number }> {
  for (const turn of [0, 1, 3, 2]) {
    const picture = render(pdf, page, turn);
    const { pixels, height, scale } = picture;
    if (pixels.every((grey) => Math.abs(grey - pixels[0]) < 32)) break;
    const isPaper =
      pixels.reduce((sum, grey) => sum + (grey > 150 ? 1 : 0), 0) > 0.7 * pixels.length;
    const lines = await (await start()).read(picture, isPaper && turn === 0 ? 2 : 1);
    const words = lines.flat();
    if (sureLetters(words) > LEGIBLE * allLetters(words)) {
      return { runs: runsOf(lines, scale), height: height / scale, turn };
    }
    if (!isPaper) break;
  }
  return { runs: [], height: 0, turn: 0 };
}
