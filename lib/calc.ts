import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { evaluate } from "./kit/arithmetic/evaluate.ts";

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
