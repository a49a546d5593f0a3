// Reads notebooks/exercises/NN.solutions.md, for solution(), the lesson runner, the site and the decks.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../system/decode.ts";
import { WorkbookError } from "../system/errors.ts";
import { notebooksDir } from "./notebook.ts";

export interface Answer {
  /** The whole exercise cell. */
  code: string;
  /** Markdown. */
  explanation: string;
}

export interface Solution extends Answer {
  id: string;
  mistake?: Answer;
}

export const exercisesDir = join(notebooksDir, "exercises");

/** A lesson's solutions by exercise id, or undefined in a copy of the course that has none. */
export function readSolutions(
  lesson: string,
  dir: string = exercisesDir,
): Map<string, Solution> | undefined {
  const path = join(dir, `${lesson}.solutions.md`);
  return existsSync(path) ? parseSolutions(decodeText(readFileSync(path), path)) : undefined;
}

export function parseSolutions(markdown: string): Map<string, Solution> {
  const solutions = new Map<string, Solution>();
  const lines = markdown.replace(/^\uFEFF/, "").split(/\r?\n/);
  for (const { heading: id, body } of sections(lines, /^## +(.+?) *$/).slice(1)) {
    if (solutions.has(id)) {
      throw new WorkbookError(`There are two solutions for ${id}.`, "Remove one of them.");
    }
    const [right, wrong] = sections(body, /^### +(A common mistake) *$/i);
    solutions.set(id, {
      id,
      ...answerIn(right.body, `The solution of ${id}`),
      ...(wrong && { mistake: answerIn(wrong.body, `The common mistake of ${id}`) }),
    });
  }
  return solutions;
}

/** Splits at headings outside code blocks. The first section is what precedes them all. */
function sections(lines: string[], heading: RegExp): { heading: string; body: string[] }[] {
  const found = [{ heading: "", body: [] as string[] }];
  let fence: string | undefined;
  for (const line of lines) {
    if (fence === undefined) fence = /^`{3,}/.exec(line)?.[0];
    else if (line.trimEnd() === fence) fence = undefined;
    const title = fence === undefined ? heading.exec(line)?.[1] : undefined;
    if (title === undefined) found[found.length - 1].body.push(line);
    else found.push({ heading: title, body: [] });
  }
  return found;
}

function answerIn(lines: string[], what: string): Answer {
  const start = lines.findIndex((line) => /^`{3,}(ts|typescript) *$/.test(line));
  const fence = /^`+/.exec(lines[start] ?? "")?.[0];
  const end = lines.findIndex((line, index) => index > start && line.trimEnd() === fence);
  if (end < 0) {
    throw new WorkbookError(`${what} has no code.`, "Put the whole cell in a closed ```ts block.");
  }
  return {
    code: lines.slice(start + 1, end).join("\n"),
    explanation: [...lines.slice(0, start), ...lines.slice(end + 1)].join("\n").trim(),
  };
}
