// Reads a notebook that anyone may have saved, and names what is wrong with one that is not.
import { isUtf8 } from "node:buffer";
import { decodeText } from "../system/decode.ts";
import { WorkbookError } from "../system/errors.ts";
import type { Cell, Notebook } from "./notebook.ts";

export function parseNotebook(
  bytes: Uint8Array,
  name: string,
  fix = "Save it from Jupyter as .ipynb.",
): Notebook {
  // What Jupyter saved is kept to the letter. `decodeText` would respell its accents.
  const text = isUtf8(bytes)
    ? new TextDecoder().decode(bytes)
    : decodeText(Buffer.from(bytes), name, fix);
  let found: Partial<Notebook> | null = null;
  try {
    found = JSON.parse(text);
  } catch {
    // Named below.
  }
  if (!found || !Array.isArray(found.cells) || !found.cells.every(isCell)) {
    throw new WorkbookError(`${name} ${whatIsWrong(text)}.`, fix);
  }
  const cells = found.cells.map((cell) => ({ ...cell, metadata: cell.metadata ?? {} }));
  return { ...found, cells, metadata: found.metadata ?? {} } as Notebook;
}

function isCell(cell: Cell | null): boolean {
  return typeof cell?.cell_type === "string" && [cell.source].flat().every(isString);
}

const isString = (value: unknown): boolean => typeof value === "string";

function whatIsWrong(text: string): string {
  if (!text.trim()) return "is empty";
  if (/^<{7} /m.test(text)) return "holds the marks of an unfinished git merge";
  if (text.trimStart().startsWith("<")) return "is a web page, not a notebook";
  return text.includes('"cells"') ? "is cut short or damaged" : "is not a notebook";
}
