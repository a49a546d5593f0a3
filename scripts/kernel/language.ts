// A TypeScript language service over files on disk and a few that exist only in memory.
import { statSync } from "node:fs";
import { join } from "node:path";
import type * as TS from "typescript";
import { ts } from "./tslab.ts";

const course = join(import.meta.dirname, "..", "..");

/** TypeScript writes paths with forward slashes on every system. */
export const inNotebookFolder = (name: string): string =>
  join(notebookFolder, name).replaceAll("\\", "/");
const notebookFolder = process.cwd();

const options: TS.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ES2023,
  lib: ["lib.es2023.d.ts", "lib.dom.d.ts", "lib.dom.iterable.d.ts", "lib.dom.asynciterable.d.ts"],
  module: ts.ModuleKind.ESNext,
  // Reads `exports` as Node does, but lets an import leave out its extension.
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  customConditions: ["node"],
  types: ["node"],
  allowImportingTsExtensions: true,
  allowJs: true,
  resolveJsonModule: true,
  skipLibCheck: true,
  noEmit: true,
};

export function createService(entry: string, memory: Map<string, string>): TS.LanguageService {
  const packages = ts.createModuleResolutionCache(course, (name) => name, options);

  // The same order as in resolve.mjs. A learner's imports are never cached: the file may appear.
  function resolve(name: string, from: string, mode: TS.ResolutionMode) {
    const find = (parent: string, cache?: TS.ModuleResolutionCache) =>
      ts.resolveModuleName(name, parent, options, host, cache, undefined, mode);
    if (from.includes("/node_modules/")) return find(from, packages);
    if (name.startsWith(".")) return find(from);
    const ours = find(join(course, "cell.ts").replaceAll("\\", "/"), packages);
    return ours.resolvedModule ? ours : find(from);
  }

  const host: TS.LanguageServiceHost & TS.ModuleResolutionHost = {
    getCompilationSettings: () => options,
    getScriptFileNames: () => [entry],
    getScriptVersion(file) {
      if (file.includes("/node_modules/")) return "";
      return memory.get(file) ?? String(statSync(file, { throwIfNoEntry: false })?.mtimeMs);
    },
    getScriptSnapshot(file) {
      const text = host.readFile(file);
      return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
    },
    readFile: (file) => memory.get(file) ?? ts.sys.readFile(file),
    fileExists: (file) => memory.has(file) || ts.sys.fileExists(file),
    directoryExists: ts.sys.directoryExists,
    getDirectories: ts.sys.getDirectories,
    readDirectory: ts.sys.readDirectory,
    realpath: ts.sys.realpath,
    useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    getCurrentDirectory: () => course,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    resolveModuleNameLiterals: (literals, from, _reference, _options, file) =>
      literals.map((name) =>
        resolve(name.text, from, ts.getModeForUsageLocation(file, name, options)),
      ),
  };
  return ts.createLanguageService(host);
}
