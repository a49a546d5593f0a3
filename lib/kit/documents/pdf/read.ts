// A PDF's text, one page at a time.
import { startTesseract, type TextReader } from "../../services/tesseract.ts";
import { messageOf, WorkbookError } from "../../system/errors.ts";
import type { Page } from "../page.ts";
import { withAlignedTables } from "./aligned-tables.ts";
import { pageText, readingOrder } from "./layout.ts";
import { rowsOf } from "./lines.ts";
import { readPage, type PageContent } from "./page.ts";
import { openPdf, type Pdf } from "./pdfium.ts";
import { withRuledTables } from "./ruled-tables.ts";
import { readScan } from "./scan.ts";
import { lineWriter } from "./table-writer.ts";
import { lineJoiner, withoutRunningHeads } from "./tidy.ts";

const MAX_PAGES = 10_000;
const XFA_FORM = 2;

/** How far to look for a running head. Left and right pages often have different ones. */
const NEARBY = 2;

type Layout = Omit<PageContent, "needsOcr"> & Pick<Page, "scan" | "ocrFault"> & { number: number };

const NOTHING = { runs: [], rules: { across: [], down: [] }, height: 0, comments: [] };

export async function* readPdf(bytes: Buffer, name: string, ocr: boolean): AsyncGenerator<Page> {
  const pdf = await openPdf(bytes, name);
  const pages = pdf.api.FPDF_GetPageCount(pdf.document);
  if (pages > MAX_PAGES) {
    throw new WorkbookError(`${name} has more than ${MAX_PAGES} pages.`, "Split it into parts.");
  }
  if (pdf.api.FPDF_GetFormType(pdf.document) === XFA_FORM) {
    const problem = `${name} is an XFA form, whose pages only Adobe's programs can show.`;
    throw new WorkbookError(problem, "Open it in Adobe Reader, and print it to a PDF.");
  }
  let tesseract: Promise<TextReader> | undefined;
  const reader = ocr ? () => (tesseract ??= startTesseract()) : undefined;
  try {
    const joinLines = lineJoiner();
    const writeLine = lineWriter();
    const nearby = new Map<number, Layout>();
    for (let page = 1; page <= pages; page++) {
      nearby.delete(page - NEARBY - 1);
      for (let number = page; number <= Math.min(page + NEARBY, pages); number++) {
        if (!nearby.has(number)) nearby.set(number, await readLayout(pdf, number, reader));
      }
      const layout = nearby.get(page)!;
      const runs = withoutRunningHeads(layout, [...nearby.values()]);
      const lines = readingOrder(runs, (column) => withAlignedTables(column, layout.rules));
      const body = pageText(lines, (line) => writeLine(line, page));
      const text = [joinLines(body), ...layout.comments.map((one) => `Comment: ${one}`)].join(
        "\n\n",
      );
      const { scan, ocrFault } = layout;
      yield { text, page, pages, ...(scan && { scan }), ...(ocrFault && { ocrFault }) };
    }
  } finally {
    await tesseract?.then((started) => started.stop()).catch(() => {});
  }
}

/** A damaged page gives no runs. */
async function readLayout(
  pdf: Pdf,
  number: number,
  reader?: () => Promise<TextReader>,
): Promise<Layout> {
  const page = pdf.api.FPDF_LoadPage(pdf.document, number - 1);
  if (!page) return { ...NOTHING, number };
  try {
    const own = readPage(pdf, page);
    const content = own.needsOcr ? await withOcr(pdf, page, own, reader) : own;
    const runs = withAlignedTables(withRuledTables(content.runs, content.rules), content.rules);
    return { ...content, runs, number };
  } finally {
    pdf.api.FPDF_ClosePage(page);
  }
}

async function withOcr(
  pdf: Pdf,
  page: number,
  own: PageContent,
  reader?: () => Promise<TextReader>,
): Promise<Omit<Layout, "number">> {
  if (!reader) return { ...own, scan: "unread" };
  try {
    const { runs, height, turn } = await readScan(pdf, page, reader);
    if (runs.length === 0) return { ...own, scan: "unread" };
    // Text on a page that had to be turned has no place among the scan's lines, and goes after them.
    const shift = turn === 0 && Math.abs(height - own.height) < 2 ? 0 : height;
    const kept = own.runs.map((run) => ({ ...run, y: run.y + shift }));
    const all = rowsOf([...runs, ...kept]).flat();
    const inOrder = kept.length > 0 && shift === 0 ? all : [...runs, ...kept];
    const numbered = inOrder.map((run, drawn) => ({ ...run, drawn }));
    return { ...NOTHING, runs: numbered, height, comments: own.comments, scan: "read" };
  } catch (error) {
    return { ...own, scan: "unread", ocrFault: messageOf(error) };
  }
}
