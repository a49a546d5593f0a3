import { messageOf } from "../../lib/kit/errors.ts";
import { exercise, expect, type Exercises } from "../../lib/kit/exercise.ts";
import { sameAnswer } from "../../projects/eval/checks.ts";
import type {
  Action,
  Move as PlannedMove,
  PlannerStep,
} from "../../projects/generalist/planner.ts";

interface Move {
  use: string;
  with: string;
}

interface Capstone {
  action: Action;
  tasks: { question: string; input: string; expected: string }[];
}

const search = (input: string): Move => ({ use: "search", with: input });

type Settled = { move?: PlannedMove; answer?: string; problem?: string } | undefined;
type Actions = Record<string, (input: string) => Promise<string>>;

const listen: PlannedMove = { use: "listen", with: "talk.mp3", then: "plan" };
const query: PlannedMove = { use: "query_spreadsheet", with: "How many?", then: "answer" };

const done = (move: PlannedMove, value?: string): PlannerStep => ({
  move,
  status: "done",
  result: `${move.use} gives ${value ?? "a long text"}`,
  value,
});

/** Which of the four outcomes this is, in words. Fields that are undefined do not count. */
function describeSettled(settled: Settled): string {
  const fields = Object.entries(settled ?? {}).filter(([, value]) => value !== undefined);
  const words = fields.map(([key, value]) =>
    typeof value === "object" ? `the ${key} ${value?.use}` : `the ${key} "${value}"`,
  );
  return words.join(" and ") || "`undefined`, so that the model is asked";
}

export const exercises: Exercises = {
  "25-settled": exercise({
    title: "No need to ask",
    hints: [
      "Only the last step matters, `steps.at(-1)`, and at the start there is none.",
      "Every move makes one step, so `opening[steps.length]` is the next opening move, if one is left.",
      "Test in this order: blocked, an opening move left, a value that was meant as the answer.",
    ],
    check(settle: (opening: PlannedMove[], steps: PlannerStep[]) => Settled) {
      const blocked: PlannerStep = {
        move: listen,
        status: "blocked",
        result: "ffmpeg is missing.",
      };
      const failed: PlannerStep = { move: query, status: "failed", result: "No query worked." };
      const cases: [
        situation: string,
        opening: PlannedMove[],
        steps: PlannerStep[],
        wanted: Settled,
      ][] = [
        ["no opening moves and no steps", [], [], undefined],
        ["two opening moves and no steps", [listen, query], [], { move: listen }],
        ["one of two opening moves done", [listen, query], [done(listen)], { move: query }],
        ['a value, and `then: "answer"`', [query], [done(query, "0")], { answer: "0" }],
        ['a value, and `then: "plan"`', [listen], [done(listen, "7")], undefined],
        ['no value, and `then: "answer"`', [query], [done(query)], undefined],
        ["a step that failed", [query], [failed], undefined],
        ["a blocked step", [listen], [blocked], { problem: blocked.result }],
        [
          "a value after a step that failed",
          [query],
          [failed, done(query, "12")],
          { answer: "12" },
        ],
        [
          "a blocked step and an opening move left",
          [listen, query],
          [blocked],
          { problem: blocked.result },
        ],
        ["a value and an opening move left", [query, listen], [done(query, "7")], { move: listen }],
      ];
      for (const [situation, opening, steps, wanted] of cases) {
        const got = describeSettled(settle(structuredClone(opening), structuredClone(steps)));
        expect(
          got === describeSettled(wanted),
          `With ${situation}, I expected ${describeSettled(wanted)}. I got ${got}.`,
        );
      }
    },
  }),

  "25-ahead": exercise({
    title: "A plan with blanks",
    hints: [
      "Use two loops: one that checks every move, then one that runs them and collects the results.",
      "`/#(\\d+)/g` finds the blanks. The move at index `i` may use the numbers from 1 to `i`.",
      "Fill them in one pass: `text.replace(/#(\\d+)/g, (_, n) => results[Number(n) - 1])`.",
    ],
    async check(runPlan: (moves: Move[], actions: Actions) => Promise<string[]>) {
      const found: Record<string, string> = { berths: "140", fee: "30", pier: "Pier #2" };
      let calls = 0;
      const actions: Actions = {
        async search(input) {
          calls++;
          return found[input] ?? input;
        },
        calc: async (input) => `(${input})`,
      };
      const calc = (input: string): Move => ({ use: "calc", with: input });
      const cases: [moves: Move[], last: string][] = [
        [[search("berths"), calc("#1 * 30")], "(140 * 30)"],
        [[search("berths"), search("fee"), calc("#1 * #2 + #1")], "(140 * 30 + 140)"],
        [[search("pier"), search("fee"), search("#1 at #2")], "Pier #2 at 30"],
        [[..."abcdefghij"].map(search).concat(calc("#10 - #1")), "(j - a)"],
      ];
      for (const [moves, last] of cases) {
        const got = await runPlan(structuredClone(moves), actions);
        expect(
          Array.isArray(got) && got.length === moves.length,
          "Return a list with the result of each move.",
        );
        expect(
          got.at(-1) === last,
          `After the results ${got.slice(0, -1).join(", ")}, the move "${moves.at(-1)!.with}" should give "${last}". You have "${got.at(-1)}".`,
        );
      }
      for (const blank of ["#3", "#2", "#0"]) {
        calls = 0;
        const attempt = async () => runPlan([search("berths"), calc(blank), calc("1")], actions);
        const refused = await attempt().then(
          () => false,
          () => true,
        );
        expect(refused, `The second move uses ${blank}, which is no earlier move. Throw an error.`);
        expect(calls === 0, "A move ran before the plan was refused. Check the whole plan first.");
      }
    },
  }),

  "25-circles": exercise({
    title: "Going in circles",
    replacedBy: "25-settled",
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
    replacedBy: "25-ahead",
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
