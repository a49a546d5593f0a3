// What a script needs from the course: the files, data and packages that its imports lead to.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import ts from "typescript";
import { root } from "../../lib/kit/system/settings.ts";
import { readText } from "../generate/site.ts";
import { isText, nodesOf, parse } from "./syntax.ts";

export type Files = Map<string, string | Uint8Array>;

export type Packages = Record<"run" | "types", Set<string>>;

export const SCRIPT = "main.ts";
const KIT = "lib/kit/index.ts";

/** "@langchain/core/tools" is in "@langchain/core". */
export const packageOf = (name: string): string =>
  name.split("/", name[0] === "@" ? 2 : 1).join("/");

/** The course starts servers and replays recordings. A starter has these in place of all that. */
export const STANDALONE = ["chat/connection.ts", "script.ts", "services/index.ts"];

/** Only these are ever copied, so that no workspace, cache or .env ends up on a public site. */
const PUBLIC = /^((data|images|site\/docs)(\/|$)|projects\/.|lib\/.+(\/|\.ts$))/;

const statOf = (path: string) =>
  PUBLIC.test(path) && !/(^|\/)(\.|(node_modules|workspace)(\/|$))|\0|\.\w+\/|.{250}/s.test(path)
    ? statSync(join(root, path), { throwIfNoEntry: false })
    : undefined;

