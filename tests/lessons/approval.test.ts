// Lesson 13's own cells, run as a learner runs them: twice, and with answers at the prompt.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { joinText, notebooksDir, readNotebook } from "../../lib/kit/lesson/notebook.ts";
import { startKernel } from "../../scripts/kernel/client.ts";
import { cells } from "../scripts/kernel/helpers.ts";
import { tempFolder } from "../scripts/setup/sandbox.ts";

test("lesson 13 saves nothing unseen, and says why it asks again", async (t) => {
  // First, because Windows cannot delete a file that is in use.
  t.after(() => kernel.shutdown());
  const workspace = tempFolder(t);
  const kernel = await startKernel({
    cwd: notebooksDir,
    env: {
      WORKSPACE_DIR: workspace,
      WORKBOOK_UNATTENDED: undefined,
      WORKBOOK_REPLIES: "replay",
      WORKBOOK_RECORDING: join(notebooksDir, "recordings/13.json"),
    },
  });
  const { run, fail } = cells(() => kernel);
  const sources = readNotebook(join(notebooksDir, "13-human-in-the-loop.ipynb"))
    .cells.filter((cell) => cell.cell_type === "code")
    .map((cell) => joinText(cell.source));
  const away = sources.findIndex((source) => source.includes("const price"));
  const prompt = sources.findIndex((source) => source.includes("await input("));
  const file = join(workspace, "files/lesson-13/club.txt");

  for (const source of sources.slice(0, away + 1)) await run(source);
  assert.match(await run(sources[away]), /The file has changed/);
  assert.match(readFileSync(file, "utf8"), /^Chess club[^]*£7/);

  for (const source of sources.slice(away + 1, prompt)) await run(source);
  // The recording has no reply to the first answer, so that revision fails.
  const answers = ["Make it rhyme.", "y", "y"];
  function onInput() {
    if (answers.length === 2) writeFileSync(file, "Changed during the prompt. £9");
    return answers.shift();
  }
  const shown = await run(sources[prompt], { onInput });
  assert.match(shown, /record[^]*The file has changed[^]*Outcome: saved/);
  const saved = readFileSync(file, "utf8");
  assert.match(saved, /^CHESS CLUB/);

  assert.match((await fail(sources[away])).text, /No draft is waiting/);
  assert.equal(readFileSync(file, "utf8"), saved);
});
