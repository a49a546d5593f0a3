// The notes agent as a project of its own.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf, messageOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { LAYERS } from "../../projects/notes/layers.js";
import { lockfileFor } from "./lockfile.ts";

const SOURCE = join(root, "projects", "notes");

// What is copied is listed, so that no store, .env or key that lies about can come along.
const TOP = ["main.ts", "run.ts", "settings.ts", "layers.js", ".env.example"];
const DATA = ["memory/notes.schema.json", "tests/fixtures/store-v1.json"];
const FOLDERS = [...Object.keys(LAYERS), "skills", "tests"];
const IS_SOURCE = /^[^.].*\.(ts|md|html|css|svg)$/;

const TO_RUN = [
  ...["@fastify/swagger", "@langchain/core", "@langchain/langgraph", "@langchain/ollama"],
  ...["atomically", "esbuild", "fastify", "stemmer", "tsx", "zod"],
];
const TO_DEVELOP = ["@types/node", "eslint", "typescript", "typescript-eslint"];

const read = (...path: string[]): string => readFileSync(join(...path), "utf8");
const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** "Zoë's Recipes" gives "zoes-recipes". */
export function packageName(title: string): string {
  const plain = title
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, "");
  return plain.match(/[a-z0-9]+/g)?.join("-") ?? "my-agent";
}

function titleFor(folder: string): string {
  const words = basename(folder)
    .replace(/[-_\s]+/g, " ")
    .trim();
  return words.replace(/^./, (first) => first.toUpperCase());
}

function sourceFiles(): string[] {
  const inFolders = FOLDERS.flatMap((folder) =>
    readdirSync(join(SOURCE, folder), { withFileTypes: true })
      .filter((entry) => entry.isFile() && IS_SOURCE.test(entry.name))
      .map(({ name }) => `${folder}/${name}`),
  );
  return [...TOP, ...DATA, ...inFolders];
}

function projectFiles(title: string): Map<string, string | Buffer> {
  const course = JSON.parse(read(root, "package.json"));
  const ranges = { ...course.dependencies, ...course.devDependencies };
  const versions = (names: string[]) => Object.fromEntries(names.map((it) => [it, ranges[it]]));
  const paths = sourceFiles();
  const manifest = {
    name: packageName(title),
    version: "0.1.0",
    private: true,
    type: "module",
    engines: course.engines,
    scripts: {
      start: "node --import tsx main.ts",
      // Node 20 on Windows expands no * in a file name.
      test: `node --import tsx --test ${paths.filter((it) => it.endsWith(".test.ts")).join(" ")}`,
      lint: "eslint . && tsc",
      schema: "node --import tsx memory/publish-schema.ts",
    },
    dependencies: versions(TO_RUN),
    devDependencies: versions(TO_DEVELOP),
  };
  const { compilerOptions } = JSON.parse(read(root, "tsconfig.json"));
  const named = (text: string, name: string): string =>
    text
      .replace('name: "Notes"', () => `name: ${JSON.stringify(name)}`)
      .replace("npm run notes --", "npm start --");
  const template = (name: string): string => read(import.meta.dirname, "template", `${name}.txt`);
  return new Map<string, string | Buffer>([
    ...paths.map((path) => [path, readFileSync(join(SOURCE, path))] as const),
    ["core/app.ts", named(read(SOURCE, "core/app.ts"), title)],
    ["package.json", json(manifest)],
    [
      "package-lock.json",
      json(lockfileFor(manifest, JSON.parse(read(root, "package-lock.json")).packages)),
    ],
    [
      "tsconfig.json",
      json({
        compilerOptions: { ...compilerOptions, incremental: undefined, tsBuildInfoFile: undefined },
      }),
    ],
    ["README.md", template("README.md").replace("%NAME%", () => title)],
    ["eslint.config.js", template("eslint.config.js")],
    [".gitignore", "node_modules/\nworkspace/\n.env\n.env.local\n"],
    [".npmrc", "omit-lockfile-registry-resolved=true\n"],
    [".prettierrc.json", read(root, ".prettierrc.json")],
    ["LICENSE", read(root, "LICENSE")],
  ]);
}

export function createProject(folder: string, name: string = titleFor(folder)): string {
  const title = name.trim();
  if (!/^\P{Cc}{1,60}$/u.test(title)) {
    throw new WorkbookError("A name has 1 to 60 characters, on one line.", "Give one with --name.");
  }
  const files = projectFiles(title);
  let isOurs = false;
  try {
    mkdirSync(dirname(folder), { recursive: true });
    mkdirSync(folder); // Fails if anything is there, even something that appeared a moment ago.
    isOurs = true;
    for (const [path, content] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    return title;
  } catch (error) {
    if (isOurs) rmSync(folder, { recursive: true, force: true });
    throw codeOf(error) === "EEXIST" && (error as NodeJS.ErrnoException).path === folder
      ? new WorkbookError(`${folder} already exists, and was left alone.`, "Name a new folder.")
      : new WorkbookError(
          `${folder} could not be made (${messageOf(error)}).`,
          "Name another folder.",
        );
  }
}
