// Reads the printed English text in a picture file.
import { withPicture } from "../../../lib/kit/pictures/read.ts";
import {
  startTesseract,
  wordText,
  type GreyPicture,
  type Word,
} from "../../../lib/kit/services/tesseract.ts";

export type LineReader = (path: string) => Promise<Word[][]>;

/** Tesseract expects a scan: dark on light, with letters some 30 pixels high. */
async function likeAScan(path: string): Promise<GreyPicture> {
  const { data, info } = await withPicture(path, async (picture) => {
    const { width, height } = await picture.metadata();
    const longest = Math.max(width, height);
    const side = longest < 1200 ? Math.min(1600, longest * 2) : Math.min(longest, 3000);
    return picture
      .resize(side, side, { fit: "inside" })
      .toColourspace("b-w")
      .raw()
      .toBuffer({ resolveWithObject: true });
  });
  const isDark = data.reduce((sum, value) => sum + value, 0) / data.length < 100;
  const pixels = isDark ? data.map((value) => 255 - value) : data;
  return { pixels, width: info.width, height: info.height };
}

/** Starts Tesseract once for all the pictures that `work` reads. */
export async function withTesseract<T>(work: (read: LineReader) => Promise<T>): Promise<T> {
  const tesseract = await startTesseract();
  try {
    return await work(async (path) => tesseract.read(await likeAScan(path)));
  } finally {
    await tesseract.stop();
  }
}

export const asText = (lines: Word[][]): string =>
  lines.map((line) => line.map(wordText).join(" ")).join("\n");

/** The text in a picture, line by line. Empty if it holds none. */
export const readText = async (path: string): Promise<string> =>
  asText(await withTesseract((read) => read(path)));
