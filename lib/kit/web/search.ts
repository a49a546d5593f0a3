// One search, whichever provider the WEB setting names.
import { WorkbookError } from "../system/errors.ts";
import { truncate } from "../system/truncate.ts";
import { checkSearch } from "../vectors/search.ts";
import { parseAddress } from "../services/network.ts";
import { settings } from "../system/settings.ts";
import { SAMPLE_SITE } from "./address.ts";
import { checkWebIsOn } from "./network.ts";
import { searxng, wikipedia, type WebResult } from "./providers.ts";

export type { WebResult };

const MAX_RESULT_PAGES = 10;

export async function findPages(
  query: string,
  limit = 5,
  signal?: AbortSignal,
): Promise<WebResult[]> {
  checkWebIsOn();
  checkSearch(query, limit);
  if (!/[\p{L}\p{N}]/u.test(query)) return [];
  const provider = settings.web === "wikipedia" ? wikipedia : searxng;
  const found = new Map<string, WebResult>();
  let pages = 0;
  try {
    for await (const results of provider({ base: providerAddress(), query, limit, signal })) {
      const before = found.size;
      for (const result of results.filter(isWebPage).map(shortened)) {
        if (!found.has(result.url)) found.set(result.url, result);
      }
      if (found.size >= limit || found.size === before || ++pages === MAX_RESULT_PAGES) break;
    }
  } catch (error) {
    // A rate limit on a later page is no reason to throw away the earlier ones.
    if (found.size === 0 || !(error instanceof WorkbookError)) throw error;
  }
  return [...found.values()].slice(0, limit);
}

function providerAddress(): string {
  if (settings.web === "sample") return SAMPLE_SITE;
  if (settings.web === "wikipedia") {
    const written = settings.wikipediaUrl.replace(/^(?!\w+:\/\/)/, "https://");
    return parseAddress(written, 443, "WIKIPEDIA_URL").replace(/\/(wiki|w)(\/.*)?$/, "");
  }
  if (!settings.searxngUrl) {
    const fix = "Set it to your server, such as http://127.0.0.1:8080. See site/docs/web.md.";
    throw new WorkbookError("WEB is searxng, but SEARXNG_URL is not set.", fix);
  }
  return parseAddress(settings.searxngUrl, 8080, "SEARXNG_URL").replace(/\/search$/, "");
}

const isWebPage = ({ url }: WebResult): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

/** A stranger wrote these, and they go to a terminal and into a small context window. */
function shortened({ title, url, snippet }: WebResult): WebResult {
  const line = (text: string, length: number) => truncate(text.replace(/\p{Cc}/gu, " "), length);
  return { title: line(title, 120), url: new URL(url).href, snippet: line(snippet, 240) };
}
