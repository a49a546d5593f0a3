// The private Python environment. No lesson uses it: it only runs servers.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { download } from "../../lib/kit/system/download.ts";
import { messageOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import { shortHash } from "../../lib/kit/system/hash.ts";
import { installOnce } from "../../lib/kit/system/install-once.ts";
import {
  findOnPath,
  hasPythonPart,
  privatePython,
  pythonDir,
  pythonStamp,
  type PythonPart,
} from "../../lib/kit/services/programs.ts";
import { settings } from "../../lib/kit/system/settings.ts";
import { findPython } from "./find-python.ts";
import { platform, type Pack } from "./pack.ts";
import { outputOf, runProgram } from "../../lib/kit/system/run-program.ts";

const PIP_ZIPAPP = "https://bootstrap.pypa.io/pip/pip.pyz";

export const requirementsFile = (part: PythonPart): string =>
  join(import.meta.dirname, "requirements", `${part}.txt`);

const pins = (part: PythonPart): string => shortHash(readFileSync(requirementsFile(part), "utf8"));

export const pythonPartIsCurrent = (part: PythonPart): boolean =>
  hasPythonPart(part) && readFileSync(pythonStamp(part), "utf8") === pins(part);

export function installPythonParts(parts: PythonPart[], pack?: Pack): Promise<void> {
  const unfinished = `${pythonDir()}.unfinished`;
  const install = async () => {
    // pip takes a half-written package for a whole one, so after Ctrl-C it starts from its cache.
    const rebuild = existsSync(unfinished) || !outputOf(privatePython(), ["-V"]);
    writeFileSync(unfinished, "");
    try {
      if (rebuild) await createEnvironment(pack);
      const missing = parts.filter((part) => !pythonPartIsCurrent(part));
      await installPinned(missing, pack);
      for (const part of missing) writeFileSync(pythonStamp(part), pins(part));
      rmSync(unfinished);
    } catch (cause) {
      // A part that works is not given up because another could not be downloaded.
      if (hasPythonPart("chroma")) rmSync(unfinished);
      if (cause instanceof WorkbookError) throw cause;
      const fix = pack
        ? "Ask for a pack made from this version of the course, for your system and Python."
        : "Check the connection and run `npm run setup` again.";
      throw new WorkbookError(
        `The Python packages could not be installed (${messageOf(cause)}).`,
        fix,
        { cause },
      );
    }
  };
  return installOnce(pythonDir(), () => parts.every(pythonPartIsCurrent), install);
}

async function createEnvironment(pack?: Pack): Promise<void> {
  const uv = findOnPath("uv");
  let command: string[];
  try {
    // Without pip, because Debian and Ubuntu ship that part of venv in a package that needs root.
    command = [findPython(pack?.pythonVersions()).program, "-I", "-m", "venv", "--without-pip"];
  } catch (error) {
    if (!uv || pack || settings.python) throw error;
    command = [uv, "venv", "--no-project", "--python", "3.12"]; // uv fetches a Python itself.
  }
  rmSync(pythonDir(), { recursive: true, force: true });
  await runProgram([...command, pythonDir()]);
  // JupyterLab runs a script of its own with Node, which the course's "type": "module" would break.
  writeFileSync(join(pythonDir(), "package.json"), "{}\n");
}

async function installPinned(parts: PythonPart[], pack?: Pack): Promise<unknown> {
  const flags = [
    "--no-deps",
    "--only-binary",
    ":all:",
    ...parts.flatMap((part) => ["-r", requirementsFile(part)]),
  ];
  if (pack) {
    const wheels = await pack.verified(pack.filesIn("wheels").filter(isWheelFor(platform)));
    const pip = wheels.find((file) => /[\\/]pip-[^\\/]*\.whl$/.test(file));
    if (!pip) throw pack.lacks("pip");
    const offline = [
      "--isolated",
      "install",
      "--no-index",
      "--find-links",
      join(pack.folder, "wheels"),
    ];
    return runPip(
      [privatePython(), "-I", join(pip, "pip")],
      [...offline, "--no-compile", ...flags],
    );
  }
  const uv = findOnPath("uv");
  try {
    if (uv) return await runProgram([uv, "pip", "install", "--python", privatePython(), ...flags]);
  } catch (error) {
    // pip may know a mirror or a certificate that uv has not been told of.
    console.error(`  uv failed (${messageOf(error)}). Trying pip.`);
  }
  await runPip(await findPip(), ["install", "--no-compile", ...flags]);
}

const isWheelFor =
  (target: string) =>
  (file: string): boolean => {
    const tag = { linux: "linux", darwin: "macosx", win32: "-win" }[target.split("-")[0]];
    return file.endsWith("-any.whl") || file.includes(tag ?? "");
  };

/** The learner's own pip settings may name a mirror, but must not redirect the install. */
export const runPip = (pip: string[], args: string[]): Promise<unknown> =>
  runProgram([...pip, ...args, "--disable-pip-version-check", "--no-input"], {
    env: { PIP_USER: "0", PIP_TARGET: undefined, PIP_PREFIX: undefined },
  });

/** The command that runs pip in the private environment. */
export async function findPip(zipappUrl = PIP_ZIPAPP): Promise<string[]> {
  const python = privatePython();
  const hasPip = () => outputOf(python, ["-I", "-c", "import pip"]) !== undefined;
  if (!hasPip()) await runProgram([python, "-I", "-m", "ensurepip"]).catch(() => {});
  if (hasPip()) return [python, "-I", "-m", "pip"];
  const zipapp = join(settings.cacheDir, "downloads", "pip.pyz");
  await download(zipappUrl, zipapp, { label: "pip" });
  return [python, "-I", zipapp];
}
