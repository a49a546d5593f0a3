import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pagesOf, type Page } from "../../../../lib/kit/documents/read.ts";

export const fixture = (name: string): Buffer =>
  readFileSync(join(import.meta.dirname, "fixtures", name));

export async function readPages(
  name: string,
  content: Uint8Array | string = fixture(name),
  ocr = false,
): Promise<Page[]> {
  const pages: Page[] = [];
  for await (const page of pagesOf(Buffer.from(content), name, undefined, { ocr }))
    pages.push(page);
  return pages;
}

/** The lines of all the pages, without the empty ones. */
export async function readLines(name: string, content?: Uint8Array | string): Promise<string[]> {
  return (await readPages(name, content)).flatMap(({ text }) => text.split("\n")).filter(Boolean);
}
