import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { settings, userPath } from "../../lib/kit/system/settings.ts";
import { outputOf } from "../../lib/kit/system/run-program.ts";

export interface Python {
  program: string;
  /** Such as "3.12". */
  version: string;
}

/** Newest first. Later ones are tried too, but a class pack holds packages for these only. */
export const PYTHON_VERSIONS = ["3.15", "3.14", "3.13", "3.12", "3.11", "3.10", "3.9"];

const DESCRIBE =
  "import json, sys, venv; print(json.dumps([sys.executable, *sys.version_info[:2], sys.maxsize > 2**32]))";

/** Asks the program itself, as Windows has a `python` that only opens its shop. */
export function describePython(command: string): (Python & { usable: boolean }) | undefined {
  const answer = outputOf(command, ["-I", "-c", DESCRIBE])?.split("\n").at(-1);
  if (!answer?.startsWith("[")) return undefined;
  const [program, major, minor, is64Bit] = JSON.parse(answer) as [string, number, number, boolean];
  return { program, version: `${major}.${minor}`, usable: major === 3 && minor >= 9 && is64Bit };
}

/** The first usable Python. Given `versions`, only one of those will do. */
export function findPython(versions?: string[]): Python {
  const named =
    settings.python &&
    (/[\\/]/.test(settings.python) ? userPath(settings.python) : settings.python);
  const usual = [
    "python3",
    "python",
    "py",
    ...PYTHON_VERSIONS.map((version) => `python${version}`),
  ];
  const seen = new Set<string>();
  for (const command of named ? [named] : usual) {
    const python = describePython(command);
    if (python?.usable && (!versions || versions.includes(python.version))) return python;
    if (python) seen.add(python.version);
  }
  const need = versions
    ? `a 64-bit Python ${versions.join(" or ")}`
    : "a 64-bit Python 3.9 or newer";
  const found = seen.size ? `only ${[...seen].join(" and ")} was found` : "none was found";
  throw new WorkbookError(
    `Set-up needs ${need}, and ${found}.`,
    named
      ? `Correct WORKBOOK_PYTHON, which is "${named}".`
      : "Install one from https://www.python.org/downloads, open a new terminal and run `npm run setup`.",
  );
}
