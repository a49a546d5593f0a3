// The search index is cut from the finished pages, so whatever a page says can be found.
import type { SiteFile } from "./site.ts";

export interface SearchEntry {
  url: string;
  page: string;
  heading: string;
  text: string;
  /** A whole file of code or data. */
  isListing?: boolean;
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " " };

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

const FOLD = /<details class="fold" id="([^"]+)">\s*<summary>(.*?)<\/summary>(.*?)<\/details>/gs;
/** A hit would give away the answer. */
const QUIZ_OPTION = /<details class="option .*?<\/details>/gs;

/** A section, then each of its folds, so that a hit there can open the fold. */
function withFolds(section: Omit<SearchEntry, "text">, markup: string): SearchEntry[] {
  const folds = [...markup.matchAll(FOLD)].map(([, id, summary, body]) => ({
    url: `${section.url.split("#")[0]}#${id}`,
    page: `${section.page} · ${section.heading}`,
    heading: textOf(summary.replace(/<small>.*<\/small>/s, "")),
    text: textOf(body),
    isListing: id.startsWith("file-") || undefined,
  }));
  const text = textOf(markup.replace(FOLD, "").replace(QUIZ_OPTION, ""));
  return [{ ...section, text }, ...folds];
}

function entriesOf({ path, body }: SiteFile): SearchEntry[] {
  const main = typeof body === "string" && /<main[^>]*data-search.*?<\/main>/s.exec(body)?.[0];
  if (!main) return [];
  const url = path.replace(/index\.html$/, "");
  const [, title, rest] = /<h1[^>]*>(.*?)<\/h1>(.*)/s.exec(main) ?? ["", url, main];
  const page = textOf(title);
  const [opening, ...sections] = rest.split(/<(h[234]|dt) id="([^"]+)"[^>]*>(.*?)<\/\1\s*>/s);
  const entries = withFolds({ url, page, heading: page }, opening);
  for (let i = 0; i < sections.length; i += 4) {
    const [, id, heading, text] = sections.slice(i, i + 4);
    entries.push(...withFolds({ url: `${url}#${id}`, page, heading: textOf(heading) }, text));
  }
  return entries;
}

export const searchIndex = (files: SiteFile[]): SiteFile => ({
  path: "search.json",
  body: JSON.stringify(files.flatMap(entriesOf)),
});
