// The door to every npm script: `node scripts/run.mjs ENTRY.ts [arguments]`.
// It runs before any package is installed, so it imports none until it has installed them.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { checkNode } from "./setup/node-version.mjs";

checkNode();
const [entry] = process.argv.splice(2, 1);
const { ensurePackages, packFolderIn, root } = await import("./setup/packages.mjs");
try {
  await ensurePackages(entry.startsWith("scripts/setup/") ? packFolderIn(process.argv) : undefined);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
const { register } = await import("tsx/esm/api");
register();
await import(pathToFileURL(join(root, entry)).href);
