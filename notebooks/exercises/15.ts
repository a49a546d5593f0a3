import { END } from "@langchain/langgraph";
import { exercise, expect, type Exercises } from "../../lib/kit/exercise.ts";

interface Attempt {
  text: string;
  problems: string[];
}

type Reflect = (
  generate: (attempts: Attempt[]) => Promise<string>,
  mend: (text: string) => string,
  critic: (text: string) => string[],
  tries: number,
) => Promise<Attempt>;

const failed = (text: string): Attempt => ({ text, problems: ["Make it shorter."] });
const passed = (text: string): Attempt => ({ text, problems: [] });

export const exercises: Exercises = {
  "15-invented": exercise({
    title: "Catch an invented number",
    hints: [
      "`text.match(/\\d+/g)` finds the numbers, or gives `null` if there are none.",
      "Make a `Set` of the numbers in each text, and compare whole numbers.",
    ],
    check(inventedNumbers: (text: string, source: string) => string[]) {
      const source = "Book swap, Friday, 13:15, A7";
      const cases: [text: string, invented: string[]][] = [
        ["Swap books at 13:15 in A7.", []],
        ["Come and swap books.", []],
        ["Over 200 books, in room A9.", ["200", "9"]],
        ["40 tables and 40 chairs.", ["40"]],
        ["Entry is £5, at 13:15.", ["5"]],
      ];
      for (const [text, invented] of cases) {
        const got = inventedNumbers(text, source);
        expect(Array.isArray(got), "Return an array of complaints.");
        expect(
          got.length === invented.length &&
            invented.every((number) => got.some((complaint) => String(complaint).includes(number))),
          `With the source "${source}", "${text}" invents ${invented.join(" and ") || "nothing"}. ` +
            `You gave ${JSON.stringify(got)}.`,
        );
      }
    },
  }),

  "15-route": exercise({
    title: "Stop when it goes in circles",
    hints: [
      "The order of the tests matters. Which should win on a last try that passes?",
      "Compare the latest text with all of `attempts.slice(0, -1)`, not only the one before it.",
    ],
    check(afterCritic: (attempts: Attempt[], tries: number) => string) {
      const [a, b, c] = ["A", "B", "C"].map(failed);
      const cases: [situation: string, attempts: Attempt[], tries: number, next: string][] = [
        ["a first try that passes", [passed("A")], 3, END],
        ["a first try that fails", [a], 3, "generate"],
        ["two different failures, of three tries", [a, b], 3, "generate"],
        ["three failures, of three tries", [a, b, c], 3, "giveUp"],
        ["three failures, of five tries", [a, b, c], 5, "generate"],
        ["a last try that passes", [a, b, passed("C")], 3, END],
        ["the same text twice", [a, failed("A")], 5, "giveUp"],
        ["texts that go A, B, A", [a, b, failed("A")], 5, "giveUp"],
      ];
      for (const [situation, attempts, tries, next] of cases) {
        const got = afterCritic(attempts, tries);
        expect(got === next, `For ${situation}, I expected \`${next}\` and got \`${got}\`.`);
      }
    },
  }),

  "15-mend": exercise({
    title: "Mend first, then ask",
    hints: [
      "Keep an array of attempts, and give it to `generate` each time round.",
      "An attempt's `text` is the mended one, and its `problems` are the critic's view of that.",
      "At the end, sort a copy by the number of problems, and take the first.",
    ],
    async check(reflect: Reflect) {
      const mend = (text: string): string => text.replaceAll("!", ".");
      const critic = (text: string): string[] => text.match(/[!?]/g) ?? [];
      const cases: [drafts: string[], best: string, calls: number][] = [
        [["Come!", "b", "c"], "Come.", 1],
        [["a?", "Come!", "c"], "Come.", 2],
        [["a??", "b?", "c???"], "b?", 3],
        [["a?", "b?", "c?"], "a?", 3],
      ];
      for (const [drafts, best, calls] of cases) {
        const given = `With the drafts ${drafts.join(" ")} (code mends each !, and each ? is a problem)`;
        const heard: number[] = [];
        async function generate(attempts: Attempt[]): Promise<string> {
          expect(heard.length < calls, `${given}, ${calls} of three tries should be enough.`);
          return drafts[heard.push(attempts?.length) - 1];
        }
        const got = await reflect(generate, mend, critic, 3);
        expect(got?.text === best, `${given}, I expected "${best}" and got "${got?.text}".`);
        expect(heard.length === calls, `${given}, make ${calls} tries, not ${heard.length}.`);
        expect(got.problems?.length === critic(best).length, "Return the text with its problems.");
        expect(
          heard.every((count, index) => count === index),
          "Give `generate` the attempts so far, or it has no feedback.",
        );
      }
    },
  }),
};
