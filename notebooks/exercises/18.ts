import { isDeepStrictEqual } from "node:util";
import { exercise, expect, type Exercises } from "../../lib/kit/exercise.ts";

type Retry = (
  question: string,
  ask: (text: string) => Promise<string>,
  faultIn: (reply: string) => string | undefined,
) => Promise<string>;

export const exercises: Exercises = {
  "18-types": exercise({
    title: "Mend the types",
    hints: [
      "Map over `Object.entries(args)`, and build the result with `Object.fromEntries`.",
      '`Number("")` is 0 and `Boolean("false")` is true. Neither is what the model meant.',
    ],
    check: (mendTypes: (args: Record<string, unknown>, types: object) => object) => {
      const types = { count: "number", exact: "boolean", code: "string" };
      const cases: [Record<string, unknown>, object][] = [
        [
          { count: "3", exact: "true" },
          { count: 3, exact: true },
        ],
        [
          { count: "-2.5", code: "007" },
          { count: -2.5, code: "007" },
        ],
        [
          { count: 4, exact: "false" },
          { count: 4, exact: false },
        ],
        [
          { count: "a few", exact: "maybe" },
          { count: "a few", exact: "maybe" },
        ],
        [
          { count: "", other: "1" },
          { count: "", other: "1" },
        ],
      ];
      for (const [args, wanted] of cases) {
        const sent = { ...args };
        const got = mendTypes(sent, types);
        expect(
          isDeepStrictEqual(got, wanted),
          `With the types ${JSON.stringify(types)}, ${JSON.stringify(args)} should become ` +
            `${JSON.stringify(wanted)}, but you gave ${JSON.stringify(got)}.`,
        );
        expect(isDeepStrictEqual(sent, args), "Return a new object, and leave `args` as it was.");
      }
    },
  }),

  "18-retry": exercise({
    title: "Retry, but differently",
    hints: [
      "Keep the text to send in a variable. It starts as the question, and changes after a fault.",
      "Loop three times, return from inside the loop, and throw after it.",
    ],
    check: async (withRetries: Retry) => {
      async function run(replies: string[]) {
        const sent: string[] = [];
        const ask = async (text: string) => {
          expect(sent.length < 10, "You asked ten times. Stop after three tries in all.");
          return replies[sent.push(text) - 1] ?? "bad";
        };
        const faultIn = (reply: string) => (reply === "good" ? undefined : `"${reply}" is no use`);
        const reply = await withRetries("Name a colour", ask, faultIn).catch(() => undefined);
        return { sent, reply };
      }
      const once = await run(["good"]);
      expect(once.reply === "good", "When the first reply is good, return it.");
      expect(
        once.sent.join() === "Name a colour",
        "A good first reply needs one call, with the question alone.",
      );
      const third = await run(["mauvish", "seven", "good"]);
      expect(third.reply === "good", "The third reply was good, and it should be returned.");
      for (const [index, earlier] of ["mauvish", "seven"].entries()) {
        const text = third.sent[index + 1];
        expect(
          text.includes(`"${earlier}" is no use`),
          "A retry must hold the latest complaint, or the model has no cause to answer differently.",
        );
        expect(text.includes("Name a colour"), "A retry must still hold the question.");
      }
      const never = await run([]);
      expect(never.sent.length === 3, `Try three times in all. You tried ${never.sent.length}.`);
      expect(never.reply === undefined, "After three bad replies, throw. Do not return a bad one.");
    },
  }),

  "18-reread": exercise({
    title: "Find the cache breaker",
    hints: [
      "Find the first position at which the two lists differ. `findIndex` gives -1 if there is none.",
      "Tokens that match again after that position do not count. They are read like any others.",
    ],
    check: (rereadShare: (cached: string[], next: string[]) => number) => {
      const cases: [string, string, number][] = [
        ["a b c d", "a b c x", 0.25],
        ["a b", "a b c d", 0.5],
        ["a b c d", "x b c d", 1],
        ["a b c d", "a x c d", 0.75],
        ["a b c d", "a b", 0],
      ];
      for (const [cached, next, wanted] of cases) {
        const got = rereadShare(cached.split(" "), next.split(" "));
        expect(
          Math.abs(got - wanted) < 1e-9,
          `With "${cached}" in the cache, the share of "${next}" to read is ${wanted}, not ${got}.`,
        );
      }
    },
  }),
};
