import { existsSync } from "node:fs";
import { writeFile } from "atomically";
import { command } from "../../lib/kit/system/command.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { formatNotebook, readNotebook } from "../../lib/kit/lesson/notebook.ts";
import { userPath } from "../../lib/kit/system/settings.ts";
import { fromText, readDraft, toText } from "./text.ts";

const help = `
Edit a lesson and its metadata as plain text.

  npm run -s lesson-text -- NOTEBOOK             print the lesson as text
  npm run lesson-text -- NOTEBOOK --from FILE    write the notebook from that text

Unchanged cells keep their outputs.`;

await command(help, { from: { type: "string" } }, async ({ values, positionals: [name] }) => {
  if (!name) throw new WorkbookError("No notebook was named.", "Add --help to see how.");
  const path = userPath(name);
  if (!values.from) return void process.stdout.write(toText(readNotebook(path)));
  const previous = existsSync(path) ? readNotebook(path) : undefined;
  const text = readDraft(userPath(values.from));
  await writeFile(path, formatNotebook(fromText(text, previous)));
});
