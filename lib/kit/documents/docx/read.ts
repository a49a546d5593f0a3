// A Word file's text. Converters to HTML leave out its headers, list numbers and some of its forms.
import { messageOf, WorkbookError } from "../../system/errors.ts";
import { findHeadings, tableText, type Cell, type Row } from "../table.ts";
import { controlValue, inlineText, UNSHOWN, type InlineContext } from "./inline.ts";
import { child, childrenOf, isOn, openParts, valueOf, type Element, type Parts } from "./parts.ts";
import { listCounter, readStyles } from "./styles.ts";

/** Word's own limit is 63. */
const MAX_COLUMNS = 100;

interface Block {
  text: string;
  isBold?: boolean;
  isItem?: boolean;
}

interface Context extends InlineContext {
  count(sources: Element[]): string | undefined;
  /** Notes, comments and text boxes, which wait for the end of their paragraph or table. */
  asides: string[];
}

/** The elements with one of these names, through any wrappers, such as controls and insertions. */
function within(parent: Element | undefined, names: RegExp): Element[] {
  return (parent?.children ?? []).flatMap((one) => {
    if (names.test(one.name)) return one;
    return UNSHOWN.test(one.name) || one.name === "Fallback" ? [] : within(one, names);
  });
}

const joined = (blocks: Block[]): string =>
  blocks
    .map(({ text, isItem }, i) => (isItem && blocks[i - 1]?.isItem ? "\n" : "\n\n") + text)
    .join("")
    .trim();

function blocksOf(parent: Element | undefined, context: Context, placesAsides = true): Block[] {
  const blocks: Block[] = [];
  let carried = "";
  for (const element of within(parent, /^(p|tbl|sdt|altChunk)$/)) {
    if (element.name === "tbl") blocks.push({ text: tableOf(element, context) });
    else if (element.name === "altChunk") blocks.push({ text: "[an embedded file, not read]" });
    else if (element.name === "sdt") {
      const text = controlValue(element);
      const inner = text === undefined ? blocksOf(element, context, placesAsides) : [{ text }];
      for (const block of inner) blocks.push(block);
    } else {
      const { text, isBold } = inlineText(element, context);
      carried += text;
      // Where a paragraph's end is deleted, it runs on into the next.
      const mark = child(element, "pPr", "rPr");
      if (child(mark, "del") ?? child(mark, "moveFrom")) continue;
      const number = context.count([element, ...context.styles(valueOf(element, "pPr", "pStyle"))]);
      const written = carried.trim() && `${number ?? ""} ${carried.trim()}`.trim();
      blocks.push({ text: written, isBold, isItem: number !== undefined });
      carried = "";
    }
    if (placesAsides) for (const text of context.asides.splice(0)) blocks.push({ text });
  }
  return [...blocks, { text: carried }].filter(({ text }) => text);
}

function tableOf(table: Element, context: Context): string {
  const look = child(table, "tblPr", "tblLook")?.attributes ?? {};
  const usesFirstRow =
    /^(1|true)$/.test(look.firstRow ?? "") || parseInt(look.val ?? "", 16) & 0x20;
  const stylesFirstRow = context
    .styles(valueOf(table, "tblPr", "tblStyle"))
    .some((style) =>
      childrenOf(style, "tblStylePr").some((one) => one.attributes.type === "firstRow"),
    );
  const empty = (): Cell => ({ text: "", standsOut: false });
  const rows: Row[] = [];
  for (const row of within(table, /^tr$/)) {
    if (child(row, "trPr", "del")) continue;
    const isHeading =
      isOn(child(row, "trPr", "tblHeader")) ||
      (rows.length === 0 && !!usesFirstRow && stylesFirstRow);
    const skipped = Math.min(Number(valueOf(row, "trPr", "gridBefore")) || 0, MAX_COLUMNS);
    const cells = Array.from({ length: skipped }, empty);
    const prompts = childrenOf(row, "sdt").filter((control) => controlValue(control) === "");
    for (const element of within(row, /^tc$/)) {
      const isPrompt = prompts.some((control) => within(control, /^tc$/).includes(element));
      const blocks = isPrompt ? [] : blocksOf(element, context, false);
      // A table inside the cell keeps its rows.
      const text = child(element, "tbl") ? joined(blocks) : joined(blocks).replace(/\s+/g, " ");
      const merge = child(element, "tcPr", "vMerge");
      const above = merge && merge.attributes.val !== "restart" && rows.at(-1)?.[cells.length];
      const cell = above || { text, standsOut: isHeading || blocks.every(({ isBold }) => isBold) };
      const end = Math.min(
        cells.length + Number(valueOf(element, "tcPr", "gridSpan") ?? 1),
        MAX_COLUMNS,
      );
      do cells.push(cell);
      while (cells.length < end);
    }
    rows.push(cells);
  }
  return tableText(findHeadings(rows));
}

function textOf(parts: Parts): string {
  const styles = readStyles(parts);
  const notes = new Map<string, Element>();
  for (const kind of ["footnote", "endnote", "comment"]) {
    for (const one of childrenOf(parts.related(`${kind}s`)[0], kind)) {
      notes.set(`${kind}Reference ${one.attributes.id}`, one);
    }
  }
  let noteCount = 0;
  const context: Context = {
    styles,
    fields: [],
    asides: [],
    count: listCounter(parts, styles),
    setAside,
  };
  const read = (element: Element): string => {
    const { asides, fields } = context;
    Object.assign(context, { asides: [], fields: [] });
    const text = joined(blocksOf(element, context));
    Object.assign(context, { asides, fields });
    return text;
  };

  function setAside(element: Element): string {
    const key = `${element.name} ${element.attributes.id}`;
    const note = notes.get(key);
    notes.delete(key);
    const add = (text: string) => (context.asides.push(text), "");
    if (element.name === "txbxContent") return add(read(element));
    if (element.name === "relIds") {
      const labels = within(parts.related(element.attributes.dm)[0], /^p$/);
      return add(
        labels
          .map((label) => inlineText(label, context).text)
          .filter(Boolean)
          .join("\n"),
      );
    }
    if (!note) return "";
    const { author } = note.attributes;
    if (note.name === "comment")
      return add(`Comment${author ? ` by ${author}` : ""}: ${read(note)}`);
    const mark = `[${++noteCount}]`;
    add(`${mark} ${read(note)}`);
    return ` ${mark}`;
  }

  // Sections often repeat a header, and a page number is not worth keeping.
  const once = (type: string) =>
    [...new Set(parts.related(type).flatMap((part) => read(part).split("\n\n")))].filter(
      (text) => !/^\W*\d{0,4}\W*$/.test(text) || /\p{L}/u.test(text),
    );
  const body = read(parts.document);
  return [...once("header"), body, ...once("footer")].join("\n\n");
}

export function readDocx(bytes: Buffer, name: string): string {
  // Word wraps an encrypted document in the container of its old format.
  if (bytes.toString("hex", 0, 4) === "d0cf11e0") {
    const encrypted = bytes.includes(Buffer.from("EncryptedPackage", "utf16le"));
    throw new WorkbookError(
      `${name} is ${encrypted ? "encrypted" : "in Word's old format"}.`,
      "Open it, and save a copy as DOCX with no password.",
    );
  }
  try {
    return textOf(openParts(bytes, name));
  } catch (cause) {
    if (cause instanceof WorkbookError) throw cause;
    const problem = `${name} cannot be read as a Word document (${messageOf(cause)}).`;
    throw new WorkbookError(problem, "Open it, and save it again as DOCX or PDF.", { cause });
  }
}
