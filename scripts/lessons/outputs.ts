// Makes outputs fit to keep: the same from run to run, and free of this machine's paths.
import { homedir } from "node:os";
import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import {
  joinText,
  mergeStreams,
  splitText,
  type Cell,
  type Output,
  type Text,
} from "../../lib/kit/lesson/notebook.ts";
import { root, settings } from "../../lib/kit/system/settings.ts";

export function localPaths(workspace: string): string[] {
  const home = homedir().length > 1 ? [homedir() + sep] : [];
  return [workspace, root + sep, settings.cacheDir, ...home];
}

/** The first of these paths that a value holds, written plainly, as JSON or as a URL. */
export function pathIn(value: unknown, paths: string[]): string | undefined {
  const json = JSON.stringify(value);
  const forms = (path: string) => [JSON.stringify(path).slice(1, -1), pathToFileURL(path).pathname];
  return paths.find((path) => forms(path).some((form) => json.includes(form)));
}

/** In the form that Jupyter saves, with its order of keys. */
export function tidyOutputs(outputs: Output[], count: number, paths: string[]): Output[] {
  return mergeStreams(outputs).map((output) => {
    const { output_type, name, text = "", data = {}, ename, evalue, traceback = [] } = output;
    if (output_type === "stream") return { name, output_type, text: splitText(joinText(text)) };
    if (output_type === "error") {
      const lines = traceback.flatMap((entry) => entry.split("\n"));
      const isLocalFrame = (line: string) => /^\s+at /.test(plain(line)) && pathIn(line, paths);
      return { ename, evalue, output_type, traceback: lines.filter((it) => !isLocalFrame(it)) };
    }
    const execution_count = output_type === "execute_result" ? count : undefined;
    return { data: tidyBundle(data), execution_count, metadata: {}, output_type };
  });
}

function tidyBundle(data: Record<string, unknown>): Record<string, unknown> {
  const isText = (mime: string) => mime.startsWith("text/") || mime === "image/svg+xml";
  return Object.fromEntries(
    Object.keys(data)
      .sort()
      .map((mime) => [mime, isText(mime) ? splitText(joinText(data[mime] as Text)) : data[mime]]),
  );
}

/** Editors add run times and view state to a cell's metadata. Only the course's marks are kept. */
export function tidyCell(cell: Cell): Cell {
  const { tags, workbook } = cell.metadata;
  return { ...cell, metadata: { tags: tags?.length ? tags : undefined, workbook } };
}

const plain = stripVTControlCharacters;

export function outputText({ output_type, text, data = {}, ...error }: Output): string {
  if (output_type === "stream") return plain(joinText(text ?? "")).trimEnd();
  if (output_type === "error") {
    return plain(error.traceback?.join("\n") || `${error.ename}: ${error.evalue}`);
  }
  const shown = (data["text/plain"] as Text | undefined) ?? `[${Object.keys(data)}]`;
  return plain(joinText(shown)).trimEnd();
}

export const errorText = (outputs: Output[]): string =>
  outputs
    .filter(({ output_type }) => output_type === "error")
    .map(outputText)
    .join("\n");

/** Names a cell as a reader finds it: by its place in the notebook, and its first line. */
export function cellName(cell: Cell, index: number): string {
  const [first] = joinText(cell.source).trim().split("\n");
  return `cell ${index + 1} (${first.length > 60 ? `${first.slice(0, 60)}…` : first})`;
}
