// An XLSX file as grids: a zip of XML, read as a stream of tags. Formulas give their saved results.
import { posix } from "node:path";
import { unzipSync } from "fflate";
import { SaxesParser } from "saxes";
import { decodeBytes } from "../../../lib/kit/system/decode.ts";
import { messageOf, WorkbookError } from "../../../lib/kit/system/errors.ts";
import { formatBytes } from "../../../lib/kit/system/meter.ts";
import { applyFormat, readFormat, type NumberFormat } from "./formats.ts";
import { MAX_CELLS, MAX_COLUMNS, tidyText, UNCALCULATED } from "./table.ts";
import type { Cell, Grid, Range } from "./table.ts";

const MAX_XML_BYTES = 200e6;

type Attributes = Record<string, string | undefined>;
/** Called as each tag closes, with the text directly inside it and the tags around it. */
type Visitor = (tag: string, attributes: Attributes, text: string, parents: OpenTag[]) => void;
interface OpenTag {
  tag: string;
  attributes: Attributes;
  text: string;
}
type Walk = (part: string | undefined, visit: Visitor) => void;

interface Workbook {
  strings: string[];
  styles: NumberFormat[];
  startsIn1904: boolean;
}

export function readXlsx(bytes: Buffer, name: string): Grid[] {
  try {
    return readSheets(openZip(bytes, name), name);
  } catch (cause) {
    if (cause instanceof WorkbookError) throw cause;
    const problem = `${name} cannot be read as a workbook (${messageOf(cause)}).`;
    throw new WorkbookError(problem, "Open it, and save it again as XLSX or CSV.", { cause });
  }
}

const tooLarge = (name: string, limit: string): WorkbookError =>
  new WorkbookError(`${name} is over the limit of ${limit}.`, "Save the part that you need.");

function openZip(bytes: Buffer, name: string): Walk {
  let unpacked = 0;
  const local = (qualified: string): string => qualified.slice(qualified.indexOf(":") + 1);
  return (part, visit) => {
    const [xml] = Object.values(
      unzipSync(bytes, {
        filter(file) {
          if (file.name.replaceAll("\\", "/").toLowerCase() !== part?.toLowerCase()) return false;
          unpacked += file.originalSize;
          if (unpacked <= MAX_XML_BYTES) return true;
          throw tooLarge(name, `${formatBytes(MAX_XML_BYTES)} when unpacked`);
        },
      }),
    );
    if (!xml) return;
    const parser = new SaxesParser();
    const open = [] as OpenTag[];
    const addText = (text: string) => void (open.length > 0 && (open.at(-1)!.text += text));
    parser.on("opentag", (tag) => open.push({ ...tag, tag: local(tag.name), text: "" }));
    parser.on("text", addText);
    parser.on("cdata", addText);
    parser.on("closetag", () => {
      const { tag, attributes, text } = open.pop()!;
      visit(tag, attributes, text, open);
    });
    parser.write(decodeBytes(Buffer.from(xml.buffer, xml.byteOffset, xml.length))).close();
  };
}

/** The parts that a part refers to. The package itself is the part with no name. */
function relationsOf(walk: Walk, part: string): { id?: string; type: string; path: string }[] {
  const folder = posix.dirname(part);
  const found = [] as ReturnType<typeof relationsOf>;
  walk(posix.join(folder, "_rels", `${posix.basename(part)}.rels`), (_, attributes) => {
    const { Id: id, Type = "", Target = "" } = attributes;
    const path = posix.resolve("/", folder, Target.replaceAll("\\", "/")).slice(1);
    found.push({ id, type: posix.basename(Type), path });
  });
  return found;
}

function readSheets(walk: Walk, name: string): Grid[] {
  const main = relationsOf(walk, "").find(({ type }) => type === "officeDocument")?.path;
  if (!main) throw new Error("it holds no workbook");
  const relations = relationsOf(walk, main);
  const partOf = (type: string) => relations.find((one) => one.type === type)?.path;
  const workbook: Workbook = {
    strings: readStrings(walk, partOf("sharedStrings")),
    styles: readStyles(walk, partOf("styles")),
    startsIn1904: false,
  };
  const sheets: Attributes[] = [];
  walk(main, (tag, attributes) => {
    if (tag === "sheet") sheets.push(attributes);
    if (tag === "workbookPr") workbook.startsIn1904 ||= isTrue(attributes.date1904);
  });
  let cells = 0;
  function claim(count: number, column: number): void {
    if (column >= MAX_COLUMNS) throw tooLarge(name, `${MAX_COLUMNS} columns`);
    if ((cells += count) > MAX_CELLS) throw tooLarge(name, `${MAX_CELLS} cells`);
  }
  return sheets.map((sheet) => {
    const id = Object.entries(sheet).find(([key]) => key.endsWith(":id"))?.[1];
    const grid: Grid = { name: sheet.name ?? "sheet", rows: [], merged: [], assumed: [] };
    if (sheet.state?.toLowerCase().includes("hidden")) {
      return { ...grid, assumed: [`The hidden sheet "${grid.name}" is left out.`] };
    }
    readCells(walk, relations.find((one) => one.id === id)?.path, grid, workbook, claim);
    return grid;
  });
}

