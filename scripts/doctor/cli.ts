import { command } from "../../lib/kit/system/command.ts";
import { CHECKS } from "./checks.ts";
import { checkLive, diagnose, type Finding } from "./diagnose.ts";

const HELP = `
Checks each part of the course, runs one cell, and says how to fix whatever is wrong.

npm run doctor -- [--live] [--json]

  --live  Also try a few of the course's questions on the chat model
  --json  Print [{name, ok, detail, fix}]`;

function print({ name, ok, detail, fix }: Finding): void {
  console.log(`${ok ? "ok  " : "FAIL"}  ${name.padEnd(16)} ${detail}`);
  if (fix) console.log(`${" ".repeat(23)}Fix: ${fix}`);
}

await command(
  HELP,
  { live: { type: "boolean" }, json: { type: "boolean" } },
  async ({ values }) => {
    const findings: Finding[] = [];
    for (const [name, check] of Object.entries({
      ...CHECKS,
      ...(values.live && { "Live answers": checkLive }),
    })) {
      const finding = await diagnose(name, check);
      findings.push(finding);
      if (!values.json) print(finding);
    }
    const failed = findings.filter(({ ok }) => !ok).length;
    if (values.json) console.log(JSON.stringify(findings, null, 2));
    else
      console.log(
        failed ? `\n${failed} of ${findings.length} checks failed.` : "\nEverything works.",
      );
    if (failed) process.exitCode = 1;
  },
);
