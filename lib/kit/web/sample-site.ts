// The Averly Almanac: a small invented site, so that lessons and tests need no internet. Its pages
// carry the clutter of real ones, and its /search answers as SearXNG does.
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { root } from "../system/settings.ts";
import { SAMPLE_SITE } from "./address.ts";
import { keywordIndex } from "./keywords.ts";

interface Article {
  id: string;
  title: string;
  /** The first paragraph, which search shows. */
  summary: string;
  markdown: string;
}

const FOLDER = join(root, "data", "almanac");
const RESULTS_PER_PAGE = 4;
const MOVED = new Map([["/ferry", "/ferries"]]);

function readArticles(): Article[] {
  const names = readdirSync(FOLDER).filter((name) => name.endsWith(".md"));
  return names.sort().map((name) => {
    const markdown = readFileSync(join(FOLDER, name), "utf8").replaceAll("\r\n", "\n");
    const [heading, first] = markdown.split("\n\n");
    const summary = first.replace(/\[(.*?)\]\(.*?\)/gs, "$1").replace(/\s+/g, " ");
    return { id: `/${name.slice(0, -3)}`, title: heading.slice(2), summary, markdown };
  });
}

/** Serves the site on a free port of loopback. The server keeps no process from ending. */
export async function serveSampleSite(): Promise<{ port: number; close(): void }> {
  const articles = readArticles();
  const index = keywordIndex(articles, ["title", "markdown"]);

  function search(parameters: URLSearchParams): string {
    const query = parameters.get("q") ?? "";
    const start = (Number(parameters.get("pageno") ?? 1) - 1) * RESULTS_PER_PAGE;
    const results = index
      .search(query, { boost: { title: 3 } })
      .slice(start, start + RESULTS_PER_PAGE)
      .map((hit) => articles.find(({ id }) => id === hit.id)!)
      .map(({ id, title, summary }) => ({ url: SAMPLE_SITE + id, title, content: summary }));
    return JSON.stringify({ query, results, unresponsive_engines: [] });
  }

  const server = createServer(({ url = "/" }, response) => {
    if (!URL.canParse(url, SAMPLE_SITE)) return send(response, 400, "text/plain", "Bad address.");
    const { pathname, searchParams } = new URL(url, SAMPLE_SITE);
    const path = pathname === "/" ? "/averly-isles" : pathname.replace(/\/$/, "");
    const article = articles.find(({ id }) => id === path);
    if (article) return send(response, 200, "text/html", render(article, articles));
    if (path === "/search") return send(response, 200, "application/json", search(searchParams));
    if (path === "/passengers.csv") {
      return send(response, 200, "text/csv", readFileSync(join(FOLDER, "passengers.csv"), "utf8"));
    }
    if (MOVED.has(path)) return void response.writeHead(301, { location: MOVED.get(path) }).end();
    send(response, 404, "text/plain", "There is no such page.");
  });
  await new Promise<void>((ready) => server.listen(0, "127.0.0.1", ready));
  server.unref();
  return { port: (server.address() as AddressInfo).port, close: () => void server.close() };
}

function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { "content-type": `${type}; charset=utf-8` }).end(body);
}

function render({ title, markdown }: Article, all: Article[]): string {
  const links = all.map((one) => `<li><a class="menu-link" href="${one.id}">${one.title}</a></li>`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>
body { font: 18px/1.6 Georgia, serif; max-width: 44rem; margin: 2rem auto; padding: 0 1rem }
.menu { display: flex; flex-wrap: wrap; gap: 0 1rem; padding: 0; list-style: none; font-size: 80% }
.banner, .sidebar { background: #eee; padding: 1rem } td, th { padding: 0 1rem 0 0; text-align: left }
</style>
<script>const dismiss = (button) => button.parentElement.remove();</script>
</head>
<body>
<div class="banner">We value your privacy. Accept all cookies? <button onclick="dismiss(this)">Accept</button></div>
<header class="header"><b>The Averly Almanac</b><ul class="menu">${links.join("")}</ul></header>
<article>
${new MarkdownIt().render(markdown)}</article>
<div class="sidebar"><b>Advertisement</b> Seal-watching trips from Port Averly, only £45. Book today!</div>
<footer class="footer">Every place, ship and figure on this site is invented, as sample material for the Local Agents Workbook.</footer>
</body>
</html>`;
}
