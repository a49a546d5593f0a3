// A lesson as plain text, for writing and reviewing it in an editor. The notebook stays the source.
//
//   minutes: 30            the lesson's metadata, as YAML
//   %% md
//   # A title
//   %% code
//   #| tags: [varies]      the cell's metadata, as YAML
//   Math.random();
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import YAML from "yaml";
import { decodeText } from "../../lib/kit/system/decode.ts";
import { messageOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import { shortHash } from "../../lib/kit/system/hash.ts";
import {
  joinText,
  splitText,
  type Cell,
  type CellMeta,
  type LessonMeta,
  type Notebook,
} from "../../lib/kit/lesson/notebook.ts";

const KERNEL_METADATA = {
  kernelspec: { display_name: "TypeScript (Workbook)", language: "typescript", name: "workbook" },
  language_info: { file_extension: ".ts", mimetype: "text/typescript", name: "typescript" },
};

export function toText(notebook: Notebook): string {
  const cells = notebook.cells.map(({ cell_type, metadata, source }) => {
    const marks = { tags: metadata.tags, ...metadata.workbook };
    const yaml = Object.values(marks).some(Boolean) ? YAML.stringify(marks) : "";
    const header = splitText(yaml).map((line) => `#| ${line}`);
    return `%% ${cell_type === "code" ? "code" : "md"}\n${header.join("")}${joinText(source)}\n`;
  });
  return [YAML.stringify(notebook.metadata.workbook), ...cells].join("\n");
}

const CELL_START = /^%%[ \t]*(md|markdown|code)[ \t]*\n/im;

/** A draft's text. It is about to replace a notebook, so one that would lose cells is refused. */
export function readDraft(path: string): string {
  const name = basename(path);
  const text = `${decodeText(readFileSync(path), name)}\n`;
  const fix = 'Start each cell with a line that says "%% md" or "%% code".';
  const stray = text
    .split("\n")
    .findIndex((line) => /^%% ?\w+\s*$/.test(line) && !CELL_START.test(`${line}\n`));
  if (stray >= 0)
    throw new WorkbookError(`Line ${stray + 1} of ${name} names no kind of cell.`, fix);
  if (!CELL_START.test(text)) throw new WorkbookError(`${name} holds no cell.`, fix);
  // Without -s, npm writes two lines of its own above the text.
  return text.replace(/^\s*(> .*\n)+/, "");
}

function parseYaml(yaml: string, what: string) {
  try {
    const fields = YAML.parse(yaml) ?? {};
    if (fields.constructor !== Object) throw new Error('write each line as "name: value".');
    return fields;
  } catch (cause) {
    throw new WorkbookError(
      `${what} cannot be read as YAML.`,
      `Correct this: ${messageOf(cause)}`,
      { cause },
    );
  }
}

/** Builds a notebook from text. Cells that `previous` holds unchanged keep their id and outputs. */
export function fromText(text: string, previous?: Notebook): Notebook {
  const [head, ...parts] = text.replaceAll("\r\n", "\n").split(CELL_START);
  const unclaimed = [...(previous?.cells ?? [])];
  const ids = new Set(unclaimed.map((cell) => cell.id));
  const cells: Cell[] = [];
  for (let i = 0; i < parts.length; i += 2) {
    const { metadata, source } = parseCell(parts[i + 1]);
    const index = unclaimed.findIndex((cell) => joinText(cell.source) === source);
    const same = index < 0 ? undefined : unclaimed.splice(index, 1)[0];
    const isCode = parts[i].toLowerCase() === "code";
    cells.push({
      cell_type: isCode ? "code" : "markdown",
      ...(isCode && { execution_count: same?.execution_count ?? null }),
      id: same?.id ?? freshId(source, ids),
      metadata,
      ...(isCode && { outputs: same?.outputs ?? [] }),
      source: splitText(source),
    });
  }
  const models = previous?.metadata.workbook?.models;
  const workbook = {
    ...(parseYaml(head, "The text above the first cell") as LessonMeta),
    ...(models && { models }),
  };
  return { cells, metadata: { ...KERNEL_METADATA, workbook }, nbformat: 4, nbformat_minor: 5 };
}

function parseCell(body: string): { metadata: CellMeta; source: string } {
  const header = /^(#\|.*\n)*/.exec(body)?.[0] ?? "";
  const { tags, ...workbook } = parseYaml(header.replace(/^#\| ?/gm, ""), "A cell's #| lines");
  return {
    metadata: { ...(tags && { tags }), ...(Object.keys(workbook).length > 0 && { workbook }) },
    source: body.slice(header.length).trim(),
  };
}

function freshId(source: string, taken: Set<string>): string {
  let id = source;
  do id = shortHash(id, 8);
  while (taken.has(id));
  taken.add(id);
  return id;
}
