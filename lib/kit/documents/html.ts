// HTML as plain text. Nothing in the page is run, and nothing that it names is fetched.
import { createRequire } from "node:module";
import { numeral } from "./numeral.ts";

/** The little of a DOM node that is read here. */
interface HtmlNode {
  nodeType: number;
  nodeName: string;
  textContent: string | null;
  childNodes: Iterable<HtmlNode>;
  getAttributeNames?(): string[];
  getAttribute?(name: string): string | null;
}

const ELEMENT = 1;
const TEXT = 3;
const DOCUMENT = 9;
const names = (list: string) => new Set(list.split(" "));
const UNSEEN = names("title script style noscript template svg iframe nav button select");
const LINES = names("div li tr dt dd caption figcaption summary");
const PARAGRAPHS = names(
  "p h1 h2 h3 h4 h5 h6 ul ol dl table pre blockquote section article main header footer aside hr",
);

// Required on use: both are heavy, and the functions below stay synchronous.
const load = createRequire(import.meta.url);

/** The parser slows with the square of the nesting, and Readability faster still. */
const MAX_OPEN_TAGS = 20_000;
const MAX_ARTICLE_DEPTH = 100;
const NEED_NO_END = names(
  "br hr img input meta link col area source wbr path p li tr td th option",
);

function parse(html: string): HtmlNode {
  const open = new Map<string, number>();
  for (const [, ends, written] of html.matchAll(/<(\/?)([a-z][a-z\d]*)/gi)) {
    const name = written.toLowerCase();
    if (NEED_NO_END.has(name)) continue;
    open.set(name, Math.max(0, (open.get(name) ?? 0) + (ends ? -1 : 1)));
    if (open.get(name)! > MAX_OPEN_TAGS) throw new Error("its tags are nested too deeply");
  }
  return load("linkedom").parseHTML(html).document;
}

function isDeeperThan(node: HtmlNode, depth: number): boolean {
  return depth < 0 || [...node.childNodes].some((child) => isDeeperThan(child, depth - 1));
}

/** A page's main text, as a browser's reader view finds it. Blank lines part its paragraphs. */
export function readableText(html: string): string {
  const { Readability } = load("@mozilla/readability");
  // Readability needs a whole page, and linkedom does not add the tags that HTML may leave out.
  const page = /<html[\s>]/i.test(html) && /<body[\s>]/i.test(html) ? parse(html) : undefined;
  if (!page || isDeeperThan(page, MAX_ARTICLE_DEPTH)) return wholeText(html);
  // By default it doubts an article under 500 characters, and lets the banners back in.
  const article: string = new Readability(page, { charThreshold: 100 }).parse()?.content ?? "";
  return wholeText(article) || wholeText(html);
}

export function titleOf(html: string): string {
  const title = /<title[^<>]*>([^<]*)/i.exec(html)?.[1] ?? "";
  return wholeText(`<p>${title}</p>`);
}

