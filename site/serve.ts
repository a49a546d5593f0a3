import { command } from "../lib/kit/system/command.ts";
import { WorkbookError } from "../lib/kit/system/errors.ts";

const HELP = `
Serves the site on this machine. Open pages reload when you save a notebook, a page of the manual,
a file in lib/ or course.json.

  npm run site -- [--port N]

  --port N  The port to try first (5173). If it is busy, the next free one is taken.
`;

await command(HELP, { port: { type: "string", default: "5173" } }, async ({ values }) => {
  const port = Number(values.port);
  if (!/^\d+$/.test(values.port) || port > 65535) {
    throw new WorkbookError(`--port is "${values.port}".`, "Give a number up to 65535.");
  }
  const { serveSite } = await import("./generate/dev-server.ts");
  const { url } = await serveSite(port);
  console.log(`The site is at ${url} (Ctrl-C stops it).`);
});
