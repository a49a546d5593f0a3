// The shape of a lesson, and how to find and read one. The site, the decks and the tests share it.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { WorkbookError } from "../system/errors.ts";
import { parseNotebook } from "./parse-notebook.ts";
import { root } from "../system/settings.ts";

export interface QuizQuestion {
  question: string;
  options: { text: string; why: string; correct?: boolean }[];
}

export interface LessonMeta {
  part: number;
  minutes: number;
  /** One sentence, for the syllabus and the page's description. */
  summary: string;
  objectives: string[];
  quiz: QuizQuestion[];
  /** Terms that this lesson defines. */
  glossary?: Record<string, string>;
  /** For the instructor: how to open, what to skip when short of time, the usual mistakes. */
  teaching?: { opening: string; skip: string; mistakes: string[] };
  /** The models that made the saved outputs. The lesson runner writes this. */
  models?: { chat?: string; embed?: string; clip?: string; speech?: string };
}

export interface SlideMark {
  /** The slide's one idea, as a short sentence. */
  title: string;
  /** Up to four short lines. A slide from a Markdown cell needs these, a table or a figure. */
  points?: string[];
  /** What a code cell shows. The default is its code, then its output. */
  show?: "code" | "output" | "both";
  /** Line highlights to step through, such as "1-2|4|6-8". */
  steps?: string;
  /** What to say, and a question for the room. */
  notes?: string;
  ask?: string;
}

export interface CellMeta {
  tags?: string[];
  workbook?: {
    /** The id of the exercise whose starter this cell is. */
    exercise?: string;
    /** The file, such as "lib/calc.ts", that holds this cell's declarations too. */
    twin?: string;
    /** With `twin`: the declarations that are kept, if not all of them. */
    names?: string[];
    slide?: SlideMark;
  };
}

export type Text = string | string[];

export interface Output {
  output_type: "stream" | "display_data" | "execute_result" | "error";
  name?: "stdout" | "stderr";
  text?: Text;
  data?: Record<string, unknown>;
  metadata?: Record<string, unknown>;
  execution_count?: number | null;
  ename?: string;
  evalue?: string;
  traceback?: string[];
}

export interface Cell {
  id: string;
  cell_type: "markdown" | "code" | "raw";
  metadata: CellMeta;
  source: Text;
  execution_count?: number | null;
  outputs?: Output[];
}

export interface Notebook {
  cells: Cell[];
  metadata: { workbook?: LessonMeta } & Record<string, unknown>;
  nbformat: number;
  nbformat_minor: number;
}

export interface Lesson {
  /** Two digits, such as "05". */
  number: string;
  /** The file's name without its ending, such as "05-graph". */
  slug: string;
  path: string;
  title: string;
  meta: LessonMeta;
  notebook: Notebook;
}

export const notebooksDir = join(root, "notebooks");

export const joinText = (text: Text): string => (Array.isArray(text) ? text.join("") : text);

/** Jupyter stores text as a list of lines, each with its line break, for the sake of diffs. */
export const splitText = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Text that was printed piece by piece, as one output for each run of a stream. */
export function mergeStreams(outputs: Output[]): Output[] {
  const merged: Output[] = [];
  for (const output of outputs) {
    const last = merged.at(-1);
    if (output.output_type === "stream" && last?.name === output.name && last?.text != null) {
      last.text = joinText(last.text) + joinText(output.text ?? "");
    } else merged.push({ ...output });
  }
  return merged;
}

export const readNotebook = (path: string): Notebook =>
  parseNotebook(
    readFileSync(path),
    basename(path),
    "Mend it, or restore a lesson with `npm run reset -- NN`.",
  );

/** Formats a notebook with Jupyter's indent. */
export const formatNotebook = (notebook: Notebook): string =>
  `${JSON.stringify(notebook, null, 1)}\n`;

/** "05-graph.ipynb" is a lesson's name. "05-graph-Copy1.ipynb" and "05-graph.mine-1.ipynb" are not. */
export const isLessonName = (name: string): boolean => /^\d\d-[a-z0-9-]+\.ipynb$/.test(name);

/** The same for a path from the course's top, with forward slashes. */
export const isLessonPath = (path: string): boolean =>
  dirname(path) === "notebooks" && isLessonName(basename(path));

/** Every lesson in a folder, in order. A notebook without lesson metadata is the learner's own. */
export function listLessons(dir: string = notebooksDir): Lesson[] {
  return readdirSync(dir)
    .filter(isLessonName)
    .sort()
    .flatMap((name) => {
      const path = join(dir, name);
      const notebook = readNotebook(path);
      const meta = notebook.metadata.workbook;
      if (!meta) return [];
      const slug = name.replace(".ipynb", "");
      const title = /^# (.+)/.exec(joinText(notebook.cells[0]?.source ?? ""))?.[1] ?? slug;
      return [{ number: name.slice(0, 2), slug, path, title, meta, notebook }];
    });
}

/** Accepts "5", "05" and "05-graph". */
export function findLesson(name: string, lessons: Lesson[] = listLessons()): Lesson {
  const found = lessons.find(
    ({ number, slug }) => number === name.padStart(2, "0") || slug === name,
  );
  if (found) return found;
  const numbers = lessons.map(({ number }) => number).join(", ");
  throw new WorkbookError(`There is no lesson "${name}".`, `The lessons are ${numbers}.`);
}
