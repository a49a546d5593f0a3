// What is at an address, as text: a page's article, a PDF, a Word file, or plain text.
import { isUtf8 } from "node:buffer";
import { cleanText, pagesOf } from "../documents/read.ts";
import { decodeBytes } from "../system/decode.ts";
import { messageOf, WorkbookError } from "../system/errors.ts";
import { declaredCharset, readableText, titleOf } from "../documents/html.ts";
import { truncate } from "../system/truncate.ts";
import { guardedFetch, type Fetched, type FetchOptions } from "./fetch.ts";

export interface WebPage {
  /** After redirects: the address to cite. */
  url: string;
  /** "" if it has none. */
  title: string;
  text: string;
}

const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

export async function readPage(address: string, options?: FetchOptions): Promise<WebPage> {
  const fetched = await guardedFetch(address, options);
  const name = truncate(fetched.url, 200);
  const { title = "", text } = await extract(fetched, name);
  if (!text.trim()) {
    const fix = "It may be a scan, or need JavaScript or a login. Search for another page.";
    throw new WorkbookError(`${name} has no text that can be read.`, fix);
  }
  return { url: fetched.url, title: truncate(cleanText(title), 120), text: cleanText(text) };
}

async function extract(fetched: Fetched, name: string): Promise<{ title?: string; text: string }> {
  const { type, bytes } = fetched;
  const label = fetched.charset ?? declaredCharset(bytes);
  const start = bytes.toString("latin1", 0, 200);
  if (start.startsWith("%PDF-") || type === DOCX) {
    const pages: string[] = [];
    for await (const { text } of pagesOf(bytes, name, "docx", { ocr: false })) pages.push(text);
    return { text: pages.join("\n\n") };
  }
  if (type ? /^(text\/|application\/xhtml\+)(html|xml)$/.test(type) : /^\s*</.test(start)) {
    try {
      const html = decodeBytes(bytes, label);
      return { title: titleOf(html), text: readableText(html) };
    } catch (cause) {
      const problem = `${name} cannot be read as HTML (${messageOf(cause)}).`;
      throw new WorkbookError(problem, "Search for another page.", { cause });
    }
  }
  if (type ? /^text\/|[/+](json|xml)$/.test(type) : isUtf8(bytes)) {
    return { text: decodeBytes(bytes, label) };
  }
  const problem = `${name} is not a page or a document (${truncate(type, 60) || "no type"}).`;
  throw new WorkbookError(problem, "Only HTML, text, PDF and DOCX can be read.");
}
