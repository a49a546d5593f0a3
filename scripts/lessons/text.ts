// A lesson as plain text, for writing and reviewing it in an editor. The notebook stays the source.
//
//   minutes: 30            the lesson's metadata, as YAML
//   %% md
//   # A title
//   %% code
//   #| tags: [varies]      the cell's metadata, as YAML
//   Math.random();
import YAML from "yaml";
import { shortHash } from "../../lib/kit/hash.ts";
import {
  joinText,
  splitText,
  type Cell,
  type CellMeta,
  type LessonMeta,
  type Notebook,
} from "../../lib/kit/notebook.ts";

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

/** Builds a notebook from text. Cells that `previous` holds unchanged keep their id and outputs. */
export function fromText(text: string, previous?: Notebook): Notebook {
  const [head, ...parts] = text.replaceAll("\r\n", "\n").split(/^%% (md|code) *\n/m);
  const unclaimed = [...(previous?.cells ?? [])];
  const ids = new Set(unclaimed.map((cell) => cell.id));
  const cells: Cell[] = [];
  for (let i = 0; i < parts.length; i += 2) {
    const { metadata, source } = parseCell(parts[i + 1]);
    const index = unclaimed.findIndex((cell) => joinText(cell.source) === source);
    const same = index < 0 ? undefined : unclaimed.splice(index, 1)[0];
    const isCode = parts[i] === "code";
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
  const workbook = { ...(YAML.parse(head) as LessonMeta), ...(models && { models }) };
  return { cells, metadata: { ...KERNEL_METADATA, workbook }, nbformat: 4, nbformat_minor: 5 };
}

function parseCell(body: string): { metadata: CellMeta; source: string } {
  const header = /^(#\|.*\n)*/.exec(body)?.[0] ?? "";
  const { tags, ...workbook } = YAML.parse(header.replace(/^#\| ?/gm, "")) ?? {};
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
