import type { Doc, Site, SiteFile } from "../generate/site.ts";
import { docUrl } from "../generate/urls.ts";
import { pageContext, type PageContext } from "../render/context.ts";
import { html, type Html } from "../render/html.ts";
import { plainText, renderInline, renderMarkdown } from "../render/markdown.ts";
import { renderPage, titleBlock } from "./layout.ts";
import { linkRail, pageList, previousAndNext } from "./navigation.ts";

const isOnSetupPage = (doc: Doc) => docUrl(doc).startsWith("setup/");

/** The set-up pages first, then the rest by title. */
const inOrder = ({ docs }: Site): Doc[] => [
  ...docs.filter(isOnSetupPage),
  ...docs.filter((doc) => !isOnSetupPage(doc)).sort((a, b) => a.title.localeCompare(b.title, "en")),
];

const linkTo = (doc: Doc) => ({ url: docUrl(doc), text: plainText(doc.title) });

export const manualRail = (context: PageContext): Html =>
  linkRail(context, "Manual", inOrder(context.site).map(linkTo));

function docPage(site: Site, doc: Doc): SiteFile {
  const context = pageContext(site, `${docUrl(doc)}index.html`, doc.source);
  const docs = inOrder(site);
  const print = html`<p class="actions needs-js">
    <button type="button" data-print>Print this page</button>
  </p>`;
  return renderPage(context, {
    title: plainText(doc.title),
    description: plainText(doc.summary || doc.title),
    section: "Manual",
    name: `doc-${doc.slug}`,
    rail: manualRail(context),
    body: html`${titleBlock("Manual", renderInline(doc.title, context), renderInline(doc.summary, context), print)}
    ${renderMarkdown(doc.body, context)}${previousAndNext(context, docs.map(linkTo), docs.indexOf(doc))}`,
  });
}

function indexPage(site: Site): SiteFile {
  const context = pageContext(site, "manual/index.html", "site/docs/index.md");
  const description = "Commands, settings, limits and measurements, one topic to a page.";
  const pages = inOrder(site).map((doc) => ({
    ...linkTo(doc),
    summary: renderInline(doc.summary, context),
  }));
  return renderPage(context, {
    title: "Manual",
    description,
    section: "Manual",
    searchable: false,
    rail: manualRail(context),
    body: html`${titleBlock("Look it up", "Manual", description)}${pageList(context, pages)}`,
  });
}

export const docPages = (site: Site): SiteFile[] => [
  indexPage(site),
  ...site.docs.filter((doc) => !isOnSetupPage(doc)).map((doc) => docPage(site, doc)),
];
