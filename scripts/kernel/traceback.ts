// Describes what a cell threw: the learner's lines and files, without the kernel's or Node's.
import { readFileSync } from "node:fs";
import { createRequire, SourceMap } from "node:module";
import { isAbsolute, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect, stripVTControlCharacters } from "node:util";
import { messageOf } from "../../lib/kit/system/errors.ts";
import { excerpt } from "./excerpt.ts";
import { STRIP_TYPES } from "./hooks.mjs";
import type { CellError, CompiledCell } from "./messages.ts";

const MAX_FRAMES = 6;
const MAX_CAUSES = 3;
const course = join(import.meta.dirname, "..", "..");
const cells = new Map<number, CompiledCell>();

/** A cell as an expression to evaluate. Its stack frames are named, and one line further down. */
export function traceable(cell: CompiledCell): string {
  cells.set(cell.count, cell);
  return `(async function () {\n${cell.code}\n})\n//# sourceURL=workbook-cell-${cell.count}`;
}

function cellFrame(frame: string, current?: number): string[] | undefined {
  const [count, line, column] =
    /workbook-cell-(\d+):(\d+):(\d+)/.exec(frame)?.slice(1).map(Number) ?? [];
  const cell = cells.get(count);
  if (!cell) return undefined;
  const place = new SourceMap(JSON.parse(cell.sourceMap)).findEntry(line - 2, column - 1);
  if (!("originalLine" in place)) return [];
  const where = count === current ? "this cell" : `cell [${count}]`;
  return [
    `  at line ${place.originalLine + 1} of ${where}`,
    ...excerpt(cell.source, place.originalLine, place.originalColumn),
  ];
}

/** Source maps are made only for an error: switching them on would slow down every import. */
function sourceLine(path: string, line: number, column: number): number {
  if (!/\.m?ts$/.test(path)) return line;
  try {
    const { transformSync } = createRequire(import.meta.url)("esbuild") as typeof import("esbuild");
    const { map } = transformSync(readFileSync(path), { ...STRIP_TYPES, sourcemap: true });
    const place = new SourceMap(JSON.parse(map)).findEntry(line - 1, column - 1);
    return "originalLine" in place ? place.originalLine + 1 : line;
  } catch {
    // The file has been deleted or broken since it was loaded.
    return line;
  }
}

function fileFrame(frame: string): string[] {
  const [, location, line, column] =
    /^\s*at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/.exec(frame) ?? [];
  const path = location?.startsWith("file:") ? fileURLToPath(location) : location;
  if (!path || !isAbsolute(path) || path.includes("node_modules")) return [];
  if (path.startsWith(import.meta.dirname)) return [];
  const shown = path.startsWith(course) ? relative(course, path).replaceAll("\\", "/") : path;
  return [`  at line ${sourceLine(path, Number(line), Number(column))} of ${shown}`];
}

function causes(error: Error, left = MAX_CAUSES): string[] {
  const { cause } = error;
  if (left === 0 || !(cause instanceof Error)) return [];
  return [`Caused by ${cause.name}: ${cause.message}`, ...causes(cause, left - 1)];
}

export function describeError(thrown: unknown, current?: number): CellError {
  if (!(thrown instanceof Error)) {
    const evalue = typeof thrown === "string" ? thrown : inspect(thrown);
    return { ename: "Thrown", evalue, traceback: [`Thrown: ${evalue}`] };
  }
  const ename = String(thrown.name);
  const evalue = stripVTControlCharacters(String(messageOf(thrown)));
  // Its message already says what happened and what to do.
  if (ename === "WorkbookError") return { ename, evalue, traceback: [evalue] };

  const frames = new Set(thrown.stack?.split("\n").filter((line) => /^\s+at /.test(line)));
  const places = [...frames]
    .map((frame) => (cellFrame(frame, current) ?? fileFrame(frame)).join("\n"))
    .filter(Boolean);
  const shown = [...new Set(places)].slice(0, MAX_FRAMES).flatMap((place) => place.split("\n"));
  return { ename, evalue, traceback: [`${ename}: ${evalue}`, ...shown, ...causes(thrown)] };
}
