// Any supported file as plain text. What cannot be read is an error that names the file.
import { readFile, stat } from "node:fs/promises";
import { basename, extname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { decodeText } from "../system/decode.ts";
import { codeOf, messageOf, WorkbookError } from "../system/errors.ts";
import { formatBytes } from "../system/meter.ts";
import { declaredCharset, wholeText } from "./html.ts";

/** A page, or the whole text of a file that has no pages. A page with no text has "". */
export interface Page {
  text: string;
  /** Counted from 1 as a PDF viewer does, whatever number is printed on it. */
  page?: number;
  pages?: number;
}

type Kind = "pdf" | "docx" | "html" | "text";

const KINDS: Record<string, Kind> = {
  ".pdf": "pdf",
  ".docx": "docx",
  ".html": "html",
  ".htm": "html",
  ".xhtml": "html",
  ".md": "text",
  ".markdown": "text",
  ".txt": "text",
  ".text": "text",
  "": "text", // README, LICENSE
};

export const MAX_BYTES: Record<Kind, number> = { pdf: 500e6, docx: 100e6, html: 20e6, text: 20e6 };

function kindOf(name: string): Kind {
  const ending = extname(name).toLowerCase();
  if (Object.hasOwn(KINDS, ending)) return KINDS[ending];
  throw new WorkbookError(
    `${name} is of a type that cannot be read (${ending}).`,
    "Save it as PDF, DOCX, HTML, Markdown or text.",
  );
}

export async function readBytes(path: string, name: string): Promise<Buffer> {
  const limit = MAX_BYTES[kindOf(name)];
  const cannotOpen = (cause: unknown): never => {
    const problem = `${name} cannot be opened (${codeOf(cause) ?? messageOf(cause)}).`;
    throw new WorkbookError(problem, "Check that it exists, and that you may read it.", { cause });
  };
  const stats = await stat(path).catch(cannotOpen);
  if (!stats.isFile()) throw new WorkbookError(`${name} is not a file.`, "Name a saved document.");
  if (stats.size > limit) {
    const problem = `${name} is over the limit of ${formatBytes(limit)} for its type.`;
    throw new WorkbookError(problem, "Split it into parts.");
  }
  return readFile(path).catch(cannotOpen);
}

/** The pages of a file's bytes, one at a time, so that a long PDF is never in memory as text. */
export async function* pagesOf(bytes: Buffer, name: string, known?: Kind): AsyncGenerator<Page> {
  if (bytes.length === 0) throw new WorkbookError(`${name} is empty.`, "Save or copy it again.");
  const kind = bytes.toString("latin1", 0, 5) === "%PDF-" ? "pdf" : (known ?? kindOf(name));
  if (kind === "pdf") {
    const { readPdf } = await import("./pdf.ts");
    for await (const page of readPdf(bytes, name)) yield { ...page, text: cleanText(page.text) };
    return;
  }
  const text = await { docx: readDocx, html: readHtml, text: decode }[kind](bytes, name);
  // A form feed is how plain text marks the end of a page.
  const pages = text.replace(/\f\s*$/, "").split("\f");
  for (const [i, one] of pages.entries()) {
    yield { text: cleanText(one), ...(pages.length > 1 && { page: i + 1, pages: pages.length }) };
  }
}

/** All of a file's pages at once, as they are indexed. */
export async function readDocument(path: string): Promise<Page[]> {
  const pages: Page[] = [];
  const name = basename(path);
  for await (const page of pagesOf(await readBytes(path, name), name)) pages.push(page);
  return pages;
}

/** One spelling for what looks the same, and no codes that a terminal would obey. */
export const cleanText = (text: string): string =>
  stripVTControlCharacters(text)
    .normalize("NFC")
    .replace(/[ﬀ-ﬆ]/g, (ligature) => ligature.normalize("NFKC"))
    .replace(/[\u0085\u2028\u2029\v]/g, "\n")
    .replace(/\p{Zs}/gu, " ")
    .replace(/[^\P{Cc}\n\t]|[\u00ad\u200b\ufeff]/gu, "")
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();

const decode = (bytes: Buffer, name: string, label?: string): string =>
  decodeText(bytes, name, "Save it as UTF-8 text, PDF or DOCX.", label);

function readHtml(bytes: Buffer, name: string): string {
  const html = decode(bytes, name, declaredCharset(bytes));
  try {
    return wholeText(html);
  } catch (cause) {
    const problem = `${name} cannot be read as HTML (${messageOf(cause)}).`;
    throw new WorkbookError(problem, "Print it to a PDF from your browser.", { cause });
  }
}

/**
 * Mammoth drops a simple field, such as a caption's number or a merged name, and any equation. A
 * field's saved text is kept. An equation is only marked, since ½ without its layout would be 12.
 */
function withoutGaps(part: Uint8Array): Buffer<ArrayBuffer> {
  const xml = Buffer.from(part)
    .toString("latin1")
    .replace(/<\/?(w:fldSimple|m:oMathPara)\b(?:"[^"<]*"|[^"<>])*>/g, "")
    .replace(/<m:oMath(\s[^<>]*)?(?<!\/)>.*?(<\/m:oMath>|$)/gs, "<w:r><w:t>[equation]</w:t></w:r>");
  return Buffer.from(xml, "latin1");
}

async function readDocx(bytes: Buffer, name: string): Promise<string> {
  // Word wraps an encrypted document in the container of its old format.
  if (bytes.toString("hex", 0, 4) === "d0cf11e0") {
    const encrypted = bytes.includes(Buffer.from("EncryptedPackage", "utf16le"));
    throw new WorkbookError(
      `${name} is ${encrypted ? "encrypted" : "in Word's old format"}.`,
      "Open it, and save a copy as DOCX with no password.",
    );
  }
  const { default: mammoth } = await import("mammoth");
  const { unzipSync, zipSync } = await import("fflate");
  try {
    let xmlBytes = 0;
    const parts = unzipSync(bytes, {
      filter: ({ name, originalSize }) =>
        /\.(xml|rels)$/.test(name) && (xmlBytes += originalSize) <= MAX_BYTES.docx,
    });
    if (xmlBytes > MAX_BYTES.docx) throw new Error(`it unpacks to ${formatBytes(xmlBytes)}`);
    for (const [path, xml] of Object.entries(parts)) parts[path] = withoutGaps(xml);
    const buffer = Buffer.from(zipSync(parts, { level: 0 }));
    // By way of HTML, which keeps a table's rows and the footnotes. Pictures are left unread.
    const convertImage = mammoth.images.imgElement(async () => ({ src: "" }));
    const { value: html } = await mammoth.convertToHtml({ buffer }, { convertImage });
    // Mammoth starts a list again after any other paragraph, so its numbers would not be Word's.
    return wholeText(html.replace(/<(\/?)ol>/g, "<$1ul>"));
  } catch (cause) {
    const problem = `${name} cannot be read as a Word document (${messageOf(cause)}).`;
    throw new WorkbookError(problem, "Open it, and save it again as DOCX or PDF.", { cause });
  }
}
