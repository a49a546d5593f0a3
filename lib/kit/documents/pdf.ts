// A PDF's text, one page at a time, through PDF.js.
import { getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { messageOf, WorkbookError } from "../system/errors.ts";
import { pageText, readingOrder, type TextRun } from "./layout.ts";
import { lineJoiner, withoutRunningHeads, type PageLayout } from "./tidy.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type PdfPage = Awaited<ReturnType<Pdf["getPage"]>>;

const MAX_PAGES = 10_000;

/** How far to look for a running head. Left and right pages often have different ones. */
const NEARBY = 2;

/** A scan often carries a few real characters: a page number, or the scanner's stamp. */
const STAMP_LENGTH = 60;

export async function* readPdf(
  bytes: Buffer,
  name: string,
): AsyncGenerator<{ text: string; page: number; pages: number }> {
  const pdf = await open(bytes, name);
  try {
    const { numPages: pages } = pdf;
    if (pages > MAX_PAGES) {
      throw new WorkbookError(`${name} has more than ${MAX_PAGES} pages.`, "Split it into parts.");
    }
    const joinLines = lineJoiner();
    const nearby = new Map<number, PageLayout>();
    for (let page = 1; page <= pages; page++) {
      nearby.delete(page - NEARBY - 1);
      for (let number = page; number <= Math.min(page + NEARBY, pages); number++) {
        if (!nearby.has(number)) nearby.set(number, await readPageLayout(pdf, number));
      }
      const runs = withoutRunningHeads(nearby.get(page)!, [...nearby.values()]);
      yield { text: joinLines(pageText(readingOrder(runs))), page, pages };
      if (page % 100 === 0) await pdf.cleanup(); // PDF.js keeps every font that it has met.
    }
  } finally {
    await pdf.loadingTask.destroy();
  }
}

async function open(bytes: Buffer, name: string): Promise<Pdf> {
  try {
    // A copy, because PDF.js empties the array that it is given.
    return await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  } catch (cause) {
    if ((cause as Error).name === "PasswordException") {
      const fix = "Open it with its password, and save or print a copy that has none.";
      throw new WorkbookError(`${name} is encrypted.`, fix, { cause });
    }
    const problem = `${name} is a damaged PDF (${messageOf(cause).replace(/\.$/, "")}).`;
    throw new WorkbookError(problem, "Download or export it again.", { cause });
  }
}

/** A page that is scanned, damaged or set in a font with no letters gives no runs. */
async function readPageLayout(pdf: Pdf, number: number): Promise<PageLayout> {
  const nothing = { number, height: 0, runs: [] };
  const page = await pdf.getPage(number).catch(() => undefined);
  if (!page) return nothing;
  try {
    const { runs, height } = await upright(page);
    const text = runs.map((run) => run.text).join("");
    const unreadable = text.match(/[\p{Cc}\p{Co}\ufffd]/gu)?.length ?? 0;
    if (text === "" || unreadable > 0.3 * text.length) return nothing;
    if (text.length < STAMP_LENGTH && (await isScan(page))) return nothing;
    return { number, height, runs };
  } catch {
    return nothing;
  } finally {
    page.cleanup();
  }
}

/** The page's runs, with the page turned so that most of its text runs from left to right. */
async function upright(page: PdfPage): Promise<{ runs: TextRun[]; height: number }> {
  const { items } = await page.getTextContent();
  const texts = items.flatMap((item) => ("str" in item && item.str.trim() ? [item] : []));
  const turnOf = ([a, b]: number[]) => (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + 4) % 4;
  const letters = [0, 0, 0, 0];
  for (const { transform, str } of texts) letters[turnOf(transform)] += str.length;
  const turn = letters.indexOf(Math.max(...letters));
  const view = page.getViewport({ scale: 1, rotation: 90 * turn });

  const runs = texts.map(({ str, transform, width }, drawn) => {
    const [x, y] = view.convertToViewportPoint(transform[4], transform[5]) as number[];
    const size = Math.hypot(transform[2], transform[3]) || 1;
    // Text that runs another way, such as a stamp up the margin, goes last and parts no columns.
    const isAside = turnOf(transform) !== turn;
    return { text: str, x, y: isAside ? view.height + 2 * size * drawn : y, width, size, drawn };
  });
  return { runs, height: view.height };
}

/** Whether a picture covers most of the page. */
async function isScan(page: PdfPage): Promise<boolean> {
  const { OPS } = await getResolvedPDFJS();
  const pictures = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  const { fnArray, argsArray } = await page.getOperatorList();
  const { width, height } = page.getViewport({ scale: 1 });
  // A picture fills the unit square, so its area is the scale of the transforms in force.
  const areas = [1];
  return fnArray.some((op, i) => {
    const area = areas.at(-1) ?? 1;
    if (op === OPS.save) areas.push(area);
    if (op === OPS.restore) areas.pop();
    if (op === OPS.transform) {
      const [a, b, c, d] = argsArray[i] as number[];
      areas.splice(-1, 1, area * Math.abs(a * d - b * c));
    }
    return pictures.includes(op) && area > 0.5 * width * height;
  });
}
