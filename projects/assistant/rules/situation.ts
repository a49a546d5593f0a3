// What a rule may look at.
import type { Database } from "../../../lib/kit/memory/index.ts";
import { isCall, type Call, type PlannedStep, type Turn } from "../../agent/turn.ts";
import type { AskAside } from "../facts/outdated.ts";

export interface Situation {
  memory: Database;
  turns: Turn[];
  hasDocuments: boolean;
  askAside: AskAside;
}

export const MAX_QUERY_CHARACTERS = 400;

export const isNamed =
  (name: string) =>
  (step: PlannedStep): step is Call =>
    isCall(step) && step.name === name;