/** A starter has one command, which fetches or names whatever is missing. */
const ADVICE: [RegExp, string][] = [
  [/npm run setup(?=` to start it)/g, "ollama serve"],
  [/Run \\`npm run setup\\` before lesson/g, "It is downloaded on first use, in lesson"],
  [/Try again, which restarts it\. If that fails too, run/g, "Start it again, then run"],
  [/npm run (setup|doctor)( --( --\w+)+)?/g, "npm start"],
];

function sourceOf(file: string): string {
  const name = STANDALONE.find((one) => file === `lib/kit/${one}`);
  const text = readText(name ? join(import.meta.dirname, "standalone", name) : join(root, file));
  const advised = ADVICE.reduce((all, [pattern, advice]) => all.replace(pattern, advice), text);
  if (!name) return advised;
  return advised.replace(/(\.\.\/)+lib\/kit\//g, name.includes("/") ? "../" : "./");
}

/** The settings whose default is a path, such as ["coursesFile", "data/courses.csv"]. */
function pathSettings(): [string, string][] {
  const getters = /get (\w+)\(\): string \{\s*return path\("\w+", "([^"]+)"\)/g;
  const source = readText(join(root, "lib/kit/system/settings.ts"));
  return [...source.matchAll(getters)].map(([, name, path]) => [name, path]);
}

/** The part of a path that is written out: all of "data/a.csv", and the folder of `data/${name}`. */
function writtenPath(parts: readonly ts.Node[]): string {
  const written: string[] = [];
  for (const part of parts) {
    const start = ts.isTemplateExpression(part) ? part.head : part;
    if (!isText(start)) break;
    written.push(ts.isTemplateHead(start) ? start.text.replace(/[^/]*$/, "") : start.text);
    if (ts.isTemplateHead(start)) break;
  }
  return written.join("/");
}

function pathIn(node: ts.Node, file: string): string | undefined {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const [first, ...rest] = node.arguments ?? [];
    const beside = (path: string) => path && posix.join(posix.dirname(file), path);
    if (first?.getText() === "root") return writtenPath(rest);
    if (first?.getText() === "import.meta.dirname") return beside(writtenPath(rest));
    if (rest[0]?.getText() === "import.meta.url") return beside(writtenPath([first]));
  }
  const isPath = file === SCRIPT && isText(node) && node.text.startsWith("./");
  return isPath ? writtenPath([node]) : undefined;
}

/** `createRequire` hides a package from the imports, so in its file any package's name counts. */
function requiredIn(nodes: ts.Node[]): string[] {
  const { dependencies, devDependencies } = JSON.parse(readText(join(root, "package.json")));
  const listed = Object.keys({ ...dependencies, ...devDependencies });
  return nodes
    .filter(isText)
    .filter(({ text, parent }) => ts.isCallExpression(parent) && listed.includes(packageOf(text)))
    .map(({ text }) => text);
}

interface Mentions {
  /** Modules from outside the course, and whether more than their types are used. */
  modules: { name: string; runs: boolean }[];
  paths: string[];
  /** The names imported from the kit's index. "*" is all of them. */
  kit: string[];
}

const remembered = new Map<string, Mentions>();

function mentionsIn(file: string, source: string): Mentions {
  const key = `${file}\n${source}`;
  if (remembered.has(key)) return remembered.get(key)!;
  const resolve = (name: string) => (name[0] === "." ? posix.join(file, "..", name) : name);
  const { importedFiles } = ts.preProcessFile(source, true, true);
  const nodes = nodesOf(parse(source));
  const names = new Set(nodes.filter(ts.isIdentifier).map(({ text }) => text));
  const settings = file === "lib/kit/system/settings.ts" ? [] : pathSettings();
  const kit = nodes.filter(isText).flatMap(({ text, parent }) => {
    if (resolve(text) !== KIT) return [];
    const named = ts.isImportDeclaration(parent) && parent.importClause?.namedBindings;
    if (!named || !ts.isNamedImports(named)) return ["*"];
    return named.elements.map(({ name, propertyName = name }) => propertyName.text);
  });
  const typeImports = nodes.filter(
    (node) =>
      ts.isImportTypeNode(node) ||
      (ts.isImportDeclaration(node) && /^import type /.test(node.getText())),
  );
  const required = names.has("createRequire") ? requiredIn(nodes) : [];
  const mentions = {
    modules: importedFiles
      .filter(({ fileName }) => fileName[0] !== "." && !isBuiltin(fileName))
      .map(({ fileName, pos }) => ({
        name: fileName,
        runs: !typeImports.some((node) => node.pos <= pos && pos < node.end),
      }))
      .concat(required.map((name) => ({ name, runs: true }))),
    paths: [
      ...importedFiles
        .filter(({ fileName }) => fileName[0] === ".")
        .map((f) => resolve(f.fileName)),
      ...nodes.flatMap((node) => pathIn(node, file) || []),
      ...settings.filter(([name]) => names.has(name)).map(([, path]) => path),
    ].map((path) => posix.normalize(path).replace(/\/$/, "")),
    kit,
  };
  if (file !== SCRIPT) remembered.set(key, mentions);
  return mentions;
}

/** The kit's index with only these names. Whole, it would bring the exercises and their packages. */
function kitIndex(names: Set<string>): string {
  const lines = parse(sourceOf(KIT))
    .statements.filter(ts.isExportDeclaration)
    .flatMap(({ exportClause, moduleSpecifier }) => {
      const wanted = (exportClause as ts.NamedExports).elements
        .filter(({ name }) => names.has("*") || names.has(name.text))
        .map((element) => element.getText());
      const line = `export { ${wanted.join(", ")} } from ${moduleSpecifier!.getText()};\n`;
      return wanted.length > 0 ? [line] : [];
    });
  return `// The part of the course's plumbing that this lesson uses.\n${lines.join("")}`;
}

export function followImports(script: string): { files: Files; packages: Packages } {
  const files: Files = new Map();
  const packages: Packages = { run: new Set(), types: new Set() };
  const kit = new Set<string>();

  function addSource(file: string, source: string): void {
    files.set(file, source);
    const mentions = mentionsIn(file, source);
    for (const name of mentions.kit) kit.add(name);
    for (const { name, runs } of mentions.modules) {
      packages[runs ? "run" : "types"].add(packageOf(name));
    }
    mentions.paths.forEach(add);
  }

  function add(path: string): void {
    if (files.has(path) || path === KIT) return;
    const stats = statOf(path);
    if (stats?.isDirectory()) {
      for (const name of readdirSync(join(root, path)).sort()) add(`${path}/${name}`);
    } else if (stats && !/\.m?[jt]s$/.test(path)) {
      files.set(path, readFileSync(join(root, path)));
      add(`${path.split("/")[0]}/README.md`); // Sources and licences travel with the samples.
    } else if (stats || STANDALONE.some((name) => path === `lib/kit/${name}`)) {
      addSource(path, sourceOf(path));
    }
  }

  addSource(SCRIPT, script);
  if (kit.size > 0) addSource(KIT, kitIndex(kit));
  return { files, packages };
}