const isTrue = (flag?: string): boolean => flag === "1" || flag === "true";

/** `rPh` holds a reading aid for Japanese, which is not part of the text. */
const isShownText = (tag: string, parents: OpenTag[]): boolean =>
  tag === "t" && parents.at(-1)?.tag !== "rPh";

const unescaped = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(parseInt(code, 16)));

function readStrings(walk: Walk, part?: string): string[] {
  const strings = [""];
  walk(part, (tag, _, text, parents) => {
    if (isShownText(tag, parents)) strings[strings.length - 1] += text;
    if (tag === "si") strings.push("");
  });
  return strings;
}

function readStyles(walk: Walk, part?: string): Workbook["styles"] {
  const formats = new Map<string | undefined, string>();
  const ids = [] as string[];
  walk(part, (tag, { numFmtId = "0", formatCode = "" }, _, parents) => {
    const parent = parents.at(-1)?.tag;
    if (tag === "numFmt" && parent === "numFmts") formats.set(numFmtId, formatCode);
    if (tag === "xf" && parent === "cellXfs") ids.push(numFmtId);
  });
  return ids.map((id) => readFormat(id, formats.get(id)));
}

/** "AB12" as [11, 27]. */
function placeOf(reference: string): [row: number, column: number] {
  const [, letters, digits] = /^\$?([a-z]{1,3})\$?(\d{1,7})$/i.exec(reference) ?? [];
  if (!letters) throw new Error(`"${reference}" is no cell`);
  const column = [...letters].reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0);
  return [Number(digits) - 1, column - 1];
}

function readCells(
  walk: Walk,
  part: string | undefined,
  grid: Grid,
  workbook: Workbook,
  claim: (cells: number, column: number) => void,
): void {
  let row = -1;
  let column = -1;
  let saved = "";
  let isFormula = false;
  let hidden = 0;
  walk(part, (tag, attributes, text, parents) => {
    if (tag === "v" || isShownText(tag, parents)) saved += text;
    else if (tag === "f") isFormula = true;
    else if (tag === "c") {
      // Some writers leave the address out, and mean "the next one".
      const rowNumber = Number(parents.at(-1)?.attributes.r ?? row + 2);
      const place = attributes.r ? placeOf(attributes.r) : [rowNumber - 1, column + 1];
      column = place[1];
      const isMissing = isFormula && saved === "" && attributes.t !== "str";
      const value = isMissing ? UNCALCULATED : valueOf(saved, attributes, workbook);
      [saved, isFormula] = ["", false];
      if (value === null) return;
      const cells = (grid.rows[place[0]] ??= []);
      claim(Math.max(1, column + 1 - cells.length), column);
      cells[column] = value;
      const unit = workbook.styles[Number(attributes.s ?? 0)]?.unit;
      if (unit && typeof value === "number") ((grid.units ??= [])[place[0]] ??= [])[column] = unit;
    } else if (tag === "row") {
      [row, column] = [Number(attributes.r ?? row + 2) - 1, -1];
      if (isTrue(attributes.hidden) && grid.rows[row]) hidden++;
    } else if (tag === "mergeCell" && attributes.ref?.includes(":")) {
      const [[top, left], [bottom, right]] = attributes.ref.split(":").map(placeOf);
      const range: Range = { top, left, bottom: Math.min(bottom, grid.rows.length - 1), right };
      claim(Math.max(0, range.bottom - top), 0);
      grid.merged.push(range);
    }
  });
  if (hidden) grid.assumed.push(`Hidden rows of "${grid.name}" count too (${hidden}).`);
  const none: Cell[] = [];
  grid.rows = Array.from(grid.rows, (cells) =>
    cells ? Array.from(cells, (one) => one ?? null) : none,
  );
}

function valueOf(saved: string, { t: type = "n", s: style }: Attributes, workbook: Workbook): Cell {
  if (saved.trim() === "") return null;
  if (type === "s") return tidyText(unescaped(workbook.strings[Number(saved)] ?? ""));
  if (type === "b") return isTrue(saved) ? "TRUE" : "FALSE";
  if (type !== "n" || !Number.isFinite(Number(saved))) return tidyText(unescaped(saved));
  const format = workbook.styles[Number(style ?? 0)] ?? { shows: "number" };
  return applyFormat(Number(saved), format, workbook.startsIn1904);
}
