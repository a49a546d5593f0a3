// SQuAD 2.0: Wikipedia articles with questions, some of which they do not answer.
import { z } from "zod";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";

export interface SquadCase {
  id: string;
  kind: "answerable" | "unanswerable";
  question: string;
  documents: { name: string; text: string }[];
  answer: string[];
  never?: string[];
}

const Question = z.object({
  id: z.string(),
  question: z.string(),
  answers: z.array(z.object({ text: z.string() })),
});
const Paragraph = z.object({ context: z.string(), qas: z.array(Question) });
const Articles = z.array(z.object({ title: z.string(), paragraphs: z.array(Paragraph) }));

/** The assistant's words for "the sources do not say". */
const DECLINED = "did not find";

/** An article, or the published file, which holds all articles under `data`. */
export const isSquad = (value: unknown): boolean =>
  typeof value === "object" && value !== null && ("paragraphs" in value || "data" in value);

/** Every case gets all the articles. In the order of their ids, a slice has some of each article. */
export function fromSquad(values: unknown[], name: string): SquadCase[] {
  const parsed = Articles.safeParse(values.flatMap((one) => (one as { data?: [] }).data ?? one));
  if (!parsed.success) {
    const field = parsed.error.issues[0].path.join(".");
    throw new WorkbookError(`${name}: "${field}" is missing or wrong.`, "Use SQuAD's own fields.");
  }
  const documents = parsed.data.map(({ title, paragraphs }) => ({
    name: `${title.replace(/[^\p{L}\p{N}]+/gu, "_")}.txt`,
    text: paragraphs.map(({ context }) => context).join("\n\n"),
  }));
  const questions = parsed.data.flatMap(({ paragraphs }) => paragraphs.flatMap(({ qas }) => qas));
  return questions
    .toSorted((a, b) => (a.id < b.id ? -1 : 1))
    .map(({ id, question, answers }) => {
      const accepted = answers.map(({ text }) => text.replace(/\.$/, "")).filter(Boolean);
      return accepted.length === 0
        ? { id, kind: "unanswerable", question, documents, answer: [DECLINED] }
        : {
            id,
            kind: "answerable",
            question,
            documents,
            answer: [accepted.join("|")],
            never: [DECLINED],
          };
    });
}
