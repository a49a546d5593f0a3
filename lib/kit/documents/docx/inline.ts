// The text of one Word paragraph, as it reads with every tracked change accepted.
import { marked, type Shift } from "../raised.ts";
import { box, symbolIn } from "../symbols.ts";
import { child, childrenOf, isOn, valueOf, type Element } from "./parts.ts";
import type { Styles } from "./styles.ts";

export interface InlineContext {
  styles: Styles;
  /** The fields that are open, which may span paragraphs. Only a field's result is shown. */
  fields: ("instruction" | "result")[];
  /** Takes a note, a comment or a text box, and returns the mark that stands for it in the line. */
  setAside(element: Element): string;
}

export const UNSHOWN = /^(del|moveFrom|rt|\w+Pr)$/;
const ASIDES = /^((footnote|endnote|comment)Reference|txbxContent|relIds)$/;
const FIXED: Record<string, string | undefined> = {
  tab: "\t",
  ptab: "\t",
  br: "\n",
  cr: "\n",
  noBreakHyphen: "-",
  // Without its layout, ½ would be 12.
  oMath: "[equation]",
};
const SHIFTS: Record<string, Shift | undefined> = { superscript: "raised", subscript: "lowered" };

/** What a content control shows in place of its content: a tick, or nothing for its prompt. */
export function controlValue(control: Element): string | undefined {
  const checkBox = child(control, "sdtPr", "checkbox");
  if (checkBox) return box(isOn(child(checkBox, "checked")));
  return isOn(child(control, "sdtPr", "showingPlcHdr")) ? "" : undefined;
}

/** The older kind of form keeps a tick or a choice in the field's settings alone. */
function formValue(settings: Element | undefined): string {
  const checkBox = child(settings, "checkBox");
  if (checkBox) return box(isOn(child(checkBox, "checked") ?? child(checkBox, "default")));
  const list = child(settings, "ddList");
  const chosen = Number(valueOf(list, "result") ?? valueOf(list, "default") ?? 0);
  return childrenOf(list, "listEntry")[chosen]?.attributes.val ?? "";
}

export function inlineText(
  paragraph: Element,
  context: InlineContext,
): { text: string; isBold: boolean } {
  const { styles, fields } = context;
  const inherited = styles(valueOf(paragraph, "pPr", "pStyle"));
  const pieces: { text: string; shift?: Shift }[] = [];
  let isBold = true;

  function visit(element: Element, run?: Element): void {
    const { name, attributes } = element;
    const property = (wanted: string) =>
      [run, ...styles(valueOf(run, "rPr", "rStyle")), ...inherited]
        .map((source) => child(source, "rPr", wanted))
        .find(Boolean);
    function add(text: string, canShift = false): void {
      const isDropped = ["strike", "dstrike", "vanish"].some((one) => isOn(property(one)));
      if (!text || isDropped || fields.includes("instruction")) return;
      if (text.trim() && !isOn(property("b"))) isBold = false;
      // In half points. Some files raise a whole paragraph a little, to align it.
      const rise = Number(property("position")?.attributes.val ?? 0);
      const moved =
        (rise < 4 && rise > -2) || text.length > 3 ? undefined : rise > 0 ? "raised" : "lowered";
      const shift = canShift
        ? (SHIFTS[property("vertAlign")?.attributes.val ?? ""] ?? moved)
        : undefined;
      if (shift && pieces.at(-1)?.shift === shift) pieces.at(-1)!.text += text;
      else pieces.push({ text, shift });
    }

    if (UNSHOWN.test(name)) return;
    if (Object.hasOwn(FIXED, name)) return add(FIXED[name]!);
    if (ASIDES.test(name)) return add(context.setAside(element));
    if (name === "t") {
      const font = property("rFonts")?.attributes.ascii ?? "";
      return add(
        font ? element.text.replace(/\S/gu, (one) => symbolIn(font, one)) : element.text,
        true,
      );
    }
    if (name === "sym") {
      return add(
        symbolIn(attributes.font ?? "", String.fromCharCode(parseInt(attributes.char!, 16))),
      );
    }
    if (name === "fldChar") {
      add(formValue(child(element, "ffData")));
      if (attributes.fldCharType !== "begin") fields.pop();
      if (attributes.fldCharType === "begin") fields.push("instruction");
      if (attributes.fldCharType === "separate") fields.push("result");
      return;
    }
    const value = name === "sdt" ? controlValue(element) : undefined;
    if (value !== undefined) return add(value);
    // A text box is stored twice, for new and old versions of Word.
    const shown = name === "AlternateContent" ? element.children.slice(-1) : element.children;
    const isEmpty = name === "AlternateContent" && shown[0]?.children.length === 0;
    for (const one of isEmpty ? element.children : shown) visit(one, name === "r" ? element : run);
  }

  visit(paragraph);
  let text = "";
  let previous = "";
  for (const piece of pieces) {
    const written = piece.text.replace(/\S(.*\S)?/, (core) =>
      piece.shift ? marked(piece.shift, core, previous) : core,
    );
    text += written;
    previous = (previous + written).slice(-30);
  }
  return { text: text.replace(/ {2,}/g, " "), isBold };
}
