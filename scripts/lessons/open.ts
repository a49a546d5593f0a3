// Reads a notebook that anyone may have saved, and names what is wrong with one that is not.
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { WorkbookError } from "../../lib/kit/errors.ts";
import type { Cell, Notebook } from "../../lib/kit/notebook.ts";

export const MAX_NOTEBOOK_BYTES = 50 * 2 ** 20;

export function openNotebook(path: string): Notebook {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    throw new WorkbookError(`There is no file ${path}.`, "Name a lesson's number or a notebook.");
  }
  if (stats.size > MAX_NOTEBOOK_BYTES) {
    throw new WorkbookError(
      `${basename(path)} is larger than 50 MB.`,
      "Clear its outputs and save it again.",
    );
  }
  return parseNotebook(readFileSync(path), basename(path));
}

export function parseNotebook(bytes: Uint8Array, name: string): Notebook {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  let found: Partial<Notebook> | null = null;
  try {
    found = JSON.parse(text);
  } catch {
    // Named below.
  }
  if (!found || !Array.isArray(found.cells) || !found.cells.every(isCell)) {
    throw new WorkbookError(`${name} ${whatIsWrong(text)}.`, "Save it from Jupyter as .ipynb.");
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
