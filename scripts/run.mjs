// The door to every npm script: `node scripts/run.mjs ENTRY.ts [arguments]`.
// It runs before any package is installed, so it imports none until it has installed them.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [entry] = process.argv.splice(2, 1);
const { register } = await import("tsx/esm/api");
register();
await import(pathToFileURL(resolve(import.meta.dirname, "..", entry)).href);
