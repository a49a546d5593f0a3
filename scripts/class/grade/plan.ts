// What to run from a handed-in notebook, and which expression answers which exercise.
import { dirname, join } from "node:path";
import ts from "typescript";
import { idsFor, loadCheckers } from "../../../lib/kit/lesson/exercise.ts";
import { joinText, type Lesson, type Notebook } from "../../../lib/kit/lesson/notebook.ts";
import { parse } from "../../lint/module.ts";

export interface Attempt {
  id: string;
  /** The code that the student gave to check(), such as "route". */
  answer: string;
}

export interface GradingStep {
  /** The cell's number in the notebook. */
  cell: number;
  /** The cell without its calls of check(), whose word the grader does not take. */
  code: string;
  attempts: Attempt[];
}

const exerciseIds = (lesson: Lesson): string[] =>
  lesson.notebook.cells.flatMap((cell) => cell.metadata.workbook?.exercise ?? []);

/** By what it holds, since students and platforms rename files. */
export function lessonsIn(notebook: Notebook, file: string, lessons: Lesson[]): Lesson[] {
  const code = notebook.cells.filter((cell) => cell.cell_type === "code");
  const text = code.map((cell) => joinText(cell.source)).join("\n");
  const marks = code.map((cell) => cell.metadata.workbook?.exercise);
  const mentions = (id: string) => marks.includes(id) || new RegExp(`["'\`]${id}["'\`]`).test(text);
  const clues = [
    (lesson: Lesson) => exerciseIds(lesson).some(mentions),
    (lesson: Lesson) => text.includes(`lesson("${lesson.number}")`),
    (lesson: Lesson) => file.includes(lesson.slug),
  ];
  return clues.map((clue) => lessons.filter(clue)).find((found) => found.length > 0) ?? [];
}

/** For each exercise of a lesson, the ids under which a hand-in may answer it: see `idsFor`. */
export async function placesIn(lesson: Lesson): Promise<string[][]> {
  const checkers = await loadCheckers(lesson.number, join(dirname(lesson.path), "exercises"));
  return exerciseIds(lesson).map((id) => idsFor(id, checkers));
}

/** The cells up to the last one that attempts an exercise of this lesson. */
export function planSteps(
  notebook: Notebook,
  lesson: Lesson,
  ids = exerciseIds(lesson),
): GradingStep[] {
  const starters = new Map(
    lesson.notebook.cells.flatMap(({ metadata, source }) => {
      const id = metadata.workbook?.exercise;
      return id ? [[id, withoutChecks(joinText(source))] as const] : [];
    }),
  );
  const steps = notebook.cells.flatMap(({ cell_type, metadata, source }, index): GradingStep[] => {
    const text = joinText(source);
    if (cell_type !== "code" || !text.trim()) return [];
    const { code, attempts } = withoutChecks(text);
    // A student may delete the call, or wrap it. The starter knows what the answer is called.
    const unchecked = ids.filter(
      (id) =>
        !attempts.some((attempt) => attempt.id === id) &&
        (metadata.workbook?.exercise === id || text.includes(`check("${id}"`)),
    );
    const implied = unchecked.flatMap((id) => starters.get(id)?.attempts ?? []);
    const ours = [...attempts, ...implied].filter(({ id }) => ids.includes(id));
    return [{ cell: index + 1, code, attempts: ours }];
  });
  return steps.slice(0, steps.findLastIndex(({ attempts }) => attempts.length > 0) + 1);
}

function withoutChecks(text: string): Omit<GradingStep, "cell"> {
  const attempts: Attempt[] = [];
  let code = text;
  for (const statement of parse(text).statements) {
    if (!ts.isExpressionStatement(statement)) continue;
    const { expression } = statement;
    const call = ts.isAwaitExpression(expression) ? expression.expression : expression;
    if (!ts.isCallExpression(call) || call.expression.getText() !== "check") continue;
    const [id, answer] = call.arguments;
    if (!answer || !ts.isStringLiteralLike(id)) continue;
    attempts.push({ id: id.text, answer: answer.getText() });
    const blank = statement.getText().replace(/./g, " ");
    code = code.slice(0, statement.getStart()) + blank + code.slice(statement.end);
  }
  return { code, attempts };
}
