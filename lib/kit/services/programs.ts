// Where the programs are. An editor starts the kernel with a bare PATH, so nothing that set-up
// found may depend on PATH afterwards.
import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { settings } from "../system/settings.ts";

const windows = process.platform === "win32";
const executable = (name: string): string => (windows ? `${name}.exe` : name);

/** Has Linux's allocator give large blocks back once they are freed. Other systems ignore it. */
export const LEAN_MEMORY = { MALLOC_ARENA_MAX: "2", MALLOC_MMAP_THRESHOLD_: "131072" };

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).map((one) => one.replaceAll('"', ""));
  return folders
    .filter(isAbsolute)
    .map((folder) => join(folder, executable(name)))
    .find(isProgram);
}

/** conda's shell hook sets these variables, where PATH may hold only a script. */
export const findConda = (): string | undefined =>
  [
    process.env.MAMBA_EXE,
    findOnPath("micromamba"),
    findOnPath("mamba"),
    process.env.CONDA_EXE,
    findOnPath("conda"),
  ].find((file) => file && existsSync(file));

/** The command that makes `folder` an environment with one package of conda-forge's. */
export function condaCreate(conda: string, folder: string, wanted: string): string[] {
  const channel = ["--override-channels", "--channel", "conda-forge"];
  return [conda, "create", "--yes", "--prefix", folder, ...channel, wanted];
}

/** The private Python environment, which holds Chroma and JupyterLab. */
export const pythonDir = (): string => join(settings.cacheDir, "python");

export const privatePython = (folder = pythonDir()): string =>
  join(folder, windows ? "Scripts" : "bin", executable("python"));

export type PythonPart = "chroma" | "jupyter" | "hub";

/** Written last, so an interrupted install does not count. */
export const pythonStamp = (part: PythonPart): string => join(pythonDir(), `${part}.installed`);

export const hasPythonPart = (part: PythonPart): boolean =>
  existsSync(privatePython()) && existsSync(pythonStamp(part));

export const ollamaDir = (): string => join(settings.cacheDir, "ollama");
export const ollamaStamp = (): string => join(ollamaDir(), "installed");
export const ollamaModelsDir = (): string => join(settings.cacheDir, "ollama-models");

/** Holds the path at which set-up saw the learner's own Ollama. */
export const ollamaNote = (): string => join(settings.cacheDir, "ollama-path.txt");

/** The program in a conda environment or an unpacked release, whose layouts differ by system. */
export const ollamaIn = (folder: string): string | undefined =>
  ["bin", ".", "Library/bin"].map((bin) => join(folder, bin, executable("ollama"))).find(isProgram);

/** The learner's own Ollama, else the one in the cache. */
export function findOllama(): { program: string; ours: boolean } | undefined {
  const theirs = [
    findOnPath("ollama"),
    existsSync(ollamaNote()) && readFileSync(ollamaNote(), "utf8"),
    process.platform === "darwin" && "/Applications/Ollama.app/Contents/Resources/ollama",
    windows && join(homedir(), "AppData/Local/Programs/Ollama/ollama.exe"),
  ].find((file) => file && isProgram(file));
  const ours = existsSync(ollamaStamp()) ? ollamaIn(ollamaDir()) : undefined;
  if (theirs && theirs !== ours) return { program: theirs, ours: false };
  return ours ? { program: ours, ours: true } : undefined;
}
