import { command } from "../../lib/kit/system/command.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { userPath } from "../../lib/kit/system/settings.ts";
import { AGENTS } from "./agents.ts";

const help = `
Score an agent on a file of cases. After a stop, the same command carries on where it was.

  npm run eval -- [options]

  --agent NAME      a .ts file that exports your own agent, or one of these:
${Object.entries(AGENTS)
  .map(([name, { about }]) => `      ${name.padEnd(14)}${about}`)
  .join("\n")}
  --cases FILE      your own cases, one JSON object a line, or GAIA's metadata.jsonl
  --split NAME      of the course's cases: development (the default, for tuning) or test
  --per-kind N      only the first N cases of each kind
  --time-limit S    seconds for one case (600)
  --at-least P      fail below P% right
  --fresh           start again after a stop
  --json            {passed, total, cases, …}

A case: {"question": "What is 17 times 24?", "tools": ["calc"], "answer": "408"}
See site/docs/evaluation.md.`;

const text = { type: "string" } as const;
const flag = { type: "boolean" } as const;
const flags = {
  agent: text,
  cases: text,
  split: text,
  "per-kind": text,
  "time-limit": text,
  "at-least": text,
  fresh: flag,
  json: flag,
};

function numberIn(name: string, written: string | undefined, most: number): number | undefined {
  if (written === undefined) return undefined;
  const value = Number(written.replace(/%$/, ""));
  if (value >= 1 && value <= most) return value;
  throw new WorkbookError(`--${name} is "${written}".`, `Give a number from 1 to ${most}.`);
}

await command(help, flags, async ({ values, positionals }) => {
  if (positionals.length > 0) {
    throw new WorkbookError(
      `"${positionals[0]}" needs a flag.`,
      "Put --cases or --agent before it.",
    );
  }
  const { MAX_CASES, SPLITS } = await import("./cases.ts");
  const split = SPLITS.find((name) => name.startsWith(values.split?.toLowerCase() ?? "dev"));
  if (!split || (values.split && values.cases)) {
    throw new WorkbookError(
      "--split chooses among the course's own cases.",
      "Give it development or test, and no --cases.",
    );
  }
  const atLeast = numberIn("at-least", values["at-least"], 100) ?? 0;
  const options = {
    agent: values.agent,
    casesFile: values.cases === undefined ? undefined : userPath(values.cases),
    split,
    perKind: numberIn("per-kind", values["per-kind"], MAX_CASES),
    timeLimit: numberIn("time-limit", values["time-limit"], 86_400),
    fresh: values.fresh,
  };
  const { evaluate } = await import("./evaluate.ts");
  const { toRows } = await import("./report.ts");
  const { table } = await import("../../lib/kit/figures/basic.ts");
  const { printable } = await import("../agent/terminal.ts");

  // A learner's agent may log as it works, and stdout is for the report alone.
  const print = console.log;
  console.log = console.info = console.error;
  const { report, page } = await evaluate(options);
  const { passed, total, agent, model } = report;
  const caption = `${agent} on ${model}. Time and tokens are for an average case.`;
  print(
    values.json ? JSON.stringify(report) : printable(`\n${table(toRows(report), { caption })}`),
  );
  console.error(`Every case, with its tool calls: ${page}`);
  if (100 * passed < atLeast * total) {
    throw new WorkbookError(`${passed} of ${total} is below ${atLeast}%.`, "See the faults above.");
  }
});
