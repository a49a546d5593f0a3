import { command } from "../../lib/kit/system/command.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { userPath } from "../../lib/kit/system/settings.ts";
import { createProject } from "./project.ts";

const help = `
Start an agent of your own: a copy of the notes agent that needs nothing from the course.

  npm run new -- ../recipe-box
  npm run new -- ../recipes --name "Zoë's Recipes"

The folder must not exist yet. The project is named after it, unless you give --name.
Its README lists the steps that turn it from notes to your own subject.`;

await command(help, { name: { type: "string" } }, ({ values, positionals }) => {
  if (positionals.length !== 1 || !positionals[0].trim()) {
    const fix = "Try: npm run new -- ../recipe-box. Put quotes around a name with spaces.";
    throw new WorkbookError("Name one folder for the new project.", fix);
  }
  const folder = userPath(positionals[0]);
  const title = createProject(folder, values.name);
  const quoted = /^[\w/.:\\-]+$/.test(folder) ? folder : `"${folder}"`;
  console.log(`Made ${title}. To try it:

  cd ${quoted}
  npm install
  npm test
  npm start -- serve

Its README.md says how to make it your own.`);
});
