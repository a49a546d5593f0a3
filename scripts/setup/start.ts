import { command } from "../../lib/kit/system/command.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { hasPythonPart } from "../../lib/kit/services/programs.ts";
import { openInBrowser } from "../services/browser.ts";
import { ensureJupyter } from "../services/jupyter.ts";
import { modelRemark, setUp, SETUP_FLAGS, SETUP_HELP } from "./set-up.ts";

const HELP = `
Sets up whatever is missing, then opens JupyterLab at the first lesson. JupyterLab keeps running in
the background until \`npm run stop\`.

npm start -- [options]

  --no-browser Only print the address${SETUP_HELP}`;

await command(
  HELP,
  { ...SETUP_FLAGS, "no-browser": { type: "boolean" } },
  async ({ values, positionals }) => {
    if (positionals.length) {
      throw new WorkbookError(
        `npm start does not take "${positionals[0]}".`,
        "For a class pack, type `npm start -- --from DIR`, with both pairs of dashes.",
      );
    }
    const outcome = await setUp(values);
    const { failures } = outcome;
    const report = ["Set-up is not complete.", ...failures].join("\n- ");
    if (!hasPythonPart("jupyter")) throw new Error(report);
    // Most of the course works without the part that failed.
    if (failures.length) console.error(report);

    const url = await ensureJupyter();
    console.error(
      `${modelRemark(outcome)}\nJupyterLab is running, until \`npm run stop\`. Open it at:`,
    );
    console.log(url);
    if (!values["no-browser"]) openInBrowser(url);
  },
);
