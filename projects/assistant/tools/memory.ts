// The memory's four tools. Each result names every fact that it touched, by number and in full,
// and is shown to the user as it is. So a wrong guess is seen at once, and can be undone.
import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { withFindings, type ToolTraits } from "../../../lib/kit/chat/tool-traits.ts";
import { messageOf, WorkbookError } from "../../../lib/kit/system/errors.ts";
import * as table from "../../../lib/kit/memory/index.ts";
import type { Database, Fact } from "../../../lib/kit/memory/index.ts";
import type { Tool } from "../../agent/actions.ts";
import { factsHolding, factsAbout } from "../facts/find.ts";

const MAX_LISTED = 20;

export const quote = ({ id, text }: Pick<Fact, "id" | "text">): string => `fact ${id}: "${text}"`;

const listed = (label: string, facts: Fact[]): string[] =>
  facts.map((fact) => `${label} ${quote(fact)}`);

/** The findings are the numbers of the facts. The words are for the user, and need no model. */
function result(facts: Fact[], ...lines: string[]): string {
  const answer = lines.join("\n");
  return withFindings(answer, { found: facts.map(({ id }) => String(id)), answer });
}

/** Only the user can settle a refusal, so it is an answer and the model gets no second try. */
const orRefusal = (work: () => Promise<string>): Promise<string> =>
  work().catch((error: unknown) => {
    if (!(error instanceof WorkbookError)) throw error;
    return result([], `Nothing was changed. ${messageOf(error)}`);
  });

/** The one fact that is meant. Nearness in meaning is enough to suggest one, not to delete it. */
async function theFact(memory: Database, about: string): Promise<Fact> {
  const number = /^(?:fact )?#?(\d+)$/i.exec(about.trim())?.[1];
  const numbered = table.listFacts(memory).find(({ id }) => id === Number(number));
  if (numbered) return numbered;
  if (number) throw new WorkbookError(`There is no fact ${number}.`, "Ask me to list the facts.");

  const meant = factsHolding(memory, about);
  if (meant.length === 1) return meant[0];
  const near = meant.length > 0 ? meant.slice(-MAX_LISTED) : await factsAbout(memory, about);
  if (near.length === 0) {
    throw new WorkbookError("No fact matches.", "To delete them all, use --delete-fact all.");
  }
  const advice = `Name it by its number, as in "forget fact ${near[0].id}".`;
  throw new WorkbookError(
    "I am not sure which fact you mean.",
    [advice, ...listed("There is", near)].join("\n"),
  );
}

const WRITES = { writes: true, fromRequestOnly: true } satisfies ToolTraits;
const responseFormat = "content_and_artifact";

export type MemoryTools = Record<"remember" | "recall" | "correct" | "forget", Tool>;

export function memoryTools(memory: Database): MemoryTools {
  const remember = tool(
    ({ fact }) =>
      orRefusal(async () => {
        const stored = table.addFact(memory, fact);
        return result([stored], `Remembered as ${quote(stored)}`);
      }),
    {
      name: "remember",
      description: "Keep one fact that the user tells about their life.",
      schema: z.object({ fact: z.string() }),
      responseFormat,
      metadata: {
        ...WRITES,
        examples: [
          {
            question: "I play the oboe and my rent is due on the 5th",
            with: [{ fact: "I play the oboe." }, { fact: "My rent is due on the 5th." }],
          },
          { question: "oops, I meant the 6th", with: { fact: "My rent is due on the 6th." } },
          { question: "Gave up the oboe, I'm on drums lately", with: { fact: "I play drums." } },
          { question: "note that Ali's wifi is Blue-7x", with: { fact: "Ali's wifi is Blue-7x." } },
        ],
      } satisfies ToolTraits,
    },
  );

  const recall = tool(
    async ({ query }) => {
      const facts = query.trim() ? await factsAbout(memory, query) : table.listFacts(memory);
      if (facts.length === 0) {
        return result([], query.trim() ? "You have not told me that." : "I have no facts stored.");
      }
      const older = facts.length - MAX_LISTED;
      const shown = facts.slice(-MAX_LISTED);
      const lines = query.trim()
        ? listed("You told me", shown)
        : shown.map(({ id, text }) => `Fact ${id}: "${text}"`);
      return result(shown, ...lines, ...(older > 0 ? [`And ${older} older ones.`] : []));
    },
    {
      name: "recall",
      description: "Look up what the user has told you.",
      schema: z.object({ query: z.string() }),
      responseFormat,
      metadata: {
        fromRequestOnly: true,
        examples: [
          { question: "What colour is my bike?", with: { query: "the colour of my bike" } },
          { question: "List all you know of me", with: { query: "" } },
          { question: "When do I pay rent?", with: { query: "my rent is due" } },
        ],
      } satisfies ToolTraits,
    },
  );

  const correct = tool(
    ({ fact, about }) =>
      orRefusal(async () => {
        const old = await theFact(memory, about);
        const stored = table.replaceFact(memory, old, fact);
        return result([stored], `Forgot ${quote(old)}`, `Remembered as ${quote(stored)}`);
      }),
    {
      name: "correct",
      description: "Replace a fact that has changed.",
      schema: z.object({ fact: z.string(), about: z.string() }),
      responseFormat,
      metadata: WRITES,
    },
  );

  const forget = tool(
    ({ about }) =>
      orRefusal(async () => {
        const old = await theFact(memory, about);
        table.deleteFact(memory, old);
        return result([old], `Forgot ${quote(old)}`);
      }),
    {
      name: "forget",
      description: "Delete a fact, when the user asks for that.",
      schema: z.object({ about: z.string() }),
      responseFormat,
      metadata: {
        ...WRITES,
        examples: [{ question: "Erase what I said of my bike", with: { about: "bike" } }],
      } satisfies ToolTraits,
    },
  );

  return { remember, recall, correct, forget };
}
