// JupyterHub goes into the private Python environment, and its proxy into the cache.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { privatePython, pythonDir } from "../../../lib/kit/services/programs.ts";
import { lockedExtra } from "../../../lib/kit/services/extras/packages.ts";
import { pythonPartIsCurrent } from "../../setup/python.ts";
import { outputOf, runProgram } from "../../../lib/kit/system/run-program.ts";
import { pythonSteps, searchModelSteps } from "../../setup/steps.ts";

const proxy = () =>
  lockedExtra("proxy", readFileSync(join(import.meta.dirname, "proxy-lock.json"), "utf8"), {
    name: "JupyterHub's proxy",
    bytes: 3e6,
  });

export const proxyCommand = (): string[] => [
  process.execPath,
  join(proxy().folder, "node_modules", ".bin", "configurable-http-proxy"),
];

export const hubIsInstalled = (): boolean => pythonPartIsCurrent("hub") && proxy().isReady();

export async function installHub(): Promise<void> {
  for (const step of [...pythonSteps(["chroma", "jupyter"]), ...searchModelSteps()]) {
    console.error(`Installing: ${step.name}`);
    await step.run();
  }
  if (/^Python 3\.9\./.test(outputOf(privatePython(), ["-V"]) ?? "")) {
    throw new WorkbookError(
      "JupyterHub needs Python 3.10 or newer, and the course was set up with 3.9.",
      "Set WORKBOOK_PYTHON to a newer one, delete the cache's python folder, and run this again.",
    );
  }
  for (const step of pythonSteps(["hub"])) {
    console.error(`Installing: ${step.name}`);
    await step.run();
  }
  await proxy().install();
}

/** Python does this as it goes, but learners may not write there, so each would do it at every start. */
export const compilePython = (): Promise<unknown> =>
  // A package may hold a sample that is not valid Python, which does no harm.
  runProgram([privatePython(), "-I", "-m", "compileall", "-qq", join(pythonDir(), "lib")]).catch(
    () => {},
  );
