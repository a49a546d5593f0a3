// What lies over a page: the values of its form, typed notes, comments and strike-outs.
import { box as checkBox } from "../symbols.ts";
import { boxAround, type Box, type Place } from "./geometry.ts";
import type { Pdf } from "./pdfium.ts";

export interface Field extends Box {
  text: string;
}

export interface Annotations {
  /** Text that belongs at its place on the page. */
  fields: Field[];
  comments: string[];
  struck: Box[];
}

const SUBTYPE = { link: 2, freeText: 3, strikeOut: 12, caret: 14, popup: 16, widget: 20 };
const FIELD = { checkBox: 2, radio: 3, dropDown: 4, list: 5, text: 6 };
const HIDDEN = 0b100010;
const PASSWORD = 1 << 13;

function valueOf(pdf: Pdf, widget: number): string {
  const { api, form } = pdf;
  const type = api.FPDFAnnot_GetFormFieldType(form, widget);
  const stated = (key: string) =>
    pdf.text((to, size) => api.FPDFAnnot_GetStringValue(widget, key, to, size));
  if (type === FIELD.checkBox || type === FIELD.radio) {
    return checkBox(api.FPDFAnnot_IsChecked(form, widget) || !/^(Off)?$/.test(stated("AS")));
  }
  if (type === FIELD.dropDown || type === FIELD.list) {
    // An option's value may be a code. The page shows its label.
    const options = Array.from({ length: api.FPDFAnnot_GetOptionCount(form, widget) }, (_, i) => i);
    const labels = options
      .filter((i) => api.FPDFAnnot_IsOptionSelected(form, widget, i))
      .map((i) => pdf.text((to, size) => api.FPDFAnnot_GetOptionLabel(form, widget, i, to, size)));
    if (labels.length > 0) return labels.join(", ");
  } else if (type > 0 && type !== FIELD.text) return "";
  // A field that the form's own list leaves out has no type, and is still shown.
  if (type <= 0) return stated("AS") ? checkBox(stated("AS") !== "Off") : stated("V");
  if (api.FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD) return "";
  return pdf.text((to, size) => api.FPDFAnnot_GetFormFieldValue(form, widget, to, size));
}

export function readAnnotations(pdf: Pdf, page: number, place: Place): Annotations {
  const { api } = pdf;
  const found: Annotations = { fields: [], comments: [], struck: [] };
  const boxOf = (numbers: number[]) =>
    boxAround(numbers.flatMap((x, i) => (i % 2 ? [] : [place(x, numbers[i + 1])])));

  function add(one: number): void {
    const subtype = api.FPDFAnnot_GetSubtype(one);
    const isSilent = subtype === SUBTYPE.link || subtype === SUBTYPE.popup;
    if (isSilent || api.FPDFAnnot_GetFlags(one) & HIDDEN) return;
    const box = boxOf(pdf.floats(4, (to) => api.FPDFAnnot_GetRect(one, to)));
    const written =
      subtype === SUBTYPE.widget
        ? valueOf(pdf, one)
        : pdf.text((to, size) => api.FPDFAnnot_GetStringValue(one, "Contents", to, size));
    const text = written.replace(/\s+/g, " ").trim();
    const isInPlace = [SUBTYPE.widget, SUBTYPE.freeText, SUBTYPE.caret].includes(subtype);
    if (text && isInPlace) found.fields.push({ ...box, text });
    else if (text) found.comments.push(text);
    if (subtype !== SUBTYPE.strikeOut) return;
    const count = api.FPDFAnnot_CountAttachmentPoints(one);
    if (count === 0) found.struck.push(box);
    for (let i = 0; i < count; i++) {
      found.struck.push(
        boxOf(pdf.floats(8, (to) => api.FPDFAnnot_GetAttachmentPoints(one, i, to))),
      );
    }
  }

  for (let i = 0, count = api.FPDFPage_GetAnnotCount(page); i < count; i++) {
    const one = api.FPDFPage_GetAnnot(page, i);
    if (one) add(one);
    api.FPDFPage_CloseAnnot(one);
  }
  return found;
}
