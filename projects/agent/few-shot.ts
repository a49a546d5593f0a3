// The worked examples in the prompt: each tool's own, some that need no tool, and some that join two.
import { traitsOf, type ToolExample } from "../../lib/kit/chat/tool-traits.ts";
import { NO_TOOL, OWN_KNOWLEDGE, THINK, type Tool } from "./actions.ts";
import type { PlannedStep } from "./turn.ts";

export interface Example extends Partial<ToolExample> {
  question: string;
  /** A tool's name, a step that needs none such as "small_talk", or an action to decline. */
  use: string;
  /** @deprecated Use `next`, which also shows the arguments. */
  then?: string;
  answer?: string;
}

export interface ShownPlan {
  question: string;
  steps: PlannedStep[];
  reading?: ToolExample["reading"];
}

/** An argument that can only be filled in after an earlier step has run. */
export const FROM_RESULT = "?";

export const GENERAL_EXAMPLES: Example[] = [
  { question: "Who composed Carmen?", use: OWN_KNOWLEDGE, answer: "Bizet composed it." },
  { question: "Order me a pizza", use: "order_food", answer: "a pizza" },
  { question: "How can I study better?", use: OWN_KNOWLEDGE, answer: "Test yourself often." },
  { question: "Is my train late today?", use: "check_trains", answer: "today" },
  { question: "Switch the heating on", use: "switch_heating", answer: "on" },
  { question: "Good morning!", use: "small_talk", answer: "Good morning! How can I help?" },
];

/** With no call among its examples, a model would learn never to make one. */
const ANY_TOOL: ShownPlan = {
  question: "(If there is a tool get_tide) When is high tide in Brest and in Cork?",
  steps: ["Brest", "Cork"].map((port) => ({ name: "get_tide", args: { port } })),
};

export const ownExamples = (tool: Tool): Example[] =>
  (traitsOf(tool).examples ?? []).map((example) => ({ ...example, use: tool.name }));

/** `given` replaces the built-in examples of each tool or step that it has an example for. */
export function examplesFor(tools: Tool[], given: Example[] = []): Example[] {
  const builtIn = [...tools.flatMap(ownExamples), ...GENERAL_EXAMPLES];
  const kindOf = ({ use, answer }: Example) =>
    answer !== undefined && !NO_TOOL.includes(use) ? "declined" : use;
  return [...builtIn.filter((one) => !given.map(kindOf).includes(kindOf(one))), ...given];
}

const nextTool = ({ next, then }: Example): string | undefined =>
  next?.[0] ?? (then === "answer" ? undefined : then);

function planOf(example: Example): ShownPlan {
  const { question, use, with: args, think, answer, reading } = example;
  if (answer !== undefined) return { question, steps: [{ name: use, text: answer }] };
  const thought = think ? [{ name: THINK, text: think }] : [];
  const calls = [args ?? {}].flat().map((one) => ({ name: use, args: one }));
  const name = nextTool(example);
  const next = name ? [{ name, args: example.next?.[1] ?? {} }] : [];
  return { question, steps: [...thought, ...calls, ...next], reading };
}

const FAX_IT: Example = { question: "fax it to Sam", use: "fax", answer: "to Sam" };

function joined(first: Example, second: Example, words: string): ShownPlan {
  const question = first.question.replace(/[.?!]$/, "") + words + second.question;
  return { question, steps: [...planOf(first).steps, ...planOf(second).steps] };
}

/** Each tool's examples stay together, since one may follow up another. The rest go between them. */
export function shownPlans(tools: Tool[], examples: Example[]): ShownPlan[] {
  const has = (name?: string) => !name || tools.some((tool) => tool.name === name);
  const usable = examples.filter((example) => has(example.use) && has(nextTool(example)));
  const general = examples.filter(({ answer }) => answer !== undefined);
  const groupOf = ({ name }: Tool) => usable.filter(({ use }) => use === name);
  if (usable.length === 0) return general.map(planOf).toSpliced(-2, 0, ANY_TOOL);

  // The last example of each tool that only reads is shown as half of a longer request.
  const readers = tools.filter((tool) => !traitsOf(tool).writes);
  const halves = readers.flatMap((tool) => groupOf(tool).slice(-1)).slice(0, 3);
  const [first, second = first, third] = halves;
  const pairs = [
    ...(second !== first ? [joined(third ?? first, second, ". ")] : []),
    ...(first ? [joined(first, FAX_IT, " and ")] : []),
  ];
  const between = [...general];
  const groups = tools
    .map(groupOf)
    .map((group) => group.filter((one) => group.length === 1 || !halves.includes(one)))
    .filter(({ length }) => length > 0);
  const plans = groups.flatMap((group) => [...group, ...between.splice(0, 1)]).map(planOf);
  return [...plans, ...pairs, ...between.map(planOf)];
}
