import { join } from "node:path";
import { findChatModel } from "../../lib/kit/services/ollama/models.ts";
import { command } from "../../lib/kit/system/command.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { ensureOllama } from "../../lib/kit/services/index.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { printResult } from "../lessons/report.ts";
import { runTarget } from "../lessons/run.ts";
import { findTargets } from "../lessons/targets.ts";
import { setUpForTests } from "../setup/set-up.ts";

const HELP = `
Run the lessons on your data and your live model, save their replies and outputs, and rebuild the
pages and decks.

  npm run class -- refresh [NN]... [--fresh]

  NN         only these lessons
  --fresh    ask the model again, even where it has answered the same request before`;

export function refresh(): Promise<void> {
  return command(HELP, { fresh: { type: "boolean" } }, async ({ values, positionals }) => {
    const targets = findTargets(positionals);
    await setUpForTests();
    // Without a model every lesson would fail alike, so say it once.
    const model = await findChatModel(await ensureOllama());

    const failed: string[] = [];
    for (const target of targets) {
      console.error(`Recording ${target.name} with ${model}…`);
      const results = await runTarget(target, { ...values, record: true, exercises: true });
      results.forEach(printResult);
      if (results.some(({ ok }) => !ok)) failed.push(target.number ?? target.path);
    }

    const { buildSite } = await import("../../site/generate/build-site.ts");
    const { pages, warnings } = await buildSite(join(root, "site", "dist"));
    for (const warning of warnings) console.error(`Warning: ${warning}`);
    console.log(`Built ${pages} pages in site/dist. Read the new outputs: prose is not rewritten.`);
    if (failed.length === 0) return;
    throw new WorkbookError(
      "Some lessons failed. One with a failing cell keeps its earlier outputs.",
      `Mend them, then run \`npm run class -- refresh ${failed.join(" ")}\`.`,
    );
  });
}
