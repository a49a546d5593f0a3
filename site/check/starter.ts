// What would stop a starter from running where the course cannot be seen, found without running it.
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import ts from "typescript";
import { packageOf, SCRIPT } from "../starters/follow.ts";
import type { Project } from "../starters/project.ts";

type Manifest = Record<"dependencies" | "devDependencies", Record<string, string>>;

export function starterFaults({ files }: Project): string[] {
  const { dependencies, devDependencies }: Manifest = JSON.parse(String(files.get("package.json")));
  const declared = { ...dependencies, ...devDependencies };
  const faults = Object.keys(declared)
    .filter((name) => declared[name] === "*")
    .map((name) => `needs ${name}, which the course's package.json does not list`);
  for (const [path, body] of files) {
    if (!/^(?!data\/).*\.m?[jt]s$/.test(path)) continue;
    for (const { fileName } of ts.preProcessFile(String(body), true, true).importedFiles) {
      const isThere = fileName.startsWith(".")
        ? files.has(posix.join(path, "..", fileName))
        : isBuiltin(fileName) || packageOf(fileName) in declared;
      if (!isThere) faults.push(`lacks ${fileName}, which ${path} imports`);
    }
  }
  const script = String(files.get(SCRIPT));
  const { diagnostics = [] } = ts.transpileModule(script, { reportDiagnostics: true });
  for (const { messageText } of diagnostics) {
    faults.push(`does not parse: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
  }
  const furniture = /\b(todo\(\)|(lesson|quiz|check|hint|solution)\("\d\d)/.exec(script);
  if (furniture) faults.push(`keeps ${furniture[0]}, which means nothing outside the course`);
  return faults;
}
