import type { Site, SiteFile } from "../generate/site.ts";
import { lessonUrl } from "../generate/urls.ts";
import { addHeading, pageContext } from "../render/context.ts";
import { html } from "../render/html.ts";
import { plainText, renderInline } from "../render/markdown.ts";
import { renderPage, titleBlock } from "./layout.ts";
import { lessonRail } from "./navigation.ts";

/** Each term once, as the first lesson that defines it does, in alphabetical order. */
function termsOf({ lessons }: Site) {
  const all = lessons.flatMap((lesson) =>
    Object.entries(lesson.meta.glossary ?? {}).map(([term, meaning]) => ({
      key: plainText(term).toLowerCase(),
      term,
      meaning,
      lesson,
    })),
  );
  return all
    .filter((entry) => entry === all.find(({ key }) => key === entry.key))
    .sort((a, b) => a.key.localeCompare(b.key, "en"));
}

export function glossaryPage(site: Site): SiteFile[] {
  const context = pageContext(site, "glossary/index.html", "notebooks/glossary");
  const description = "The course's terms, each with the lesson that introduces it.";
  const entries = termsOf(site).map(
    ({ key, term, meaning, lesson }) =>
      html`<div>
        <dt id="${addHeading(context, 4, key)}">${renderInline(term, context)}</dt>
        <dd>
          ${renderInline(meaning, context)}
          <a href="${context.root}${lessonUrl(lesson)}">Lesson&nbsp;${lesson.number}</a>
        </dd>
      </div>`,
  );
  const body = html`${titleBlock("Look it up", "Glossary", description)}
    <dl class="glossary">${entries}</dl>`;
  const rail = lessonRail(context);
  return [renderPage(context, { title: "Glossary", description, section: "Glossary", rail, body })];
}
