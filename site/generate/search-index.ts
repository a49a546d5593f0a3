// The search index is cut from the finished pages, so whatever a page says can be found.
import type { SiteFile } from "./site.ts";

export interface SearchEntry {
  url: string;
  page: string;
  heading: string;
  text: string;
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"' };

// Patterns will do, because the markup is our own and all text in it is escaped.
const textOf = (markup: string): string =>
  markup
    .replace(/<(svg|nav|button)\b.*?<\/\1\s*>|<div class="block-bar">.*?<\/div\s*>/gs, " ")
    .replace(/<\/?(span|code|a|em|strong|kbd)\b[^>]*>/g, "")
    .replace(/<[^>]*>/g, " ")
    .replace(/&(?:#(\d+)|(\w+));/g, (all, code, name) =>
      code ? String.fromCodePoint(Number(code)) : (ENTITIES[name] ?? all),
    )
    .replace(/\s+/g, " ")
    .trim();

function entriesOf({ path, body }: SiteFile): SearchEntry[] {
  const main = typeof body === "string" && /<main[^>]*data-search.*?<\/main>/s.exec(body)?.[0];
  if (!main) return [];
  const url = path.replace(/index\.html$/, "");
  const [, title, rest] = /<h1[^>]*>(.*?)<\/h1>(.*)/s.exec(main) ?? ["", url, main];
  const page = textOf(title);
  const [opening, ...sections] = rest.split(/<(h[234]|dt) id="([^"]+)"[^>]*>(.*?)<\/\1\s*>/s);
  const entries = [{ url, page, heading: page, text: textOf(opening) }];
  for (let i = 0; i < sections.length; i += 4) {
    const [, id, heading, text] = sections.slice(i, i + 4);
    entries.push({ url: `${url}#${id}`, page, heading: textOf(heading), text: textOf(text) });
  }
  return entries;
}

export const searchIndex = (files: SiteFile[]): SiteFile => ({
  path: "search.json",
  body: JSON.stringify(files.flatMap(entriesOf)),
});
