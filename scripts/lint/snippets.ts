// The code that a lesson holds: its cells, and the answers to its exercises.
import { joinText, type Lesson } from "../../lib/kit/lesson/notebook.ts";
import { readSolutions } from "../../lib/kit/lesson/solutions.ts";

export interface Snippet {
  /** Where a reader finds it. */
  place: string;
  code: string;
  /** No later cell sees what an exercise or its answers declare. */
  isExercise: boolean;
  /** The cell may fail on purpose, so its types are not checked. */
  mayThrow?: boolean;
  /** Its index in the notebook. An answer has none. */
  cell?: number;
}

/** In the order in which a learner meets them: the answers follow their exercise. */
export function snippetsOf(lesson: Lesson, solutions = readSolutions(lesson.number)): Snippet[] {
  return lesson.notebook.cells.flatMap(({ cell_type, metadata, source }, cell): Snippet[] => {
    if (cell_type !== "code") return [];
    const id = metadata.workbook?.exercise;
    const solution = id ? solutions?.get(id) : undefined;
    const answers = Object.entries({ solution, mistake: solution?.mistake });
    return [
      {
        place: `${lesson.slug} cell ${cell + 1}`,
        code: joinText(source),
        isExercise: Boolean(id),
        mayThrow: metadata.tags?.includes("raises-exception"),
        cell,
      },
      ...answers.flatMap(([kind, answer]) =>
        answer ? [{ place: `${id} ${kind}`, code: answer.code, isExercise: true }] : [],
      ),
    ];
  });
}
