import { existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../lib/kit/system/settings.ts";
import { exportsOf, openingComment } from "../generate/exports.ts";
import { readText, type Site, type SiteFile } from "../generate/site.ts";
import { lessonUrl, referenceUrl } from "../generate/urls.ts";
import { renderCode } from "../render/code.ts";
import { pageContext, type PageContext } from "../render/context.ts";
import { html, withCode } from "../render/html.ts";
import { plainText, renderHeading } from "../render/markdown.ts";
import { renderPage, titleBlock } from "./layout.ts";
import { foldedFile } from "./lesson-cells.ts";
import { linkRail, pageList } from "./navigation.ts";

const linkTo = (file: string) => ({ url: referenceUrl(file), text: file });

const PUBLIC_NAMES = { url: "reference/public-names/", text: "Public names" };

const rail = (context: PageContext) =>
  linkRail(context, "Reference", [
    { name: "Reference", links: [PUBLIC_NAMES, ...context.site.libFiles.map(linkTo)] },
  ]);

/** The names that each file promises to keep. A copy of the course may have dropped its tests. */
function publicNames(): [file: string, names: string[]][] {
  const path = join(root, "tests", "release", "fixtures", "surface.json");
  const listed: Record<string, string> = existsSync(path) ? JSON.parse(readText(path)).exports : {};
  return Object.entries(listed).map(([file, names]) => [file, names.split(" ")]);
}

function publicNamesPage(site: Site): SiteFile {
  const context = pageContext(site, `${PUBLIC_NAMES.url}index.html`);
  const description = "What your own code may import. Each name keeps working in later releases.";
  const files = publicNames().filter(([file]) => existsSync(join(root, file)));
  const sections = files.map(([file, names]) => {
    const items = exportsOf(join(root, file))
      .filter(({ name }) => names.includes(name))
      .map(({ name, comment }) => html`<li><code>${name}</code> ${withCode(comment)}</li>`);
    return html`${renderHeading(context, 2, file)}
      <ul>
        ${items}
      </ul>`;
  });
  return renderPage(context, {
    title: PUBLIC_NAMES.text,
    description,
    section: "Reference",
    name: "reference",
    rail: rail(context),
    body: html`${titleBlock("Reference", PUBLIC_NAMES.text, description)}${sections}`,
  });
}

function builtIn(file: string, { site, root }: PageContext) {
  const lesson = site.lessons.find(({ notebook }) =>
    notebook.cells.some(({ metadata }) => metadata.workbook?.twin === file),
  );
  if (!lesson) return undefined;
  const name = `lesson ${lesson.number}, ${plainText(lesson.title)}`;
  return html`<p class="provenance">
    Built in <a href="${root}${lessonUrl(lesson)}">${name}</a>.
  </p>`;
}

function filePage(site: Site, file: string): SiteFile {
  const context = pageContext(site, `${referenceUrl(file)}index.html`, file);
  const source = readText(join(root, file));
  const about = openingComment(source).split("\n\n")[0];
  const kept = new Map(publicNames()).get(file);
  const sections = exportsOf(join(root, file)).map(({ name, signature, comment }) => [
    renderHeading(context, 2, name),
    kept && !kept.includes(name) && html`<p>Not public: a later release may change it.</p>`,
    comment && html`<p>${withCode(comment)}</p>`,
    renderCode(signature, "ts"),
  ]);
  return renderPage(context, {
    title: file,
    description: about || `What ${file} exports, and its source.`,
    section: "Reference",
    name: "reference",
    rail: rail(context),
    body: html`${titleBlock("Reference", file, about && withCode(about), builtIn(file, context))}
      ${sections}${renderHeading(context, 2, "Source")}
      <div class="files">
        ${foldedFile(file, "the complete file", renderCode(source.trimEnd(), "ts", { label: file }))}
      </div>`,
  });
}

function indexPage(site: Site): SiteFile {
  const context = pageContext(site, "reference/index.html");
  const description = "What the lessons build is kept in lib/, so that any lesson can start cold.";
  const pages = site.libFiles.map((file) => ({
    ...linkTo(file),
    summary: html`${exportsOf(join(root, file)).map(({ name }) => html`<code>${name}</code> `)}`,
  }));
  const all = { ...PUBLIC_NAMES, summary: html`All that you may import from lib/ and projects/.` };
  return renderPage(context, {
    title: "Reference",
    description,
    section: "Reference",
    searchable: false,
    rail: rail(context),
    body: html`${titleBlock("Look it up", "Reference", description)}${pageList(context, [all, ...pages])}`,
  });
}

export const referencePages = (site: Site): SiteFile[] => [
  indexPage(site),
  publicNamesPage(site),
  ...site.libFiles.map((file) => filePage(site, file)),
];
