// Runs the files under tests/ with Node's test runner.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, posix } from "node:path";
import { root, withoutEnvFile } from "../../lib/kit/system/settings.ts";
import { withWorkspace } from "../lessons/session.ts";

export interface Tally {
  passed: number;
  failed: number;
}

/** Some files start a kernel or a browser, and a laptop has room for only a few of those. */
const MAX_AT_ONCE = 3;

/** Paths from the course's folder, with forward slashes. */
export function testFiles(): string[] {
  return readdirSync(join(root, "tests"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".test.ts"))
    .map((path) => `tests/${path.replaceAll("\\", "/")}`)
    .sort();
}

/** What these test spends its time in other programs, or in installing them. */
const SLOW_FOLDERS = /^tests\/(projects\/generalist|scripts\/(class|setup))\//;
const STARTS_A_PROGRAM =
  /node:child_process|\b(ensureChroma|startKernel|runTarget|launchBrowser)\b/;

/** Whether a test file, with the helpers in tests/ that it imports, stays in one process. */
export function isQuick(testFile: string): boolean {
  const files = new Set([testFile]);
  for (const file of files) {
    const source = readFileSync(join(root, file), "utf8");
    if (STARTS_A_PROGRAM.test(source)) return false;
    for (const [, written] of source.matchAll(/^(?:import .*|\}) from "(\..+)";$/gm)) {
      const helper = posix.join(file, "..", written);
      if (helper.startsWith("tests/")) files.add(helper);
    }
  }
  return !SLOW_FOLDERS.test(testFile);
}

export function runUnitTests(files: string[]): Promise<Tally> {
  return withWorkspace(async (workspace) => {
    const report = join(workspace, "report.tap");
    const args = [
      ...["--import", "tsx", "--test"],
      `--test-concurrency=${Math.min(availableParallelism(), MAX_AT_ONCE)}`,
      ...["--test-reporter=spec", "--test-reporter-destination=stdout"],
      ...["--test-reporter=tap", `--test-reporter-destination=${report}`],
    ];
    const env = { ...process.env, ...withoutEnvFile(), WORKSPACE_DIR: workspace };
    const child = spawn(process.execPath, [...args, ...files], {
      cwd: root,
      env,
      stdio: "inherit",
    });
    const [code] = await once(child, "exit");
    const tap = existsSync(report) ? readFileSync(report, "utf8") : "";
    const count = (word: string) =>
      Number(new RegExp(`^# ${word} (\\d+)$`, "m").exec(tap)?.[1] ?? 0);
    // A runner that crashed has counted nothing, and that is a failure too.
    const failed = Math.max(count("fail") + count("cancelled"), code === 0 ? 0 : 1);
    return { passed: count("pass"), failed };
  });
}
