import { command } from "../../lib/kit/system/command.ts";
import { FLAGS, HELP, readFlags } from "./flags.ts";

await command(HELP, FLAGS, async ({ values, positionals }) => {
  const wishes = readFlags(values, positionals);
  // Loaded here, so that --help answers at once.
  await (await import("./main.ts")).main(wishes);
});