/** All that a page shows, but for its menus and controls. A table's row is one line. */
export function wholeText(html: string): string {
  const parts: string[] = [];
  const tables: Merged[] = [[]];
  const numbers = new Map<HtmlNode, string>();
  let gap = "";
  // An item's number waits for its first text, which may be inside a paragraph.
  let number = "";
  const GAPS = ["", " ", "\n", "\n\n"];
  const widen = (to: string) => void (GAPS.indexOf(to) > GAPS.indexOf(gap) && (gap = to));
  const write = (text: string) => {
    parts.push(parts.length > 0 ? gap : "", number, text);
    gap = number = "";
  };

  function visit(node: HtmlNode, inCell: boolean): void {
    if (node.nodeType === TEXT) {
      const text = (node.textContent ?? "").replace(/\s+/g, " ");
      if (text.startsWith(" ")) widen(" ");
      if (text.trim()) write(text.trim());
      if (text.endsWith(" ")) widen(" ");
      return;
    }
    const name = node.nodeName.toLowerCase();
    if (![ELEMENT, DOCUMENT].includes(node.nodeType) || UNSEEN.has(name) || isHidden(node)) return;
    const isCell = name === "td" || name === "th";
    const apart = PARAGRAPHS.has(name) ? "\n\n" : LINES.has(name) || name === "br" ? "\n" : "";
    const around = isCell || (inCell && apart && name !== "tr") ? " " : apart;
    widen(around);
    number += numbers.get(node) ?? "";
    if (name === "pre") write((node.textContent ?? "").replace(/^\n+/, "").trimEnd());
    else if (name === "tr") {
      for (const [column, cell] of cellsOf(node, tables.at(-1)!).entries()) {
        if (column > 0) {
          widen(" ");
          write("|");
        }
        if (cell) visit(cell, true);
      }
    } else {
      if (name === "ol") for (const [item, text] of numbersOf(node)) numbers.set(item, `${text}. `);
      if (name === "table") tables.push([]);
      for (const child of node.childNodes) visit(child, inCell || isCell);
      if (name === "table") tables.pop();
    }
    if (numbers.has(node)) number = "";
    widen(around);
  }

  visit(parse(html), false);
  return parts.join("").trim();
}

/** Each item of an ordered list, with the number that a browser shows beside it. */
function numbersOf(list: HtmlNode): [HtmlNode, string][] {
  const isItem = (node: HtmlNode) => node.nodeName.toLowerCase() === "li" && !isHidden(node);
  const items = [...list.childNodes].filter(isItem);
  const stated = (node: HtmlNode, name: string, otherwise: number) =>
    Number(/^\s*-?\d{1,9}/.exec(attribute(node, name) ?? "")?.[0] ?? otherwise);
  const step = attribute(list, "reversed") === undefined ? 1 : -1;
  let next = stated(list, "start", step > 0 ? 1 : items.length);
  return items.map((item) => {
    const value = stated(item, "value", next);
    next = value + step;
    return [item, numeral(value, attribute(list, "type") ?? "1")];
  });
}

/** For each column, a cell from an earlier row, and how many more rows it covers. */
type Merged = ({ cell?: HtmlNode; rows: number } | undefined)[];

const MAX_COLUMNS = 100;
const MAX_REPEATED_LENGTH = 200;

/** A row's cells, each in its column. A cell that is merged downwards stands in all of its rows. */
function cellsOf(row: HtmlNode, merged: Merged): (HtmlNode | undefined)[] {
  const cells: (HtmlNode | undefined)[] = [];
  const inherit = () => {
    for (let above; (above = merged[cells.length]) && above.rows-- > 0;) cells.push(above.cell);
  };
  for (const cell of row.childNodes) {
    if (cell.nodeType !== ELEMENT) continue;
    inherit();
    const span = (name: string) => Math.max(1, Number(attribute(cell, name)) || 1);
    const rows = span("rowspan") - 1;
    // A long cell is page layout, not a label that its rows share.
    const repeats = rows > 0 && (cell.textContent ?? "").length <= MAX_REPEATED_LENGTH;
    const end = Math.min(cells.length + span("colspan"), MAX_COLUMNS);
    merged[cells.length] = { cell: repeats ? cell : undefined, rows };
    cells.push(cell);
    while (cells.length < end) merged[cells.push(undefined) - 1] = { rows };
  }
  inherit();
  return cells.slice(0, cells.findLastIndex(Boolean) + 1);
}

/** linkedom keeps an attribute's name as it was written, and old pages write them in capitals. */
function attribute(node: HtmlNode, name: string): string | undefined {
  const written = node.getAttributeNames?.().find((one) => one.toLowerCase() === name);
  return written === undefined ? undefined : (node.getAttribute?.(written) ?? "");
}

function isHidden(node: HtmlNode): boolean {
  if (node.nodeType !== ELEMENT) return false;
  const style = attribute(node, "style") ?? "";
  return attribute(node, "hidden") !== undefined || /display\s*:\s*none/i.test(style);
}
