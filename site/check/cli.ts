import { command } from "../../lib/kit/system/command.ts";
import { userPath } from "../../lib/kit/system/settings.ts";

const HELP = `
Checks a lesson's page, deck and starter, without building the rest of the site: its links, the
page at 360 px, every slide at 1280 by 720, and what the starter imports.

  npm run site-check -- [NN…]

  --quick          Opens no browser, so it measures neither the page nor the slides
  --pictures DIR   Also saves each whole deck as one picture
  --json           Prints {faults, remarks}

With no number, every lesson. It exits with 1 if it finds a fault.
`;

const OPTIONS = {
  quick: { type: "boolean" },
  pictures: { type: "string" },
  json: { type: "boolean" },
} as const;

await command(HELP, OPTIONS, async ({ values, positionals: lessons }) => {
  const { checkLessons } = await import("./lessons.ts");
  const pictures = values.pictures && userPath(values.pictures);
  const report = await checkLessons({ lessons, quick: values.quick && !pictures, pictures });
  if (report.faults.length > 0) process.exitCode = 1;
  if (values.json) return console.log(JSON.stringify(report));
  for (const remark of report.remarks) console.log(remark);
  for (const fault of report.faults) console.log(`Fault: ${fault}`);
  if (report.faults.length === 0) console.log("No faults.");
});
