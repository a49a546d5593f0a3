// Gets a learner's copy of the course ready, under their account, and prints JupyterLab's variables.
// Packages, programs and models are links to the shared ones, so a copy takes some 20 MB.
import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { command } from "../../../lib/kit/system/command.ts";
import { root } from "../../../lib/kit/system/settings.ts";
import { writeCopy } from "../../course/copy.ts";
import { readFolder } from "../../course/files.ts";
import { prepareJupyter } from "../../services/jupyter.ts";
import { withClassData } from "../class-data.ts";

/** The rest of a cache is records of running servers and unfinished downloads, which are personal. */
const SHARED = ["python", "models", "extras"];

/** Made anew at each sign-in, in case the course has moved. A real folder is the learner's own. */
function link(target: string, path: string): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isSymbolicLink()) return;
  rmSync(path, { force: true });
  if (existsSync(target)) symlinkSync(target, path);
}

await command("seat.ts COPY SHARED_CACHE", {}, async ({ positionals: [copy, cache] }) => {
  if (!existsSync(copy) || readdirSync(copy).length === 0) {
    writeCopy(copy, withClassData(readFolder(root)), root);
  }
  link(join(root, "node_modules"), join(copy, "node_modules"));
  mkdirSync(join(copy, ".cache"), { recursive: true });
  for (const name of SHARED) link(join(cache, name), join(copy, ".cache", name));
  console.log(JSON.stringify(await prepareJupyter(copy)));
});
