import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, WorkbookError } from "../../../lib/kit/system/errors.ts";
import { privatePython } from "../../../lib/kit/services/programs.ts";
import { findPip, requirementsFile, runPip } from "../../setup/python.ts";
import { outputOf } from "../../../lib/kit/system/run-program.ts";

/** The last release that runs on every Python that the course supports. */
const PIP = "pip==25.2";

const manylinux = (processor: string): string[] =>
  ["_2_28", "_2_27", "_2_26", "_2_24", "_2_17", "2014"].map(
    (age) => `manylinux${age}_${processor}`,
  );

/** Wheel tags by platform. Chroma has no wheel for Windows on Arm, which runs the x64 Python. */
export const WHEEL_TAGS: Record<string, string[]> = {
  "linux-x64": manylinux("x86_64"),
  "linux-arm64": manylinux("aarch64"),
  "darwin-x64": ["macosx_14_0_x86_64"],
  "darwin-arm64": ["macosx_14_0_arm64"],
  "win32-x64": ["win_amd64"],
  "win32-arm64": ["win_amd64"],
};

// pip judges a requirement's conditions by the machine it runs on, whatever --platform says.
const SELECT = `
import json, sys
from packaging.requirements import Requirement
lines, target = json.loads(sys.argv[1]), json.loads(sys.argv[2])
needed = [r for r in map(Requirement, lines) if not r.marker or r.marker.evaluate(target)]
print(json.dumps([f"{r.name}{r.specifier}" for r in needed]))`;

function pinsFor(platform: string, fullVersion: string): string[] {
  const text = (["chroma", "jupyter"] as const)
    .map((part) => readFileSync(requirementsFile(part), "utf8"))
    .join("\n");
  const lines = text.split("\n").filter((line) => /^\w/.test(line));
  const [system] = platform.split("-");
  const target = {
    sys_platform: system,
    os_name: system === "win32" ? "nt" : "posix",
    platform_system: { win32: "Windows", darwin: "Darwin" }[system] ?? "Linux",
    python_full_version: fullVersion,
    python_version: fullVersion.replace(/\.\d+$/, ""),
  };
  const answer = outputOf(privatePython(), [
    "-I",
    "-c",
    SELECT,
    JSON.stringify(lines),
    JSON.stringify(target),
  ]);
  if (!answer) throw new WorkbookError("The private Python does not run.", "Run `npm run doctor`.");
  return [PIP, ...(JSON.parse(answer) as string[])];
}

/** Downloads wheels for each version of Python, and returns the versions that got all of theirs. */
export async function gatherWheels(
  pack: string,
  platform: string,
  versions: string[],
): Promise<string[]> {
  const folder = join(pack, "wheels");
  mkdirSync(folder, { recursive: true });
  const pip = await findPip();
  const servesAll = (pin: string) => {
    const start = `${pin.replaceAll("-", "_").replace("==", "-")}-`;
    return readdirSync(folder).some(
      (file) => file.toLowerCase().startsWith(start) && file.endsWith("py3-none-any.whl"),
    );
  };

  const complete: string[] = [];
  for (const version of versions) {
    const fetched = new Set<string>();
    try {
      // A few pins differ between the first and the last release of one Python.
      for (const full of [`${version}.99`, `${version}.0`]) {
        const pins = pinsFor(platform, full).filter((pin) => !fetched.has(pin) && !servesAll(pin));
        const target = [
          ...WHEEL_TAGS[platform].flatMap((tag) => ["--platform", tag]),
          "--python-version",
          version,
        ];
        const flags = [
          "--no-deps",
          "--only-binary",
          ":all:",
          "--ignore-requires-python",
          "--dest",
          folder,
        ];
        if (pins.length) await runPip(pip, ["download", ...pins, ...target, ...flags]);
        for (const pin of pins) fetched.add(pin);
      }
      complete.push(version);
    } catch (error) {
      console.error(
        `  Python ${version} on ${platform} is left out (${messageOf(error).slice(-160)}).`,
      );
    }
  }
  return complete;
}
