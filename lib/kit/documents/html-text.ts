// html-to-text, set to write for a search index: no wrapping, bullets, addresses or padded columns.
import { createRequire } from "node:module";
import type { compiledFunction, DomNode, FormatCallback } from "html-to-text";
import { numeral } from "./numeral.ts";

const UNSEEN = /^(title|script|style|noscript|template|svg|iframe|nav|button|select)$/;
const LINES = /^(div|li|tr|td|th|dt|dd|caption|figcaption|summary)$/;
const PARAGRAPHS =
  /^(p|h\d|[uod]l|table|pre|blockquote|section|article|main|header|footer|aside|hr)$/;

/** The library recurses. As in a browser, deeper tags are laid side by side. */
const MAX_DEPTH = 200;
const MAX_COLUMNS = 100;
/** A longer cell is page layout, not a label that its rows share. */
const MAX_REPEATED_LENGTH = 200;

type Node = DomNode & { prev?: Node };

/** What is known of the page that is being read. */
let reading: {
  depth: number;
  rowCount: number;
  /** For each column of the open table, a cell from an earlier row, and the rows it still covers. */
  merged: { text: string; rows: number }[];
  numbers: Map<Node, string>;
};

const isShown = ({ name = "", attribs = {} }: Node): boolean =>
  !UNSEEN.test(name) && attribs.hidden === undefined && !/display\s*:\s*none/i.test(attribs.style);

const isBlock = ({ name = "" }: Node): boolean => PARAGRAPHS.test(name) || LINES.test(name);

const formatElement: FormatCallback = (node, walk, builder, options) => {
  if (!isShown(node)) return;
  if (node.name === "br") return builder.addLineBreak();
  if (reading.depth === MAX_DEPTH) return walk(flatten(node), builder);
  const { merged } = reading;
  if (node.name === "table") reading.merged = [];
  if (node.name === "ol") numberItems(node);
  const [before, after] = marksAround(node);

  reading.depth++;
  if (isBlock(node)) builder.openBlock({ isPre: node.name === "pre" });
  builder.addInline(before);
  if (node.name === "tr") formatRow(node, walk, builder, options);
  else walk(node.children, builder);
  builder.addInline(after);
  if (isBlock(node)) builder.closeBlock({ blockTransform: (text) => finishBlock(node, text) });
  reading.depth--;
  reading.merged = merged;
};

/** A paragraph has blank lines around it, and an item's number goes before its first text. */
function finishBlock(node: Node, text: string): string {
  if (!text.trim()) return "";
  if (PARAGRAPHS.test(node.name!)) return `\n${text.replace(/^\n+/, "").trimEnd()}\n`;
  return text.replace(/^\n*/, (breaks) => breaks + (reading.numbers.get(node) ?? ""));
}

/** One line, with each cell in its column. A cell that is merged downwards stands in all its rows. */
const formatRow: FormatCallback = (row, walk, builder) => {
  const cells: string[] = [];
  const inherit = () => {
    while (reading.merged[cells.length]?.rows > 0) {
      reading.merged[cells.length].rows--;
      cells.push(reading.merged[cells.length].text);
    }
  };
  let width = 0;
  for (const cell of row.children.filter(({ type }) => type === "tag")) {
    const { rowCount } = reading;
    let text = "";
    builder.openBlock();
    walk([cell], builder);
    builder.closeBlock({ blockTransform: (written) => ((text = written.trim()), "") });
    // A table inside the cell keeps its rows.
    if (reading.rowCount === rowCount) text = text.replace(/\s+/g, " ");
    inherit();
    const span = (name: string) => Math.max(1, Number(cell.attribs[name]) || 1);
    const rows = span("rowspan") - 1;
    const end = Math.min(cells.length + span("colspan"), MAX_COLUMNS);
    reading.merged[cells.length] = { text: text.length > MAX_REPEATED_LENGTH ? "" : text, rows };
    width = cells.push(text);
    while (cells.length < end) reading.merged[cells.push("") - 1] = { text: "", rows };
  }
  inherit();
  reading.rowCount++;
  const filled = cells.slice(0, Math.max(width, cells.findLastIndex(Boolean) + 1));
  const line = filled.map((text, i) => (i > 0 ? `| ${text}`.trim() : text)).join(" ");
  builder.openBlock({ isPre: true });
  builder.addInline(line.trim());
  builder.closeBlock();
};

/** Gives each item the number that a browser shows beside it. */
function numberItems({ children, attribs }: Node): void {
  const items = children.filter((item) => item.name === "li" && isShown(item));
  const stated = (value = "", otherwise: number) =>
    Number(/^\s*-?\d{1,9}/.exec(value)?.[0] ?? otherwise);
  const step = attribs.reversed === undefined ? 1 : -1;
  let next = stated(attribs.start, step > 0 ? 1 : items.length);
  for (const item of items) {
    const value = stated(item.attribs.value, next);
    reading.numbers.set(item, `${numeral(value, attribs.type ?? "1")}. `);
    next = value + step;
  }
}

/** Raised and lowered text must not join the number before it: 10^4, $450 [2], 101_2, but H2O. */
function marksAround(node: Node): [string, string] {
  if (node.name !== "sup" && node.name !== "sub") return ["", ""];
  const text = textOf(node).trim();
  const previous = node.prev ? textOf(node.prev).slice(-30) : "";
  if (node.name === "sub") return [/\d$/.test(previous) && /^\d/.test(text) ? "_" : "", ""];
  if (/^(st|nd|rd|th|TM|\[.*|[^\p{L}\p{N}]*)$/u.test(text)) return ["", ""];
  const isFootnote = node.children[0].name === "a" || /(\p{Sc} ?[\d.,]*|[.,;:])$/u.test(previous);
  if (isFootnote) return [" [", "]"];
  return /^[-−]?\w+$/.test(text) ? ["^", ""] : ["^(", ")"];
}

const LINE_BREAK: Node = { type: "tag", name: "br", attribs: {}, children: [] };

/** The shown text inside a node, with a line break at each block's start and end. */
function flatten(top: Node): Node[] {
  const found: Node[] = [];
  const waiting = [top];
  for (let node; (node = waiting.pop());) {
    if (node.type === "text" || node.name === "br") found.push(node);
    if (node.type !== "tag" || !isShown(node)) continue;
    const edge = isBlock(node) ? [LINE_BREAK] : [];
    for (const next of [...edge, ...node.children, ...edge].reverse()) waiting.push(next);
  }
  return found;
}

const textOf = (node: Node): string =>
  flatten(node)
    .map(({ data }) => data ?? " ")
    .join("");

/** The library's own formats. They lay text out for e-mail, and each is replaced. */
const BUILT_IN = `inline block anchor image lineBreak wbr horizontalLine paragraph pre heading
  blockquote orderedList unorderedList table`.split(/\s+/);

let convert: compiledFunction | undefined;

export function htmlToText(html: string): string {
  const library: typeof import("html-to-text") = createRequire(import.meta.url)("html-to-text");
  convert ??= library.compile({
    baseElements: { selectors: ["whole-page"] },
    formatters: Object.fromEntries(BUILT_IN.map((name) => [name, formatElement])),
    whitespaceCharacters: " \t\r\n\f\u00a0",
    limits: { maxInputLength: Infinity },
    wordwrap: false,
  });
  reading = { depth: 0, rowCount: 0, merged: [], numbers: new Map() };
  return convert(`<whole-page>${html}`)
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
