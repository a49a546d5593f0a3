// The model-labelled questions about the sample handbook. data/README.md describes them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../system/settings.ts";

export interface LabelledQuestion {
  question: string;
  page: number;
  /** A few words of the sentence that answers it. */
  evidence: string;
}

export interface HandbookQuestions {
  tuning: LabelledQuestion[];
  test: LabelledQuestion[];
  /** Questions that the handbook does not answer. */
  unrelated: { tuning: string[]; test: string[] };
}

export const HANDBOOK = join(root, "data", "handbook.pdf");

export function handbookQuestions(): HandbookQuestions {
  return JSON.parse(readFileSync(join(root, "data", "handbook-questions.json"), "utf8"));
}
