import { command } from "../../lib/kit/command.ts";
import { readEnvFile } from "../../lib/kit/env-file.ts";
import { WorkbookError } from "../../lib/kit/errors.ts";
import { envFile, withoutEnvFile } from "../../lib/kit/settings.ts";
import { unsolvedLessons } from "../course/unsolved.ts";
import type { Result } from "../lessons/exercises.ts";
import { printResult, printTotal } from "../lessons/report.ts";
import { runTarget } from "../lessons/run.ts";
import { findTargets, type Target } from "../lessons/targets.ts";
import { compareTwins } from "../lint/twins.ts";
import { setUpForTests } from "../setup/set-up.ts";
import { runUnitTests, testFiles } from "./unit.ts";

const help = `
Set up what tests need, then run the unit tests, compare taught cells with lib/, and run every
lesson on its recorded replies, proving its exercises. It needs no chat model.

  npm test
  npm test -- WORD...    only the test files whose path holds one of these words`;

async function* lessonResults(): AsyncGenerator<Result> {
  const lessons = unsolvedLessons();
  for (const lesson of lessons) {
    const problems = await compareTwins(lesson);
    yield { name: `${lesson.slug} equals lib/`, ok: !problems.length, detail: problems.join("\n") };
  }
  for (const { number, slug, notebook, hasAnswers } of lessons) {
    if (hasAnswers) console.log(`${slug} holds your answers, so it is tested as it came.`);
    yield* await runLesson({ ...findTargets([number])[0], notebook });
  }
}

/** An instructor's replies were recorded with the data that .env names. A learner's were not. */
async function runLesson(target: Target): Promise<Result[]> {
  const results = await runTarget(target, { exercises: true });
  if (results.every(({ ok }) => ok) || readEnvFile(envFile).values.size === 0) return results;
  console.log(`${target.name} fails with the settings in .env, so it is tested without them.`);
  return runTarget(target, { exercises: true, env: withoutEnvFile() });
}

await command(help, {}, async ({ positionals: words }) => {
  const wanted = (file: string) => words.some((word) => file.includes(word.replaceAll("\\", "/")));
  const files = words.length > 0 ? testFiles().filter(wanted) : testFiles();
  if (files.length === 0) {
    throw new WorkbookError(`No test file has "${words[0]}" in its path.`, "Look under tests/.");
  }
  await setUpForTests();
  const tally = await runUnitTests(files);
  for await (const result of words.length > 0 ? [] : lessonResults()) {
    printResult(result);
    tally[result.ok ? "passed" : "failed"] += 1;
  }
  printTotal(tally.passed, tally.failed);
});
