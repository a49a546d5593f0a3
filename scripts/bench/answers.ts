// What a right answer costs in time, from the finished agent and from the plain one.
import { findCourses } from "../../lib/courses.ts";
import { findImages } from "../../lib/images.ts";
import { findAgent } from "../../projects/eval/agents.ts";
import { courseCases, firstOfEachKind } from "../../projects/eval/cases.ts";
import { summarise, type Summary } from "../../projects/eval/report.ts";
import { runCases, withSampleData } from "../../projects/eval/run.ts";
import { verdict, type Figures } from "./measure.ts";

const PER_KIND = 3;

/** One agent at a time: they share no prompt, so taking turns would empty Ollama's cache. */
async function score(name: string): Promise<Summary> {
  const start = await findAgent(name).load();
  // Not timed: it loads the model, which reads the system prompt.
  await runCases(start, courseCases("development").slice(0, 1));
  return summarise(await runCases(start, firstOfEachKind(courseCases("test"), PER_KIND)));
}

export function answers(): Promise<Figures> {
  return withSampleData(async () => {
    // Or the first agent would pay for both indexes.
    await findCourses("an index");
    await findImages("an index");
    const plain = await score("plain");
    const finished = await score("finished");
    const perRight = ({ seconds, passed }: Summary): number => seconds / passed;
    const share = perRight(finished) / perRight(plain);
    const each = Object.entries({ plain, finished }).flatMap(([name, summary]) => [
      [`${name}, right`, summary.passed],
      [`${name}, seconds`, summary.seconds],
      [`${name}, seconds per right`, perRight(summary)],
    ]);
    return {
      cases: plain.total,
      ...Object.fromEntries(each),
      "times plain": share,
      target: verdict("at most half", share <= 0.5),
    };
  });
}
