import { command } from "../../lib/kit/system/command.ts";
import { settings } from "../../lib/kit/system/settings.ts";
import { stopServices } from "./stop-services.ts";

const HELP = `
Ends the JupyterLab, Chroma and Ollama that this copy of the course started, and nothing else.
Save your notebooks first.

npm run stop -- [--workspace]

  --workspace  End only the JupyterLab and Chroma of WORKSPACE_DIR`;

await command(HELP, { workspace: { type: "boolean" } }, async ({ values }) => {
  const stopped = await stopServices(values.workspace ? settings.workspaceDir : undefined);
  for (const { name, url } of stopped) console.log(`Stopped ${name} at ${url}.`);
  if (stopped.length === 0) console.log("Nothing that the course started is running.");
});
