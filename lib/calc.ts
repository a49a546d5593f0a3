import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { evaluate } from "./kit/arithmetic/evaluate.ts";
import type { ToolTraits } from "./kit/chat/tool-traits.ts";

/** A calculator. It repeats the expression, so that the model sees what was worked out. */
export const calc = tool(
  async ({ expression }) => `${expression} = ${await evaluate(expression)}`,
  {
    name: "calc",
    description: "Work out arithmetic exactly. Use it for every calculation.",
    schema: z.object({
      expression: z.string().describe("Such as (12 + 3) * 4, 2^10 or 15% of 80"),
    }),
  },
);

// Lesson 07: the tool describes itself to the agent.
calc.metadata = {
  examples: [
    {
      question: "Mia has 3 cats. She gave away 7 pens and has 30 left. How many pens did she have?",
      think: "We need the pens at first. She gave away 7 and has 30 left. So she had 30 + 7 = 37.",
      with: { expression: "30 + 7" },
    },
    {
      question: "Put the answer to 8 x 71 in a.txt",
      with: { expression: "8 * 71" },
      next: ["write_text", { filename: "a.txt", text: "?" }],
    },
    { question: "Take twelve from 90 and halve it", with: { expression: "(90 - 12) / 2" } },
    { question: "Now add five to it", with: { expression: "(90 - 12) / 2 + 5" } },
    {
      question: "A bus had 40 riders. 9 got on and 14 got off. How many more got off than on?",
      think: "We need to compare those who got off with those who got on. That is 14 - 9 = 5.",
      with: { expression: "14 - 9" },
    },
    { question: "Work out 35% of 640", with: { expression: "35% of 640" } },
  ],
} satisfies ToolTraits;
