import { exercise, expect, type Exercises } from "../../lib/kit/exercise.ts";
import type { Outcome } from "../../projects/agent/conversation.ts";
import { faultIn } from "../../projects/eval/checks.ts";

type Run = { id: string; passed: boolean }[];
type Written = { question: string; tools?: string[]; answer?: string[] };

const called = [{ name: "calc", args: {}, result: "" }];

function sound(question: string): Outcome {
  const sum = /(-?\d+)\s*\+\s*\(?(-?\d+)/.exec(question);
  if (!sum) return { answer: "Hello!", toolCalls: [] };
  return { answer: `It is ${Number(sum[1]) + Number(sum[2])}.`, toolCalls: called };
}

const BROKEN: Record<string, (right: Outcome) => Outcome> = {
  "never calls `calc`": (right) => ({ ...right, toolCalls: [] }),
  "calls `calc` even for a greeting": (right) => ({ ...right, toolCalls: called }),
  "drops the minus sign": (right) => ({ ...right, answer: right.answer.replace("-", "") }),
};

export const exercises: Exercises = {
  "17-number": exercise({
    title: "A check that cannot be fooled by 390",
    hints: [
      "Do not search the text for the number. Take all the numbers out of the text, and compare values.",
      "`/-?\\d[\\d,]*(\\.\\d+)?/g` finds them. Remove the commas before you call `Number`.",
    ],
    check: (hasNumber: (text: string, wanted: number) => boolean) => {
      const cases: [string, number, boolean][] = [
        ["312 / 8 is 39.", 39, true],
        ["It is 390", 39, false],
        ["It is 139", 39, false],
        ["About 39.5", 39, false],
        ["It is -39", 39, false],
        ["It is -39", -39, true],
        ["That makes 1,032, I think", 1032, true],
        ["That makes 1,032", 32, false],
        ["You pay 12.50 each", 12.5, true],
        ["I do not know.", 0, false],
      ];
      for (const [text, wanted, states] of cases) {
        expect(
          hasNumber(text, wanted) === states,
          `"${text}" ${states ? "states" : "does not state"} ${wanted}, so return ${states}.`,
        );
      }
    },
  }),

  "17-changes": exercise({
    title: "What changed?",
    hints: [
      "Put the first run in a `Map` from id to `passed`, then go through the second.",
      "A missing id gives `undefined`, so compare with `=== false` and not with `!`.",
    ],
    check: (changes: (before: Run, after: Run) => { mended: string[]; broken: string[] }) => {
      // A capital letter passed.
      const run = (letters: string): Run =>
        [...letters].map((it) => ({ id: it.toLowerCase(), passed: it !== it.toLowerCase() }));
      const cases = [
        ["AbCd", "ABcd", "b", "c", "the runs are in the same order"],
        ["AbCd", "DCba", "d", "a", "the runs are in different orders"],
        ["AbC", "AbXy", "", "", "a case is in only one run"],
      ];
      for (const [before, after, mended, broken, when] of cases) {
        const got = changes(run(before), run(after));
        expect(
          got?.mended?.join("") === mended && got.broken?.join("") === broken,
          `When ${when}, expected ${JSON.stringify({ mended: [...mended], broken: [...broken] })}` +
            `, but you gave ${JSON.stringify(got)}.`,
        );
      }
    },
  }),

  "17-cases": exercise({
    title: "Cases that catch something",
    hints: [
      "Take the broken agents one at a time, and ask which question would show its fault.",
      "The guesser's answers are right, so only `tools` can catch it. `tools: []` means no tool.",
      "A sum can be negative: `What is -9 + 2?`",
    ],
    check: (myCases: () => Written[]) => {
      const cases = myCases();
      expect(Array.isArray(cases) && cases.length > 0, "Return a list of cases.");
      for (const one of cases) {
        const fault = faultIn(one, sound(one.question));
        expect(!fault, `The sound agent fails "${one.question}": ${fault}.`);
      }
      for (const [habit, spoil] of Object.entries(BROKEN)) {
        expect(
          cases.some((one) => faultIn(one, spoil(sound(one.question)))),
          `The agent that ${habit} passes every one of your cases.`,
        );
      }
    },
  }),
};
