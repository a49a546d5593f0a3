import { messageOf } from "../../lib/kit/errors.ts";
import { exercise, expect, type Exercises } from "../../lib/kit/exercise.ts";
import { sameAnswer } from "../../projects/eval/checks.ts";
import type { Action } from "../../projects/generalist/planner.ts";

interface Move {
  use: string;
  with: string;
}

interface Capstone {
  action: Action;
  tasks: { question: string; input: string; expected: string }[];
}

const search = (input: string): Move => ({ use: "search", with: input });

export const exercises: Exercises = {
  "25-circles": exercise({
    title: "Going in circles",
    hints: [
      "A circle may have several moves in it, so look at all of `earlier`, with `some`.",
      "Compare `use` as it is, and `with` after `trim` and `toLowerCase`.",
    ],
    check(isRepeat: (move: Move, earlier: Move[]) => boolean) {
      const cases: [situation: string, earlier: Move[], wanted: boolean][] = [
        ["the first move", [], false],
        ["the same move again", [search("ferry fares")], true],
        ["the same words, in capitals and with a space", [search("Ferry Fares ")], true],
        ["a new query", [search("ferry")], false],
        ["the same input to another action", [{ use: "calc", with: "ferry fares" }], false],
        ["a return to the move before last", [search("ferry fares"), search("boats")], true],
      ];
      for (const [situation, earlier, wanted] of cases) {
        const got = isRepeat(search("ferry fares"), earlier);
        expect(got === wanted, `For ${situation}, I expected ${wanted} and got ${got}.`);
      }
    },
  }),

  "25-invented": exercise({
    title: "Where did that number come from?",
    hints: [
      "Write one function that lists the numbers in a text, and use it on both arguments.",
      "`/\\d+(,\\d{3})*(\\.\\d+)?/g` finds them. Remove the commas before you call `Number`.",
    ],
    check(invented: (expression: string, known: string) => number[]) {
      const cases: [expression: string, known: string, wanted: number[]][] = [
        ["140 * 30", "It has 140 berths, at 30.", []],
        ["100 * 30", "What do the berths earn, at 30 each?", [100]],
        ["14 * 30", "It has 140 berths, at 30 each.", [14]],
        ["1250 - 9.4", "From 1,250 take £9.40.", []],
        ["2 + 3", "Nothing is known.", [2, 3]],
      ];
      for (const [expression, known, wanted] of cases) {
        const got = JSON.stringify(invented(expression, known));
        expect(
          got === JSON.stringify(wanted),
          `For \`${expression}\` after "${known}", I expected [${wanted}] and got ${got}.`,
        );
      }
    },
  }),

  "25-capstone": exercise({
    title: "Your capstone",
    hints: [
      "Choose something that code does exactly and a model does badly. Write the five tasks first.",
      'An example is `[withResults([], "a question"), { use: "your_name", with: "its input", then: "answer" }]`.',
      "`value` is the bare answer as a string. `result` is a short sentence that holds it.",
    ],
    async check(capstone: () => Capstone) {
      const { action, tasks } = capstone();
      expect(action?.name && action.description, "The action needs a `name` and a `description`.");
      const different = new Set(tasks?.map(({ question }) => question));
      expect(different.size >= 5, "Write at least five different tasks.");
      expect(
        new Set(tasks.map(({ expected }) => expected)).size > 1,
        "The tasks all have one answer.",
      );
      const examples = (action.examples ?? []).filter(([, reply]) => reply.use === action.name);
      expect(examples.length > 0, `Add a worked example whose \`use\` is "${action.name}".`);
      const leaked = tasks.find(({ input }) => examples.some(([, reply]) => reply.with === input));
      expect(
        !leaked,
        `"${leaked?.input}" is both an example and a task, which flatters the score.`,
      );

      const run = async (input: string) => action.run(input, input);
      const misses: string[] = [];
      for (const { input, expected } of tasks) {
        const got = await run(input).then(({ value }) => value ?? "no `value`", messageOf);
        if (!sameAnswer(String(got), String(expected)))
          misses.push(`"${input}" gave ${got}, not ${expected}`);
      }
      expect(
        misses.length === 0,
        `${tasks.length - misses.length} of ${tasks.length} are right: ${misses[0]}.`,
      );
      const refusal = await run("").then(() => undefined, messageOf);
      expect(
        refusal,
        "Given an empty input, `run` should throw an error that says what would work.",
      );
    },
  }),
};
