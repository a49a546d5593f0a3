// One message and what came of it.
import { z } from "zod";

const Call = z.object({ name: z.string(), args: z.record(z.string(), z.string()) });
export type Call = z.infer<typeof Call>;

export interface ChatStep extends Call {
  result: string;
  facts?: string;
  failed?: boolean;
}

export const Reply = z.object({
  answer: z.string(),
  toolCalls: z.array(Call.extend({ result: z.string(), failed: z.boolean().optional() })),
  by: z.enum(["model", "router"]).describe("Which of the two chose the tools"),
  notice: z.string().optional().describe("Why the model did not give this answer"),
  confirm: z.boolean().describe("The answer is a question. Send yes or no as the next message"),
});
export type Reply = z.infer<typeof Reply>;

export const Progress = z.union([
  Call.extend({ type: z.literal("call") }),
  z.object({
    type: z.literal("result"),
    name: z.string(),
    result: z.string(),
    failed: z.boolean(),
  }),
]);
export type Progress = z.infer<typeof Progress>;

export interface Turn {
  message: string;
  /** Names this request, so that sending it again adds nothing. */
  key: string;
  /** What has really been done. It is kept outside the graph, so it outlives a run that fails. */
  steps: ChatStep[];
  emit(event: Progress): void;
  signal?: AbortSignal;
}

/** An answer, or a question and the way to go on once the user has replied to it. */
export interface Outcome {
  answer: string;
  resume?(agreed: boolean, turn: Turn): Promise<Outcome>;
}

export const DECLINED = "All right. Nothing was changed.";

/** What happened, in the tools' own words. */
export const account = ({ steps }: Turn): string => steps.map(({ result }) => result).join("\n");
