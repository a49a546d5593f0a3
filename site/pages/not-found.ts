import type { Site, SiteFile } from "../generate/site.ts";
import { pageContext } from "../render/context.ts";
import { html } from "../render/html.ts";
import { renderPage, titleBlock } from "./layout.ts";

export function notFoundPage(site: Site): SiteFile[] {
  const context = pageContext(site, "404.html");
  // A server shows this page at any depth, where a relative link would lead nowhere.
  context.root = site.base ?? context.root;
  const description = "No edge leads to this address. The page may have moved.";
  const ways = html`<p class="actions">
    <a class="button primary" href="${context.root}#syllabus">See the lessons</a>
    <button class="needs-js" type="button" data-open-search>Search the course</button>
  </p>`;
  const body = titleBlock("404", "Page not found", description, ways);
  return [renderPage(context, { title: "Page not found", description, searchable: false, body })];
}
