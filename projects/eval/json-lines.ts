// Reading JSON Lines as people and editors save it.
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { decodeText } from "../../lib/kit/system/decode.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";

const MAX_BYTES = 50e6;

/** Comments, the code fence of a pasted reply, and the brackets of a list with a case to a line. */
const NOT_A_CASE = /^\s*($|#|\/\/|```|[[\]]\s*$)/;

export function readText(path: string, ifMissing: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new WorkbookError(`There is no file at ${path}.`, ifMissing);
  if (stats.size > MAX_BYTES) {
    throw new WorkbookError(`${basename(path)} is over ${MAX_BYTES / 1e6} MB.`, "Split it.");
  }
  return decodeText(readFileSync(path), basename(path));
}

export function entriesIn(source: string, name: string): { place: string; value: unknown }[] {
  // An editor's "format document" turns one case, or a list of them, into many lines.
  const whole = parseJson(source.replace(/^```.*/gm, ""));
  if (whole !== undefined) {
    return [whole].flat().map((value, index) => ({ place: `case ${index + 1}`, value }));
  }
  return source.split("\n").flatMap((line, index) => {
    if (NOT_A_CASE.test(line)) return [];
    const value = parseJson(line.trimEnd().replace(/,$/, ""));
    if (value !== undefined) return [{ place: `line ${index + 1}`, value }];
    throw new WorkbookError(
      `${name}, line ${index + 1} is not JSON.`,
      "Write each case on one line, with straight double quotes and no comma before a closing " +
        'bracket: {"question": "…", "answer": "…"}',
    );
  });
}

export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}
