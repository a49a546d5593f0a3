// The answer to a step whose tool gave sources. The model has no tool while it reads them.
import { askModel } from "./ask-model.ts";
import { cite, notFound } from "./citing.ts";
import type { Context } from "./context.ts";
import { sourcesReport } from "./prompt.ts";
import type { ToolStep } from "./turn.ts";

/** The step, with the cited answer among its findings. A step with no sources stays as it is. */
export async function withAnswer(step: ToolStep, context: Context): Promise<ToolStep> {
  const { options, rules, turns, turn, listener } = context;
  const { findings } = step;
  if (!findings?.sources || findings.answer !== undefined) return step;
  const { sources, place, question = turn.question } = findings;
  let answer: string | undefined;
  if (sources.length > 0) {
    const report = sourcesReport(
      sources.map(({ text }) => text),
      question,
    );
    const reading = [...turns.slice(0, -1), { ...turn, steps: [{ ...step, report }] }];
    const noTools = { tools: [], mayAnswer: true };
    const reply = await askModel(options, reading, noTools, "", { signal: listener.signal });
    if (reply.kind === "answer" && !rules.claimsFalsely(reply.text, [{ ...turn, steps: [] }])) {
      answer = await cite(reply.text, question, sources, options.infer);
    }
  }
  return {
    ...step,
    findings: { ...findings, answer: answer ?? notFound(question, sources, place) },
  };
}
