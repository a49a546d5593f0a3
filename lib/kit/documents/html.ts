// A page's text, title and article. Nothing in it is run, and nothing that it names is fetched.
import { createRequire } from "node:module";
import { htmlToText } from "./html-text.ts";

// Required on use: both are heavy, and the functions below stay synchronous.
const load = createRequire(import.meta.url);

/** The parser slows with the square of the nesting, and Readability faster still. */
const MAX_OPEN_TAGS = 20_000;
const MAX_ARTICLE_DEPTH = 100;
const NEEDS_NO_END = /^([bht]r|img|input|meta|link|col|area|source|wbr|path|p|li|t[dh]|option)$/;

function checkNesting(html: string): string {
  const open = new Map<string, number>();
  for (const [, ends, written] of html.matchAll(/<(\/?)([a-z][a-z\d]*)/gi)) {
    const name = written.toLowerCase();
    if (NEEDS_NO_END.test(name)) continue;
    open.set(name, Math.max(0, (open.get(name) ?? 0) + (ends ? -1 : 1)));
    if (open.get(name)! > MAX_OPEN_TAGS) throw new Error("its tags are nested too deeply");
  }
  return html;
}

const isDeeperThan = (node: Node, depth: number): boolean =>
  depth < 0 || [...node.childNodes].some((child) => isDeeperThan(child, depth - 1));

const TOGGLES = "[aria-expanded]:not([aria-haspopup]), [role=tab]";
const PANELS = "[role=tabpanel], [hidden=until-found]";

/** The page with its accordions and tabs open: their buttons are text, and their panels shown. */
function parseUnfolded(html: string): Document {
  const page: Document = load("linkedom").parseHTML(checkNesting(html)).document;
  const panels: (Element | null | undefined)[] = [...page.querySelectorAll(PANELS)];
  const byId = new Map([...page.querySelectorAll("[id]")].map((one) => [one.id, one]));
  for (const toggle of page.querySelectorAll(TOGGLES)) {
    const next = toggle.nextElementSibling ?? toggle.parentElement?.nextElementSibling;
    panels.push(byId.get(toggle.getAttribute("aria-controls") ?? "") ?? next);
    if (toggle.localName !== "button") continue;
    const label = page.createElement("div");
    label.textContent = toggle.textContent;
    if (!toggle.hasAttribute("hidden")) toggle.replaceWith(label);
  }
  for (const panel of panels) {
    for (const name of ["hidden", "aria-hidden", "style"]) panel?.removeAttribute(name);
  }
  return page;
}

/** All that a page shows, but for its menus and buttons. A table's row is one line. */
export function wholeText(html: string, options?: { labelsCells: boolean }): string {
  const folds = /aria-expanded|role=["']?tab|until-found/.test(html);
  return htmlToText(folds ? parseUnfolded(html).toString() : checkNesting(html), options);
}

/** A page's main text, as a browser's reader view finds it. Blank lines part its paragraphs. */
export function readableText(html: string): string {
  const { Readability } = load("@mozilla/readability");
  // Readability needs a whole page, and linkedom does not add the tags that HTML may leave out.
  const page = /<html[\s>]/i.test(html) && /<body[\s>]/i.test(html) && parseUnfolded(html);
  if (!page || isDeeperThan(page, MAX_ARTICLE_DEPTH)) return wholeText(html);
  // By default it doubts an article under 500 characters, and lets the banners back in.
  const article: string = new Readability(page, { charThreshold: 100 }).parse()?.content ?? "";
  return htmlToText(article) || wholeText(html);
}

export const titleOf = (html: string): string =>
  htmlToText(/<title[^<>]*>([^<]*)/i.exec(html)?.[1] ?? "");

/** The encoding that a page's own tag names, or "". */
export const declaredCharset = (bytes: Buffer): string =>
  /<meta[^>]+charset\s*=\s*["']?([\w-]+)/i.exec(bytes.toString("latin1", 0, 2048))?.[1] ?? "";
