import { command } from "../../lib/kit/command.ts";
import { WorkbookError } from "../../lib/kit/errors.ts";
import { scoreAgent, type ScoredCase } from "./score.ts";
import { printable } from "./terminal.ts";

const help = `
Score the part 1 agent, live, on questions about the sample data.

  npm run score                        the development questions, for tuning
  npm run score -- --test              the test questions, for reporting
  npm run score -- --per-kind 2        only the first two of each kind
  npm run score -- --at-least 85       fail below 85% right
  npm run -s score -- --json           {passed, total, model, cases}`;

const flags = {
  test: { type: "boolean" },
  json: { type: "boolean" },
  "per-kind": { type: "string", default: "Infinity" },
  "at-least": { type: "string", default: "0" },
} as const;

function showCase({ passed, kind, question, fault, seconds }: ScoredCase): void {
  console.error(`${passed ? "right" : "WRONG"}  ${kind.padEnd(10)} ${question} (${seconds} s)`);
  if (fault) console.error(`       ${printable(fault)}`);
}

await command(help, flags, async ({ values }) => {
  const perKind = Number(values["per-kind"]);
  const atLeast = Number(values["at-least"]);
  if (!(perKind >= 1) || !(atLeast >= 0)) {
    throw new WorkbookError("--per-kind and --at-least take a number.", "See --help.");
  }
  const split = values.test ? "test" : "development";
  const score = await scoreAgent({ split, perKind, onCase: showCase });
  const percent = Math.floor((100 * score.passed) / score.total);
  const summary = `${score.passed} of ${score.total} right (${percent}%) on ${score.model}.`;
  console.log(values.json ? JSON.stringify(score) : summary);
  if (percent < atLeast) {
    throw new WorkbookError(`That is below ${atLeast}%.`, "The faults are listed above.");
  }
});
