import { newQuickJSWASMModuleFromVariant, type QuickJSContext } from "quickjs-emscripten-core";
import { exercise, expect, type Exercises } from "../../lib/kit/exercise.ts";

const numbered = (count: number): string[] =>
  Array.from({ length: count }, (_, n) => `row ${"x".repeat(n + 1)}`);

export const exercises: Exercises = {
  "22-lend": exercise({
    title: "Lend the guest a function",
    hints: [
      "`evaluate` lends `print` with `newFunction` and `setProp`. Do the same for `price`.",
      "Arguments and results are handles: use `sandbox.getString` and `sandbox.newNumber`.",
      'Every object has a `"constructor"`. `Object.hasOwn(prices, item)` tells what is really listed.',
    ],
    async check(lend: (sandbox: QuickJSContext, prices: Record<string, number>) => void) {
      const engine = import("@jitl/quickjs-wasmfile-release-sync");
      const sandbox = (await newQuickJSWASMModuleFromVariant(engine as never)).newContext();
      lend(sandbox, { tea: 2.5, water: 0 });
      const cases: [code: string, wanted: unknown][] = [
        ["price('tea') + price('tea')", 5],
        ["price('water')", 0],
        ["price('cake')", undefined],
        ["price('constructor')", undefined],
      ];
      for (const [code, wanted] of cases) {
        const result = sandbox.evalCode(code);
        if (result.error)
          expect(false, `\`${code}\` threw: ${sandbox.dump(result.error).message}.`);
        const got: unknown = sandbox.dump(result.value);
        expect(
          got === wanted,
          `\`${code}\` should be ${wanted}, and is ${JSON.stringify(String(got))}.`,
        );
      }
    },
  }),

  "22-ends": exercise({
    title: "Keep both ends",
    hints: [
      "Split the text into lines, and return early if there are few enough.",
      "`lines.slice(0, half)` is the start, and `lines.slice(-half)` is the end.",
    ],
    check(keepEnds: (text: string, limit: number) => string) {
      const short = numbered(4).join("\n");
      expect(keepEnds(short, 4) === short, "A text with exactly `limit` lines should not change.");
      for (const [count, limit] of [
        [30, 4],
        [9, 6],
      ]) {
        const lines = numbered(count);
        const half = limit / 2;
        const got = String(keepEnds(lines.join("\n"), limit)).split("\n");
        expect(got.at(-1) === lines.at(-1), "The last line is lost, and that is where errors are.");
        expect(
          got.toSpliced(half, 1).join() === lines.toSpliced(half, count - limit).join(),
          `With a limit of ${limit}, keep ${half} lines from each end, and put one between them.`,
        );
        expect(
          got[half].match(/\d+/g)?.includes(String(count - limit)),
          `Of ${count} lines, ${count - limit} were left out. The middle line should say so.`,
        );
      }
    },
  }),

  "22-unasked": exercise({
    title: "Catch a filter that nobody asked for",
    hints: [
      "Find the values with `matchAll`, then filter them with `includes`, in lower case.",
      "Inside a value, each piece is either not a quote or two quotes: `/'((?:[^']|'')*)'/g`.",
    ],
    check(unasked: (sql: string, question: string) => string[]) {
      const cases: [where: string, question: string, wanted: string[]][] = [
        ["units > 5", "How many rows have over 5 units?", []],
        ["item = 'Scone' AND branch = 'Quay'", "How many scones were sold?", ["Quay"]],
        ["item IN ('Tea', 'Soup')", "What was sold?", ["Tea", "Soup"]],
        ["owner = 'O''Hare'", "What does O'Hare own?", []],
        ["owner = 'O''Hare'", "What does Smith own?", ["O'Hare"]],
      ];
      for (const [where, question, wanted] of cases) {
        const got = JSON.stringify(unasked(`SELECT COUNT(*) FROM t WHERE ${where}`, question));
        expect(
          got === JSON.stringify(wanted),
          `For \`${where}\` and "${question}", I expected ${JSON.stringify(wanted)} and got ${got}.`,
        );
      }
    },
  }),
};
