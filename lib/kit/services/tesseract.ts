// Reads the printed English text in a picture, with Tesseract.
import { join } from "node:path";
import { packageFolder, requireExtra } from "./extras/packages.ts";

interface Worker {
  recognize(
    image: Buffer,
    options: Record<string, string>,
    output: object,
  ): Promise<{ data: { tsv: string } }>;
  terminate(): Promise<unknown>;
}

interface Tesseract {
  createWorker(language: string, engine: number, options: object): Promise<Worker>;
}

export interface Word {
  text: string;
  /** Tesseract's own, from 0 to 100. */
  confidence: number;
  /** Its box, in pixels. */
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A byte for each pixel, dark on light. */
export interface GreyPicture {
  pixels: Uint8Array;
  width: number;
  height: number;
}

export interface TextReader {
  /** With fewer `attempts` it gives up sooner on a picture that it cannot read. */
  read(picture: GreyPicture, attempts?: number): Promise<Word[][]>;
  stop(): Promise<unknown>;
}

/** Below this, a word is marked as a guess. */
const SURE = 60;
const NEURAL_ENGINE = 1;
/** A file in Tesseract's own, virtual file system, so this holds on Windows too. */
const QUIET = { debug_file: "/dev/null" };

/** Row by row, which keeps a table's rows together. Then scattered text in uneven light. */
const ATTEMPTS: Record<string, string>[] = [
  { tessedit_pageseg_mode: "6", thresholding_method: "0" },
  { tessedit_pageseg_mode: "6", thresholding_method: "2" },
  { tessedit_pageseg_mode: "11", thresholding_method: "0" },
];

function linesIn(tsv: string): Word[][] {
  const lines = new Map<string, Word[]>();
  for (const row of tsv.split("\n")) {
    const [level, , block, paragraph, line, , ...rest] = row.split("\t");
    const [left, top, width, height, confidence] = rest.map(Number);
    const text = rest[5]?.trim();
    if (level !== "5" || !text) continue;
    const key = `${block} ${paragraph} ${line}`;
    if (!lines.has(key)) lines.set(key, []);
    lines.get(key)!.push({ text, confidence, left, top, width, height });
  }
  return [...lines.values()];
}

export const sureLetters = (words: Word[]): number =>
  words.reduce(
    (sum, { text, confidence }) =>
      sum + (confidence < SURE ? 0 : text.replace(/[^\p{L}\p{N}]/gu, "").length),
    0,
  );

export const allLetters = (words: Word[]): number =>
  words.reduce((sum, { text }) => sum + text.replace(/[^\p{L}\p{N}]/gu, "").length, 0);

/** Tesseract finds letters in fur and foliage too, but seldom a whole word that it is sure of. */
function believable(lines: Word[][]): Word[][] {
  const isClear = (word: Word): boolean => word.confidence >= 85 && allLetters([word]) >= 3;
  const words = lines.flat();
  const isClean = words.every(({ confidence }) => confidence >= 85) && allLetters(words) >= 2;
  if (!isClean && !words.some(isClear)) return [];
  const isMostlyText = sureLetters(words) >= 0.6 * allLetters(words);
  return lines.filter((line) => line.some(isClear) || (isMostlyText && allLetters(line) > 0));
}

/** Many long lines of words, which a table seldom has. */
const isProse = (lines: Word[][]): boolean =>
  lines.filter((line) => line.filter(({ text }) => /\p{L}{2}/u.test(text)).length >= 12).length >=
  6;

async function readLines(
  worker: Worker,
  { pixels, width, height }: GreyPicture,
  attempts?: number,
): Promise<Word[][]> {
  const scan = Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), pixels]);
  const read = async (options: Record<string, string>): Promise<Word[][]> =>
    linesIn(
      (await worker.recognize(scan, { ...QUIET, ...options }, { text: false, tsv: true })).data.tsv,
    );
  let best: Word[][] = [];
  for (const options of ATTEMPTS.slice(0, attempts)) {
    let lines = await read(options);
    // Row by row, two columns of prose would be shuffled together.
    if (isProse(lines)) lines = await read({ ...options, tessedit_pageseg_mode: "3" });
    const kept = believable(lines);
    if (sureLetters(kept.flat()) > 1.05 * sureLetters(best.flat())) best = kept;
    if (sureLetters(best.flat()) > 0.9 * allLetters(lines.flat())) break;
  }
  return best;
}

/** Takes a second, so start it once for many pictures. It is installed first if need be. */
export async function startTesseract(): Promise<TextReader> {
  const { createWorker } = await requireExtra<Tesseract>("tesseract");
  const worker = await createWorker("eng", NEURAL_ENGINE, {
    // Left to itself it fetches the language from the web, and saves it in the current folder.
    langPath: join(await packageFolder("tesseract", "@tesseract.js-data/eng"), "4.0.0_best_int"),
    cacheMethod: "none",
    errorHandler() {}, // The call rejects too. Without a handler the process would end.
  });
  return {
    read: (picture, attempts) => readLines(worker, picture, attempts),
    stop: () => worker.terminate(),
  };
}

/** A doubtful word is followed by (?). */
export const wordText = ({ text, confidence }: Word): string =>
  confidence < SURE ? `${text}(?)` : text;
