// Runs the files under tests/ with Node's test runner.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, posix } from "node:path";
import { root, withoutEnvFile } from "../../lib/kit/system/settings.ts";
import { withWorkspace } from "../lessons/session.ts";

export interface TestReport {
  passed: number;
  failed: number;
  /** How long each file took, by its path. */
  seconds: Record<string, number>;
}

const REPORTER = new URL("reporter.mjs", import.meta.url);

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

export function runUnitTests(files: string[]): Promise<TestReport> {
  return withWorkspace(async (workspace) => {
    const report = join(workspace, "report.json");
    const args = [
      ...["--import", "tsx", "--test"],
      `--test-concurrency=${Math.min(availableParallelism(), MAX_AT_ONCE)}`,
      ...["--test-reporter=spec", "--test-reporter-destination=stdout"],
      ...[`--test-reporter=${REPORTER}`, `--test-reporter-destination=${report}`],
    ];
    const env = { ...process.env, ...withoutEnvFile(), WORKSPACE_DIR: workspace };
    const child = spawn(process.execPath, [...args, ...files], {
      cwd: root,
      env,
      stdio: "inherit",
    });
    const [code] = await once(child, "exit");
    const written = existsSync(report) && readFileSync(report, "utf8");
    const found: TestReport = written ? JSON.parse(written) : { passed: 0, failed: 0, seconds: {} };
    // A runner that crashed has counted nothing, and that is a failure too.
    return { ...found, failed: Math.max(found.failed, code === 0 ? 0 : 1) };
  });
}
