// The files around a script that make it a project: package.json, a README, and the zip of it all.
import { constants, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { DEFAULT_MODEL } from "../../lib/kit/services/ollama/models.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { modeFor } from "../generate/course-files.ts";
import { readText } from "../generate/site.ts";
import type { Files, Packages } from "./follow.ts";

interface Manifest {
  engines?: Record<string, string>;
  overrides?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
}

export interface Project {
  /** The folder in the zip. */
  name: string;
  files: Files;
  /** What to type after unzipping. */
  commands: string[];
}

export const PULL = `ollama pull ${DEFAULT_MODEL}`;

function manifestIn(folder: string): Manifest {
  const file = join(root, folder, "package.json");
  return existsSync(file) ? JSON.parse(readText(file)) : {};
}

/** npm would add the newest of each peer by itself. Naming them keeps to the course's versions. */
function peersOf(name: string): string[] {
  const { peerDependencies = {}, peerDependenciesMeta } = manifestIn(`node_modules/${name}`);
  return Object.keys(peerDependencies).filter((peer) => !peerDependenciesMeta?.[peer]?.optional);
}

export function packageFor(name: string, entry: string, { run, types }: Packages) {
  const course = manifestIn(".");
  const ranges = { ...course.dependencies, ...course.devDependencies };
  const versions = (names: string[]) =>
    Object.fromEntries([...new Set(names)].sort().map((one) => [one, ranges[one] ?? "*"]));
  const peers = [...run].flatMap(peersOf).filter((peer) => peer in ranges);
  const dependencies = versions([...run, ...peers, "tsx"]);
  const forTypes = [...types, ...[...run, "node"].map((one) => `@types/${one}`)];
  return {
    name,
    private: true,
    type: "module",
    engines: course.engines,
    scripts: { start: `tsx ${entry}` },
    dependencies,
    devDependencies: versions(forTypes.filter((one) => one in ranges && !(one in dependencies))),
    // Transformers.js asks for an old sharp, whose install downloads a binary or compiles one.
    overrides: [...run, ...types].includes("@xenova/transformers") ? course.overrides : undefined,
  };
}

/** For the editor alone: tsx runs the code without checking its types. */
const TSCONFIG = {
  compilerOptions: {
    target: "ES2023",
    module: "Preserve",
    types: ["node"],
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
  },
};

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

export const projectFiles = (manifest: object, readme: string): Files =>
  new Map<string, string | Uint8Array>([
    ["package.json", json(manifest)],
    ["README.md", readme],
    ["tsconfig.json", json(TSCONFIG)],
    [".gitignore", "node_modules/\nworkspace/\n.cache/\nmodels/\n.env\n"],
    ["LICENSE", readFileSync(join(root, "LICENSE"))],
  ]);

export const fenced = (commands: string[]): string => `\`\`\`sh\n${commands.join("\n")}\n\`\`\``;

/** A zip file keeps permissions only if it says that it was made on Unix. */
const UNIX = 3;

export function zipOf({ name, files }: Pick<Project, "name" | "files">): Uint8Array {
  const entries = [...files].map(([path, body]) => {
    const bytes = Buffer.from(body);
    const level = /\.(jpe?g|png|webp)$/i.test(path) ? 0 : 6;
    const attrs = (constants.S_IFREG | modeFor(bytes)) << 16;
    return [`${name}/${path}`, [bytes, { level, os: UNIX, attrs }]];
  });
  // A fixed date, so that the same course gives the same bytes.
  return zipSync(Object.fromEntries(entries), { mtime: new Date(2000, 0, 1) });
}
