// The set-up page: site/docs/setup.md with its systems as tabs, then troubleshooting.md.
import type { Doc, Site, SiteFile } from "../generate/site.ts";
import { pageContext, type PageContext } from "../render/context.ts";
import { html, type Html } from "../render/html.ts";
import {
  plainText,
  renderHeading,
  renderInline,
  renderMarkdown,
  splitSections,
} from "../render/markdown.ts";
import { manualRail } from "./docs.ts";
import { getCourse } from "./get-course.ts";
import { renderPage, titleBlock } from "./layout.ts";

const SYSTEMS = ["macOS", "Linux", "Windows"];

type Section = { title: string; source: string };

/** Without JavaScript, and on paper, the panels follow one another under their headings. */
function tabs(sections: Section[], context: PageContext): Html {
  const heading = renderHeading(context, 2, "On your system");
  const listed = context.headings.length;
  const panels = sections.map(({ title, source }) => {
    const os = title.toLowerCase();
    return html`<div class="panel" id="panel-${os}" data-panel="${os}">
      ${renderMarkdown(source, context, 1)}
    </div>`;
  });
  context.headings.length = listed;
  const buttons = sections.map(({ title }) => {
    const os = title.toLowerCase();
    return html`<button type="button" role="tab" data-tab="${os}" aria-controls="panel-${os}">
      ${title}
    </button>`;
  });
  return html`${heading}
    <div class="tabs">
      <div class="needs-js" role="tablist" aria-label="Operating system">${buttons}</div>
      ${panels}
    </div>`;
}

function instructions(doc: Doc, context: PageContext): Html {
  const sections = splitSections(doc.body);
  const systems = sections.filter(({ title }) => SYSTEMS.includes(title));
  // With a system missing, its readers would be shown no panel at all.
  if (systems.length !== SYSTEMS.length) return renderMarkdown(doc.body, context);
  return html`${sections.map((section) => {
    if (!systems.includes(section)) return renderMarkdown(section.source, context);
    return section === systems[0] && tabs(systems, context);
  })}`;
}

export function setupPage(site: Site): SiteFile[] {
  const context = pageContext(site, "setup/index.html", "site/docs/setup.md");
  const find = (name: string) => site.docs.find(({ slug }) => slug === name);
  const setup = find("setup");
  const trouble = find("troubleshooting");
  const summary = setup?.summary || "Run `npm start` in the course's folder.";
  const body = html`${titleBlock("Before you start", setup?.title ?? "Set-up", renderInline(summary, context))}
  ${renderHeading(context, 2, "Get the course")}${getCourse(context)}
  ${setup && [renderHeading(context, 2, "Start it"), instructions(setup, context)]}
  ${
    trouble && [
      renderHeading(context, 2, "Troubleshooting"),
      renderMarkdown(`${trouble.summary}\n\n${trouble.body}`, context, 1),
    ]
  }`;
  const page = {
    title: "Set-up",
    description: plainText(summary),
    rail: manualRail(context),
    body,
  };
  return [renderPage(context, { ...page, section: "Set-up" })];
}
