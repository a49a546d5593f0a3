// html-to-text, set to write for a search index: no wrapping, bullets, addresses or padded columns.
import { createRequire } from "node:module";
import type { compiledFunction, DomNode, FormatCallback } from "html-to-text";
import { controlText, effectOn, effectsOfClasses, type Effect } from "./html-controls.ts";
import { numeral } from "./numeral.ts";
import { marksAround } from "./raised.ts";
import { findHeadings, plainRow, tableText, type Cell, type Row } from "./table.ts";

const UNSEEN = /^(title|script|style|noscript|template|svg|iframe|nav|button|datalist)$/;
const LINES = /^(div|li|tr|td|th|dt|dd|caption|figcaption|summary)$/;
const PARAGRAPHS =
  /^(p|h\d|[uod]l|table|pre|blockquote|section|article|main|header|footer|aside|hr)$/;

/** The library recurses. As in a browser, deeper tags are laid side by side. */
const MAX_DEPTH = 200;
const MAX_COLUMNS = 100;

type Node = DomNode & { prev?: Node; parent?: Node };

interface OpenTable {
  /** For each column, a cell from an earlier row, and the rows it still covers. */
  merged: { cell: Cell; rows: number }[];
  rows: Row[];
  /** The rows as they were written. */
  lines: string[];
}

const newTable = (): OpenTable => ({ merged: [], rows: [], lines: [] });

/** What is known of the page that is being read. */
let reading: {
  depth: number;
  rowCount: number;
  table: OpenTable;
  labelsCells: boolean;
  numbers: Map<Node, string>;
  classes: Map<string, Effect>;
};

function isShown(node: Node): boolean {
  const { name = "", attribs = {} } = node;
  const isHidden = attribs.hidden !== undefined || /display\s*:\s*none/i.test(attribs.style);
  return !UNSEEN.test(name) && !isHidden && effectOn(node, reading.classes) !== "struck";
}

const isBlock = ({ name = "" }: Node): boolean => PARAGRAPHS.test(name) || LINES.test(name);

const formatElement: FormatCallback = (node, walk, builder, options) => {
  if (!isShown(node)) return;
  if (node.name === "br") return builder.addLineBreak();
  if (reading.depth === MAX_DEPTH) return walk(flatten(node), builder);
  if (node.name === "input" || node.name === "select") {
    const value = controlText(node, textOf);
    return builder.addInline(value && ` ${value} `);
  }
  const { table } = reading;
  if (node.name === "table") reading.table = newTable();
  if (node.name === "ol") numberItems(node);
  const [before, after] = marksFor(node);

  reading.depth++;
  if (isBlock(node)) builder.openBlock({ isPre: node.name === "pre" });
  builder.addInline(before);
  if (node.name === "tr") formatRow(node, walk, builder, options);
  else walk(node.children, builder);
  builder.addInline(after);
  if (isBlock(node)) builder.closeBlock({ blockTransform: (text) => finishBlock(node, text) });
  reading.depth--;
  reading.table = table;
};

/** A paragraph has blank lines around it, and an item's number goes before its first text. */
function finishBlock(node: Node, text: string): string {
  if (!text.trim()) return "";
  if (node.name === "table" && reading.labelsCells) text = withHeadings(text);
  if (PARAGRAPHS.test(node.name!)) return `\n${text.replace(/^\n+/, "").trimEnd()}\n`;
  return text.replace(/^\n*/, (breaks) => breaks + (reading.numbers.get(node) ?? ""));
}

/** The open table's text, with a heading before each cell if it has headings. */
function withHeadings(text: string): string {
  const headed = findHeadings(reading.table.rows);
  if (headed.headings.length === 0) return text;
  return text.replace(reading.table.lines.join("\n"), () => tableText(headed));
}

/** One line, with each cell in its column. A cell that is merged downwards stands in all its rows. */
const formatRow: FormatCallback = (row, walk, builder) => {
  const { merged, rows, lines } = reading.table;
  const cells: Row = [];
  const inherit = () => {
    while (merged[cells.length]?.rows > 0) {
      merged[cells.length].rows--;
      cells.push(merged[cells.length].cell);
    }
  };
  for (const element of row.children.filter(({ type }) => type === "tag")) {
    const { rowCount } = reading;
    let text = "";
    builder.openBlock();
    walk([element], builder);
    builder.closeBlock({ blockTransform: (written) => ((text = written.trim()), "") });
    // A table inside the cell keeps its rows.
    if (reading.rowCount === rowCount) text = text.replace(/\s+/g, " ");
    inherit();
    const span = (name: string) => Math.max(1, Number(element.attribs[name]) || 1);
    const end = Math.min(cells.length + span("colspan"), MAX_COLUMNS);
    const cell = { text, standsOut: isHeading(element) || (row as Node).parent?.name === "thead" };
    do merged[cells.push(cell) - 1] = { cell, rows: span("rowspan") - 1 };
    while (cells.length < end);
  }
  inherit();
  reading.rowCount++;
  const line = plainRow(cells, rows.at(-1));
  rows.push(cells);
  if (line) lines.push(line);
  builder.openBlock({ isPre: true });
  builder.addInline(line);
  builder.closeBlock();
};

/** Whether it is a heading cell, or holds nothing but bold text. */
function isHeading({ name = "", children = [] }: Node, depth = 0): boolean {
  const inner = children.filter(({ type, data }) => type === "tag" || data?.trim());
  if (/^(th|b|strong)$/.test(name)) return true;
  return depth < 5 && inner.length === 1 && isHeading(inner[0], depth + 1);
}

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

function marksFor(node: Node): [string, string] {
  const shift = effectOn(node, reading.classes);
  if (!shift || shift === "struck" || isBlock(node)) return ["", ""];
  // The text before it may lie outside the tags that wrap it.
  let start = node;
  while (!start.prev && start.parent && !isBlock(start.parent)) start = start.parent;
  const text = textOf(node).trim();
  const marks = marksAround(shift, text, start.prev ? textOf(start.prev) : "");
  const isLink = node.children[0]?.name === "a" || node.parent?.name === "a";
  return isLink && marks[0].startsWith("^") ? [" [", "]"] : marks;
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

/** With `labelsCells`, each cell of a table follows its heading. That is longer, but can be cut. */
export function htmlToText(html: string, { labelsCells = false } = {}): string {
  const library: typeof import("html-to-text") = createRequire(import.meta.url)("html-to-text");
  convert ??= library.compile({
    baseElements: { selectors: ["whole-page"] },
    formatters: Object.fromEntries(BUILT_IN.map((name) => [name, formatElement])),
    whitespaceCharacters: " \t\r\n\f\u00a0",
    limits: { maxInputLength: Infinity },
    wordwrap: false,
  });
  reading = {
    depth: 0,
    rowCount: 0,
    table: newTable(),
    labelsCells,
    numbers: new Map(),
    classes: effectsOfClasses(html),
  };
  return convert(`<whole-page>${html}`)
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
