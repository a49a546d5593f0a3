// The memory's four tools. Each result names every fact that it touched, by number and in full,
// and is shown to the user as it is. So a wrong guess is seen at once, and can be undone.
import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { recall } from "../../../lib/facts.ts";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import * as table from "../../../lib/kit/memory/index.ts";
import type { Database, Fact } from "../../../lib/kit/memory/index.ts";
import type { Tool } from "../../agent/actions.ts";
import { asksForAllFacts } from "../request.ts";
import { contentWords, halvesOf, wordsNotIn } from "../words.ts";

export const NO_FACT = "No fact matches.";
const MAX_LISTED = 20;

export const quote = ({ id, text }: Pick<Fact, "id" | "text">): string => `fact ${id}: "${text}"`;

/** The facts that a result quotes. */
export const factsIn = (result: string): Pick<Fact, "id" | "text">[] =>
  [...result.matchAll(/^[^"\n]*\bfact (\d+): "(.*)"$/gim)].map(([, id, text]) => ({
    id: Number(id),
    text,
  }));

/** By meaning, and also by its words: a model may not know a name, but the fact holds it. */
export async function findFacts(memory: Database, query: string) {
  const facts = table.listFacts(memory);
  if (facts.length === 0) return [];
  const literal = contentWords(query).length > 0 ? facts.filter(holdsAllOf(query)) : [];
  const near = await recall(memory, query);
  const missed = literal.filter((fact) => !near.some(({ id }) => id === fact.id)).slice(-2);
  return [...near, ...missed.map((fact) => ({ ...fact, score: 0 }))];
}

const holdsAllOf = (query: string) => (fact: Fact) => wordsNotIn(query, fact.text).length === 0;

/** Whether a new statement is about the same thing as an old fact, and not merely like it. */
function overturns(statement: string, { text }: Fact): boolean {
  const { subject, value } = halvesOf(text);
  const mentions = (part: string) =>
    contentWords(part).length > 0 && wordsNotIn(part, statement).length === 0;
  const own = halvesOf(statement).subject;
  // "My sister's birthday" does not overturn "my sister", nor does "my brother lives in Leeds".
  if (mentions(subject) && wordsNotIn(own, subject).length === 0) return true;
  const isAboutMe = (half: string) => /^I\b/i.test(half);
  const denies = /\b(not|no longer|never|any ?more|instead of)\b|n['’]t\b/i.test(statement);
  return denies && mentions(value) && (isAboutMe(own) ? isAboutMe(subject) : !contentWords(own)[0]);
}

const overturnedBy = (memory: Database, statement: string): Fact[] =>
  table.listFacts(memory).filter((fact) => overturns(statement, fact));

const listed = (label: string, facts: Fact[]): string =>
  facts.map((fact) => `\n${label} ${quote(fact)}`).join("");

/** The one fact that is meant. Nearness in meaning is enough to suggest one, not to delete it. */
async function theFact(memory: Database, about: string): Promise<Fact> {
  const facts = table.listFacts(memory);
  const number = /^(?:fact |number )?#?(\d+)$/i.exec(about.trim())?.[1];
  const numbered = facts.find(({ id }) => id === Number(number));
  if (numbered) return numbered;
  if (number) throw new WorkbookError(`There is no fact ${number}.`, "Ask me to list the facts.");
  if (/^(everything|all)\b/i.test(about) && wordsNotIn(about, "everything facts").length === 0) {
    throw new WorkbookError("That would be every fact.", "If you mean it, use --delete-fact all.");
  }

  const plain = about.toLowerCase();
  const literal = contentWords(about).length > 0 ? facts.filter(holdsAllOf(about)) : [];
  const verbatim = facts.filter(({ text }) => `${text.toLowerCase()} `.startsWith(`${plain} `));
  const meant = literal.length > 0 ? literal : verbatim.filter(() => plain.includes(" "));
  if (meant.length === 1) return meant[0];
  const near = meant.length > 0 ? meant.slice(-MAX_LISTED) : await findFacts(memory, about);
  if (near.length === 0) throw new WorkbookError(NO_FACT, "Ask me to list the facts.");
  throw new WorkbookError(
    "I am not sure which fact you mean.",
    `Name it by its number, as in "forget fact ${near[0].id}".${listed("There is", near)}`,
  );
}

/** Says that it is stored, and points out what it may contradict. Only the user can tell. */
async function store(memory: Database, text: string): Promise<string> {
  const near = await findFacts(memory, text).catch(() => []);
  const alike = near.filter((fact) => fact.score >= 0.6 || overturns(text, fact));
  const fact = table.addFact(memory, text);
  const others = alike.filter(({ id }) => id !== fact.id);
  const advice = others[0] ? `\nIf that is out of date, say "forget fact ${others[0].id}".` : "";
  return `Remembered as ${quote(fact)}${listed("I also have", others)}${advice}`;
}

export function memoryTools(memory: Database): Tool[] {
  const fact = z.string().describe("in the user's words");

  const remember = tool(({ fact }) => store(memory, fact), {
    name: "remember",
    description: "Keep a lasting fact that the user tells you.",
    schema: z.object({ fact }),
  });

  const recallFacts = tool(
    async ({ query }) => {
      const all = asksForAllFacts(query) ? table.listFacts(memory) : undefined;
      const found = all?.slice(-MAX_LISTED) ?? (await findFacts(memory, query));
      if (found.length === 0) return NO_FACT;
      const more = (all?.length ?? 0) - MAX_LISTED;
      const lines = found.map(({ id, text }) => `Fact ${id}: "${text}"`);
      return [...lines, ...(more > 0 ? [`And ${more} older ones.`] : [])].join("\n");
    },
    {
      name: "recall",
      description: "Look up what the user has told you.",
      schema: z.object({ query: z.string() }),
    },
  );

  const correct = tool(
    async ({ fact, about }) => {
      const olds = about ? [await theFact(memory, about)] : overturnedBy(memory, fact);
      if (olds.length !== 1) return store(memory, fact);
      const replacement = table.replaceFact(memory, olds[0], fact);
      return `Forgot ${quote(olds[0])}\nRemembered as ${quote(replacement)}`;
    },
    {
      name: "correct",
      description: "Replace a fact that has changed.",
      schema: z.object({ fact, about: z.string().optional() }),
    },
  );

  const forget = tool(
    async ({ about }) => {
      const old = await theFact(memory, about);
      table.deleteFact(memory, old);
      return `Forgot ${quote(old)}`;
    },
    {
      name: "forget",
      description: "Delete a fact.",
      schema: z.object({ about: z.string() }),
    },
  );

  return [remember, recallFacts, correct, forget];
}
