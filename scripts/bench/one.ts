// Runs one benchmark for cli.ts, in a workspace of its own, and prints its figures as JSON.
import { join } from "node:path";
import { command } from "../../lib/kit/system/command.ts";
import { withSettings } from "../../lib/kit/system/settings.ts";
import { withWorkspace } from "../lessons/session.ts";
import { BENCHMARKS } from "./list.ts";

await command("one.ts NAME", {}, async ({ positionals: [name] }) => {
  const figures = await withWorkspace((workspace) =>
    withSettings({ WORKSPACE_DIR: workspace, WORKBOOK_REPLIES: "live" }, () =>
      BENCHMARKS[name].run(join(workspace, "samples")),
    ),
  );
  console.log(JSON.stringify(figures));
});
