// Wikipedia's and SearXNG's search, each as a stream of result pages.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { WorkbookError } from "../system/errors.ts";
import { settings } from "../system/settings.ts";
import { wholeText } from "../documents/html.ts";
import { portOf } from "../services/network.ts";
import { guardedFetch, HttpError } from "./fetch.ts";

export interface WebResult {
  title: string;
  url: string;
  snippet: string;
}

export interface Search {
  /** The provider's address, with no slash at its end. */
  base: string;
  query: string;
  limit: number;
  signal?: AbortSignal;
}

const ATTEMPTS = 3;
/** Someone is waiting for an answer, so a longer pause is reported instead of taken. */
const MAX_WAIT_SECONDS = 45; // Wikipedia is reported to ask for up to 39.

const WikipediaReply = z.union([
  z.object({ error: z.object({ code: z.string(), info: z.string().default("") }) }),
  z.object({
    continue: z.object({ sroffset: z.number() }).optional(),
    query: z.object({ search: z.array(z.object({ title: z.string(), snippet: z.string() })) }),
  }),
]);

/** MediaWiki reports these with status 200. */
const WIKIPEDIA_IS_BUSY = /"code":\s*"(ratelimited|maxlag|cirrussearch-too-busy-error)"/;

export async function* wikipedia(search: Search): AsyncGenerator<WebResult[]> {
  for (let offset: number | undefined = 0; offset !== undefined;) {
    const parameters = new URLSearchParams({
      action: "query",
      list: "search",
      // To this search, "?" stands for any one letter.
      srsearch: search.query.replaceAll("?", " ").trim(),
      srlimit: String(search.limit),
      sroffset: String(offset),
      srprop: "snippet",
      srenablerewrites: "1",
      format: "json",
      formatversion: "2",
    });
    const url = `${search.base}/w/api.php?${parameters}`;
    const text = await fetchWithRetries("Wikipedia", url, search.signal, WIKIPEDIA_IS_BUSY);
    const reply = parse(WikipediaReply, text, search.base, "WIKIPEDIA_URL");
    if ("error" in reply) {
      const problem = `Wikipedia refused the search (${reply.error.info || reply.error.code}).`;
      throw new WorkbookError(problem, "Search with a few keywords.");
    }
    yield reply.query.search.map(({ title, snippet }) => {
      const path = encodeURIComponent(title.replaceAll(" ", "_")).replace(
        /%(2C|2F|3A)/g,
        decodeURIComponent,
      );
      return { title, url: `${search.base}/wiki/${path}`, snippet: wholeText(`<p>${snippet}</p>`) };
    });
    offset = reply.continue?.sroffset;
  }
}

const SearxngReply = z.object({
  results: z.array(
    z.object({
      url: z.string().nullish(),
      title: z.string().nullish(),
      content: z.string().nullish(),
    }),
  ),
  /** Pairs of an engine and what went wrong with it. */
  unresponsive_engines: z.array(z.array(z.unknown())).default([]),
});

export async function* searxng({ base, query, signal }: Search): AsyncGenerator<WebResult[]> {
  // "!" chooses an engine, and "!!" sends the whole search to another site.
  const q = query.replace(/(?<=^|\s)!+/g, "");
  for (let page = 1; ; page++) {
    const parameters = new URLSearchParams({ q, format: "json", pageno: String(page) });
    const text = await fetchWithRetries("SearXNG", `${base}/search?${parameters}`, signal).catch(
      (cause: unknown) => {
        if (!(cause instanceof HttpError) || cause.status !== 403) throw cause;
        const fix = "Add json to search.formats in its settings.yml, and restart it.";
        throw new WorkbookError(`SearXNG at ${base} does not give JSON (status 403).`, fix);
      },
    );
    const { results, unresponsive_engines: failed } = parse(
      SearxngReply,
      text,
      base,
      "SEARXNG_URL",
    );
    // With every engine down the status is still 200, and that is not "nothing matches".
    if (page === 1 && results.length === 0 && failed.length > 0) {
      const engines = failed.map((pair) => pair.join(": ")).join("; ");
      const problem = `SearXNG found nothing, and some of its engines failed (${engines}).`;
      throw new WorkbookError(problem, "Try other words, or try again in a few minutes.");
    }
    yield results.map(({ url, title, content }) => {
      return { title: title || url || "", url: url ?? "", snippet: content ?? "" };
    });
  }
}

const SET_CONTACT = " It allows more if you set WIKIPEDIA_CONTACT to your email address.";

/** Waits as long as a busy provider asks, within reason, and tries again. */
async function fetchWithRetries(name: string, url: string, signal?: AbortSignal, busy?: RegExp) {
  // The learner named this server, so it may be private. That opens it to searches only.
  const allow = [`${new URL(url).hostname}:${portOf(new URL(url))}`];
  for (let attempt = 1; ; attempt++) {
    let seconds = attempt;
    try {
      const text = (await guardedFetch(url, { allow, signal })).bytes.toString();
      if (!busy?.test(text)) return text;
    } catch (error) {
      if (!(error instanceof HttpError) || ![429, 503].includes(error.status)) throw error;
      seconds = secondsIn(error.retryAfter) ?? seconds;
    }
    if (attempt === ATTEMPTS || seconds > MAX_WAIT_SECONDS) {
      const when = seconds > MAX_WAIT_SECONDS ? `${seconds} seconds` : "a minute";
      const fix = `Try again in ${when}.${name === "Wikipedia" && !settings.wikipediaContact ? SET_CONTACT : ""}`;
      throw new WorkbookError(`${name} is busy, or limits your searches.`, fix);
    }
    if (seconds > 5) console.error(`${name} asks for a pause. Waiting ${seconds} seconds…`);
    await sleep(1000 * seconds, undefined, { signal });
  }
}

/** Retry-After holds either seconds or a date. */
function secondsIn(header = ""): number | undefined {
  const seconds = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds));
}

function parse<T>(shape: z.ZodType<T>, text: string, base: string, setting: string): T {
  try {
    return shape.parse(JSON.parse(text));
  } catch (cause) {
    const fix = `Check ${setting}, and that your network does not want you to sign in.`;
    throw new WorkbookError(`${base} did not answer with search results.`, fix, { cause });
  }
}
