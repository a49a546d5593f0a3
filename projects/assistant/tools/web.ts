// Lesson 12's tools as the assistant's: they give sources, which the agent reads and cites.
import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { withFindings, type Source, type ToolTraits } from "../../../lib/kit/chat/tool-traits.ts";
import { keywordsOf } from "../../../lib/kit/documents/terms.ts";
import { messageOf, WorkbookError } from "../../../lib/kit/system/errors.ts";
import * as web from "../../../lib/web.ts";
import { bestExtracts } from "../extracts.ts";
import { withSources } from "./documents.ts";

const PAGES_TO_READ = 2;

/** A closing bracket belongs to an address only if the address opened one. */
const addressesIn = (request: string): string[] =>
  (request.match(/\bhttps?:\/\/[^\s<>"]*[^\s<>".,;:!?'’”]/gi) ?? []).map((url) =>
    url.includes("(") ? url : url.replace(/[)\]]+$/, ""),
  );

/** A page is one source whatever it holds, so that its text cannot pose as another's citation. */
async function readSource(url: string, question: string, signal?: AbortSignal): Promise<Source> {
  const page = await web.readPage(url, { signal });
  return { citation: `[${page.url}]`, text: await web.excerpt(page.text, question) };
}

/** No other arguments would help if a site is down, so the user is told at once. */
async function fromWeb(question: string, find: () => Promise<Source[]>): Promise<string> {
  try {
    return withSources(await bestExtracts(await find(), question), question, "on the web");
  } catch (error) {
    if (!(error instanceof WorkbookError)) throw error;
    return withFindings(messageOf(error), { found: [], answer: messageOf(error) });
  }
}

export const searchWeb = tool(
  ({ query }, { signal }) =>
    fromWeb(query, async () => {
      const sources: Source[] = [];
      // Wikipedia finds only pages that hold every word.
      const results = await web.findPages(keywordsOf(query).join(" "), 3, signal);
      for (const [place, { url, snippet }] of results.entries()) {
        const opening = { citation: `[${url}]`, text: snippet };
        const isRead = place < PAGES_TO_READ;
        sources.push(isRead ? await readSource(url, query, signal).catch(() => opening) : opening);
      }
      return sources;
    }),
  {
    name: web.searchWeb.name,
    description: "Search the web.",
    schema: z.object({ query: z.string().describe("The question, as a full sentence") }),
    responseFormat: "content_and_artifact",
    metadata: {
      fromRequestOnly: true,
      examples: [
        { question: "Who is the mayor of Ghent?", with: { query: "Who is the mayor of Ghent?" } },
      ],
    } satisfies ToolTraits,
  },
);

export const fetchPage = tool(
  ({ url, question }, { signal }) =>
    fromWeb(question, async () => [await readSource(url, question, signal)]),
  {
    name: web.fetchPage.name,
    description: "Read a web page.",
    schema: z.object({ url: z.string(), question: z.string() }),
    responseFormat: "content_and_artifact",
    metadata: {
      fromRequestOnly: true,
      allowedValues: (request) => ({ url: addressesIn(request) }),
      lookups: (request) =>
        addressesIn(request).map((url) => ({ url, question: request.replace(url, "").trim() })),
      examples: [
        {
          question: "Read http://club.example/fees for the price of a day",
          with: { url: "http://club.example/fees", question: "What does a day cost?" },
        },
      ],
    } satisfies ToolTraits,
  },
);
