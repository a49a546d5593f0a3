import { calc } from "../../lib/calc.ts";
import { buildAgent } from "../../lib/graph.ts";
import { exercise, expect, type Exercises } from "../../lib/kit/exercise.ts";
import { callsTool, scriptedModel } from "../../lib/kit/scripted-model.ts";

interface Ticket {
  text: string;
  priority?: number;
}

interface Result {
  task: string;
  by: string;
  answer: string;
}

type Classify = (task: { text: string }) => Promise<string | undefined>;
type Node = (state: {
  queue: [];
  task: string;
  results: Result[];
}) => Promise<{ results?: Result[] }>;

export const exercises: Exercises = {
  "16-priority": exercise({
    title: "Urgent tasks first",
    hints: [
      "Find the index of the task to take, and then leave that index out of `rest`.",
      "`indexOf(Math.max(...priorities))` gives the first of the highest.",
    ],
    check(takeNext: (waiting: Ticket[]) => { next?: Ticket; rest: Ticket[] }) {
      const cases: [priorities: (number | undefined)[], next: string | undefined, rest: string][] =
        [
          [[undefined, undefined, undefined], "a", "bc"],
          [[undefined, 1, 5], "c", "ab"],
          [[1, 2, 2], "b", "ac"],
          [[-1, undefined], "b", "a"],
          [[], undefined, ""],
        ];
      for (const [priorities, next, rest] of cases) {
        const waiting = priorities.map((priority, index) => ({ text: "abc"[index], priority }));
        const given = JSON.stringify(waiting);
        const got = takeNext(waiting);
        expect(JSON.stringify(waiting) === given, "You changed the queue that you were given.");
        expect(got?.next?.text === next, `For ${given}, \`next\` should be ${next}.`);
        expect(
          got?.rest?.map(({ text }) => text).join("") === rest,
          `For ${given}, \`rest\` should be [${[...rest].join(", ")}].`,
        );
      }
    },
  }),

  "16-cascade": exercise({
    title: "The cheapest classifier that knows",
    hints: [
      "Return an async function that loops over the classifiers, and awaits one at a time.",
      "Treat a throw like `undefined`, and return as soon as `KINDS` includes the answer.",
    ],
    async check(cascade: (classifiers: Classify[]) => Classify) {
      const cases: [answers: (string | undefined)[], kind: string, calls: number][] = [
        [[undefined, "log"], "log", 2],
        [["math", "text"], "math", 1],
        [["travel", "text", "log"], "text", 2],
        [["throws", "math"], "math", 2],
        [[undefined, "other"], "unknown", 2],
      ];
      for (const [answers, kind, calls] of cases) {
        const heard: string[] = [];
        const classifiers = answers.map((answer): Classify => async (task) => {
          heard.push(task?.text);
          if (answer === "throws") throw new Error("The model is down.");
          return answer;
        });
        const given = `With classifiers that give ${answers.map(String).join(", ")}`;
        const got = await Promise.resolve(cascade(classifiers)({ text: "Help" })).catch(
          () => "an error",
        );
        expect(got === kind, `${given}, I expected ${kind} and got ${got}.`);
        expect(heard.length === calls, `${given}, call ${calls} of them, not ${heard.length}.`);
        expect(
          heard.every((text) => text === "Help"),
          "Pass the task on to each classifier.",
        );
      }
    },
  }),

  "16-subgraph": exercise({
    title: "A subgraph behind a narrow door",
    hints: [
      "`agent.invoke(asking(state.task))` runs the subgraph. Its answer is its last message.",
      "Return `{ results: [one] }`. The reducer adds it to the earlier ones.",
    ],
    async check(agentNode: (by: string, agent: ReturnType<typeof buildAgent>) => Node) {
      const earlier = { task: "Say hello", by: "text", answer: "Hello." };
      const run = (model: ReturnType<typeof scriptedModel>) =>
        agentNode(
          "sums",
          buildAgent(model, [calc]),
        )({ queue: [], task: "Six sevens?", results: [earlier] });

      const model = scriptedModel([callsTool("calc", { expression: "6 * 7" }), "It is 42."]);
      const { results } = (await run(model)) ?? {};
      expect(results?.length === 1, "Return `results` with the one new result, and no others.");
      const [{ task, by, answer }] = results;
      expect(task === "Six sevens?" && by === "sums", "The result needs the task, and `by`.");
      expect(
        answer === "It is 42.",
        `The answer should be the last message's text, not: ${answer}`,
      );
      const shown = model.received[0].filter(({ type }) => type !== "system");
      expect(
        shown.length === 1 && shown[0].text === "Six sevens?",
        "The agent should start with one message, which holds only the task.",
      );

      const broken = scriptedModel(() => {
        throw new Error("No model.");
      });
      const failed = await run(broken).catch(() => undefined);
      expect(
        failed?.results?.[0]?.answer === "Failed: No model.",
        'When the agent throws "No model.", the answer should be "Failed: No model.".',
      );
    },
  }),
};
