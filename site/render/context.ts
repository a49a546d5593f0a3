import type { Site } from "../generate/site.ts";

export interface Heading {
  level: number;
  id: string;
  text: string;
}

/** What the renderers need to know about the page that they are writing, and what they note on it. */
export interface PageContext {
  site: Site;
  /** The page's path in the built site, such as "lessons/05-graph/index.html". */
  path: string;
  /** The way from this page to the site's top, such as "../../". Every link starts with it. */
  root: string;
  /** The file, from the course's top, that relative links in its Markdown start from. */
  source: string;
  headings: Heading[];
  ids: Set<string>;
}

export function pageContext(site: Site, path: string, source = "README.md"): PageContext {
  const root = "../".repeat(path.split("/").length - 1) || "./";
  return { site, path, root, source, headings: [], ids: new Set(["main"]) };
}

/** GitHub's rule, so that a link into a Markdown file works there and here. */
export const slugOf = (text: string): string =>
  text
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_\s-]/gu, "")
    .replace(/\s/g, "-");

/** Notes a heading for the table of contents, and gives it an id of its own. */
export function addHeading(context: PageContext, level: number, text: string): string {
  const slug = slugOf(text) || "section";
  let id = slug;
  for (let n = 1; context.ids.has(id); n++) id = `${slug}-${n}`;
  context.ids.add(id);
  context.headings.push({ level, id, text });
  return id;
}
