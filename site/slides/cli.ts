import { join } from "node:path";
import { command } from "../../lib/kit/system/command.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { settings, userPath } from "../../lib/kit/system/settings.ts";

const HELP = `
Exports the lessons' slide decks. It needs no model, kernel or network.

  npm run slides -- pdf [NN…]    a PDF of each deck, by Chrome, Chromium or Edge
  npm run slides -- html [NN…]   each deck as one file that opens from a folder or a USB stick

  --out DIR   Where the files go. The default is workspace/slides
  --student   Leaves out the solutions and the speaker notes
  --notes     In a PDF, follows each slide with a page of its speaker notes
  --json      Prints {files, warnings}

With no number, every lesson. To present from the site, run \`npm run site\` and choose Slides in a lesson.
`;

const OPTIONS = {
  out: { type: "string" },
  student: { type: "boolean" },
  notes: { type: "boolean" },
  json: { type: "boolean" },
} as const;

await command(HELP, OPTIONS, async ({ values, positionals: [format, ...lessons] }) => {
  if (format === undefined && !values.json) return console.log(HELP.trim());
  if (format !== "pdf" && format !== "html") {
    throw new WorkbookError(
      "The first word must be pdf or html.",
      "Try `npm run slides -- pdf 05`.",
    );
  }
  if (values.notes && values.student) {
    throw new WorkbookError(
      "A student's deck has no notes.",
      "Give --notes or --student, not both.",
    );
  }
  const { exportDecks } = await import("./export.ts");
  const report = await exportDecks({
    format,
    lessons,
    dir: values.out ? userPath(values.out) : join(settings.workspaceDir, "slides"),
    forStudents: values.student,
    withNotes: values.notes && format === "pdf",
    onFile: (path) => (values.json ? console.error : console.log)(`Wrote ${path}`),
  });
  for (const warning of report.warnings) console.error(`Warning: ${warning}`);
  if (values.json) console.log(JSON.stringify(report));
});
