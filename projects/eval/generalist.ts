// The generalist and its baselines, in the shape that `npm run eval` scores.
import { createChatModel } from "../agent/chat-model.ts";
import { answerUnaided } from "../generalist/baseline.ts";
import { solve } from "../generalist/solve.ts";
import { refuseTools, type Contestant } from "./contestant.ts";

/** With a `maxSteps` of 0, the model chooses no move: only those that code chooses are made. */
export async function generalist(maxSteps?: number): Promise<Contestant> {
  const model = await createChatModel({ maxTokens: 256 });
  return (tools) => {
    refuseTools(tools);
    return async (task) => {
      const { answer, status, toolCalls } = await solve(model, { ...task, maxSteps });
      // As an error, a model that is down stops the evaluation, and does not count as wrong.
      if (status === "blocked") throw new Error(answer.replace("No answer. ", ""));
      return { answer, toolCalls };
    };
  };
}

export async function unaided(): Promise<Contestant> {
  const model = await createChatModel({ maxTokens: 64 });
  return (tools) => {
    refuseTools(tools);
    return async ({ question, files }) => ({
      answer: await answerUnaided(model, question, files),
      toolCalls: [],
    });
  };
}
