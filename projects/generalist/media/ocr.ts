// Reads the printed English text in a picture, with Tesseract.
import { join } from "node:path";
import { withPicture } from "../../../lib/kit/pictures/read.ts";
import { packageFolder, requireExtra } from "../extras/packages.ts";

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
}

export type LineReader = (path: string) => Promise<Word[][]>;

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

/** Tesseract expects a scan: dark on light, with letters some 30 pixels high. */
async function likeAScan(path: string): Promise<Buffer> {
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
  const header = Buffer.from(`P5 ${info.width} ${info.height} 255\n`);
  return Buffer.concat([header, isDark ? data.map((value) => 255 - value) : data]);
}

function linesIn(tsv: string): Word[][] {
  const lines = new Map<string, Word[]>();
  for (const row of tsv.split("\n")) {
    const [level, , block, paragraph, line, , , , , , confidence, text] = row.split("\t");
    if (level !== "5" || !text?.trim()) continue;
    const key = `${block} ${paragraph} ${line}`;
    if (!lines.has(key)) lines.set(key, []);
    lines.get(key)!.push({ text: text.trim(), confidence: Number(confidence) });
  }
  return [...lines.values()];
}

const sureLetters = (words: Word[]): number =>
  words.reduce(
    (sum, { text, confidence }) =>
      sum + (confidence < SURE ? 0 : text.replace(/[^\p{L}\p{N}]/gu, "").length),
    0,
  );

const allLetters = (words: Word[]): number =>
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

async function readLines(worker: Worker, path: string): Promise<Word[][]> {
  const scan = await likeAScan(path);
  const read = async (options: Record<string, string>): Promise<Word[][]> =>
    linesIn(
      (await worker.recognize(scan, { ...QUIET, ...options }, { text: false, tsv: true })).data.tsv,
    );
  let best: Word[][] = [];
  for (const options of ATTEMPTS) {
    let lines = await read(options);
    // Row by row, two columns of prose would be shuffled together.
    if (isProse(lines)) lines = await read({ ...options, tessedit_pageseg_mode: "3" });
    const kept = believable(lines);
    if (sureLetters(kept.flat()) > 1.05 * sureLetters(best.flat())) best = kept;
    if (sureLetters(best.flat()) > 0.9 * allLetters(lines.flat())) break;
  }
  return best;
}

/** Starts Tesseract, which takes a second, once for all the pictures that `work` reads. */
export async function withTesseract<T>(work: (read: LineReader) => Promise<T>): Promise<T> {
  const { createWorker } = await requireExtra<Tesseract>("tesseract");
  const worker = await createWorker("eng", NEURAL_ENGINE, {
    // Left to itself it fetches the language from the web, and saves it in the current folder.
    langPath: join(await packageFolder("tesseract", "@tesseract.js-data/eng"), "4.0.0_best_int"),
    cacheMethod: "none",
    errorHandler() {}, // The call rejects too. Without a handler the process would end.
  });
  try {
    return await work((path) => readLines(worker, path));
  } finally {
    await worker.terminate();
  }
}

/** A doubtful word is followed by (?). */
export const asText = (lines: Word[][]): string =>
  lines
    .map((line) =>
      line.map(({ text, confidence }) => (confidence < SURE ? `${text}(?)` : text)).join(" "),
    )
    .join("\n");

/** The text in a picture, line by line. Empty if it holds none. */
export const readText = async (path: string): Promise<string> =>
  asText(await withTesseract((read) => read(path)));
