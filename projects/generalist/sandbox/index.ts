// Runs code that nobody has vouched for: no files, network or environment, and three limits.
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { packageFolder } from "../extras/index.ts";
import { runInJail, type Limits, type Report } from "./jail.ts";

export type { Limits, Report } from "./jail.ts";

export const LIMITS: Limits = { seconds: 20, megabytes: 256, characters: 100_000 };

export type RunOptions = Partial<Limits> & { name?: string };

/** Both of QuickJS's packages keep their entry point in dist/. */
const folderOf = (name: string): string =>
  dirname(dirname(createRequire(import.meta.url).resolve(name)));

export function runJavaScript(code: string, options: RunOptions = {}): Promise<Report> {
  const { name = "script.js", ...limits } = options;
  const engine = folderOf("quickjs-emscripten-core");
  const job = { code, name, engine, limits: { ...LIMITS, ...limits } };
  return runInJail("javascript", job, [dirname(folderOf("@jitl/quickjs-wasmfile-release-sync"))]);
}

/** Python 3 with its standard library. The first call installs it. */
export async function runPython(code: string, options: RunOptions = {}): Promise<Report> {
  const { name = "script.py", ...limits } = options;
  const engine = await packageFolder("pyodide");
  return runInJail("python", { code, name, engine, limits: { ...LIMITS, ...limits } });
}

/** A run as a model should read it. The end is kept, since results and errors come last. */
export function describeRun({ output, error }: Report, characters = 600): string {
  const tail = (text: string): string =>
    text.length > characters ? `…${text.slice(-characters)}` : text;
  const parts = [output.trim(), error ?? ""].filter(Boolean).map(tail);
  return parts.join("\n") || "The code printed nothing.";
}
