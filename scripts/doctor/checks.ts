// Each check returns what it found, or throws a WorkbookError that holds the fix.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tryChroma } from "../../lib/kit/vectors/chroma-client.ts";
import { clipIsReady, clipName } from "../../lib/kit/vectors/picture-model.ts";
import { readCourses } from "../../lib/kit/tables/course-file.ts";
import { embedderIsReady, loadEmbedder } from "../../lib/kit/vectors/embedder.ts";
import { readEnvFile } from "../../lib/kit/system/env-file.ts";
import { listPictures } from "../../lib/kit/pictures/list.ts";
import { ensureChroma } from "../../lib/kit/services/index.ts";
import { isChroma } from "../../lib/kit/services/chroma.ts";
import { hasPythonPart, privatePython, pythonDir } from "../../lib/kit/services/programs.ts";
import { checkWorkspace } from "../../lib/kit/system/workspace-check.ts";
import { envFile, root, settings } from "../../lib/kit/system/settings.ts";
import { describePython, findPython } from "../setup/find-python.ts";
import { installedKernelspec, kernelspecFile } from "../setup/kernelspec.ts";
import { checkNativeParts } from "../setup/native-parts.ts";
import { stalePackages } from "../setup/packages.mjs";
import { outputOf } from "../../lib/kit/system/run-program.ts";
import { checkChatModel, checkOllama } from "./chat-checks.ts";
import { need } from "./need.ts";

export type Check = () => string | Promise<string>;

const CHROMA_SECONDS = 20;

export function checkSettings(file = envFile): string {
  for (const slip of [`${file}.txt`, `${file}.rtf`])
    need(
      existsSync(file) || !existsSync(slip),
      `${slip} is not read.`,
      "Save it as plain text, named .env.",
    );
  const { values, problems } = readEnvFile(file);
  need(problems.length === 0, problems.join(" "), `Correct ${file}.`);
  const example = readFileSync(join(root, ".env.example"), "utf8");
  const unknown = [...values.keys()].filter((name) => !example.includes(`# ${name}=`));
  need(
    unknown.length === 0,
    `.env sets ${unknown.join(", ")}, which the course does not read.`,
    "Compare the spelling with .env.example.",
  );
  return values.size ? `.env sets ${[...values.keys()].join(", ")}` : "no .env, or an empty one";
}

function checkPackages(): string {
  const [stale] = stalePackages();
  need(!stale, `${stale?.name} is missing or out of date.`, "Run `npm ci`.");
  return "as in package-lock.json";
}

function checkPython(): string {
  if (!existsSync(privatePython()))
    return `${findPython().version}, with no private environment yet`;
  const python = describePython(privatePython());
  need(
    python,
    "The private environment no longer runs.",
    `Delete ${pythonDir()} and run \`npm run setup\`.`,
  );
  return `${python.version}, in ${pythonDir()}`;
}

function checkJupyter(): string {
  need(hasPythonPart("jupyter"), "JupyterLab is not installed.");
  const version = outputOf(privatePython(), ["-I", "-m", "jupyterlab", "--version"]);
  need(version, "JupyterLab does not run.", `Delete ${pythonDir()} and run \`npm run setup\`.`);
  return version;
}

/** Starts it as an editor does: from the registered kernelspec, with nothing on PATH. */
async function checkKernel(): Promise<string> {
  const spec = installedKernelspec();
  need(spec, `No kernel is registered at ${kernelspecFile()}.`);
  const gone = spec.argv.slice(0, 2).find((file) => !existsSync(file));
  need(!gone, `The registered kernel needs ${gone}, which has moved or gone.`);
  const { startKernel } = await import("../kernel/client.ts");
  const kernel = await startKernel({ spec, cwd: join(root, "notebooks"), env: { PATH: "" } });
  try {
    const cell =
      'import { root } from "../lib/kit/settings.ts";\nconst answer: number = 6 * 7;\nroot && `got ${answer}`';
    const { ok, outputs } = await kernel.execute(cell, { timeoutMs: 120_000 });
    const printed = JSON.stringify(outputs);
    need(
      ok && printed.includes("got 42"),
      `A test cell failed: ${printed.slice(0, 300)}`,
      "Run `npm ci`, then `npm run setup`.",
    );
    return "ran a TypeScript cell";
  } finally {
    await kernel.shutdown();
  }
}

async function checkChroma(): Promise<string> {
  const url = await ensureChroma();
  need(
    await isChroma(url),
    `The server at ${url} does not answer as Chroma 1 does.`,
    settings.chromaUrl
      ? "Correct or remove CHROMA_URL."
      : "Run `npm run stop`, then `npm run setup`.",
  );
  await tryChroma(CHROMA_SECONDS);
  return `at ${url}, stored and found a record`;
}

async function checkEmbedder(): Promise<string> {
  need(embedderIsReady(), `${settings.embedModel} is not downloaded.`);
  const vector = await (await loadEmbedder())("a test", { pooling: "mean" });
  return `${settings.embedModel}, ${vector.data.length} numbers a text`;
}

function checkClip(): string {
  need(clipIsReady(), `${clipName()} is not downloaded.`);
  return clipName();
}

function checkPictures(): string {
  const { files: pictures } = listPictures(settings.imagesDir);
  need(
    pictures.length,
    `${settings.imagesDir} holds no pictures.`,
    "Put .jpg, .png or .webp files there, or change IMAGES_DIR.",
  );
  return `${pictures.length} in ${settings.imagesDir}`;
}

export const CHECKS: Record<string, Check> = {
  Node: () => `${process.versions.node} on ${process.platform}-${process.arch}`,
  "npm packages": checkPackages,
  "Native parts": () => checkNativeParts(),
  Settings: () => checkSettings(),
  Workspace: checkWorkspace,
  Python: checkPython,
  JupyterLab: checkJupyter,
  Kernel: checkKernel,
  Chroma: checkChroma,
  Ollama: checkOllama,
  "Chat model": checkChatModel,
  "Embedding model": checkEmbedder,
  "Picture model": checkClip,
  Courses: () => `${readCourses().length} in ${settings.coursesFile}`,
  Pictures: checkPictures,
};
