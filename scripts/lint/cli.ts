import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { command } from "../../lib/kit/system/command.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { findLesson, listLessons, type Lesson } from "../../lib/kit/lesson/notebook.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { printResult, printTotal } from "../lessons/report.ts";

const help = `
Check the format, lint and types of all code, the lessons' cells included.

  npm run lint -- [options] [NN]...

Each of these runs one part. With none, all run.

  --format    Prettier, on source, tests and documents
  --eslint    ESLint, on source and tests
  --types     TypeScript, on source
  --cells     all three on cells and solutions, and --twins
  --twins     cells marked "twin" equal their file in lib/

  NN          limits --cells and --twins to these lessons
  --fix       formats, and applies ESLint's fixes to files`;

/** Runs a package's program by its path: the `tsc` on the PATH is tslab's old fork. */
function tool(program: string, ...args: string[]): string[] {
  const path = join(root, "node_modules", program);
  if (!existsSync(path)) {
    throw new WorkbookError(`${program} is not installed.`, "Run `npm install --include=dev`.");
  }
  const run = spawnSync(process.execPath, [path, ...args], { cwd: root, encoding: "utf8" });
  return run.status === 0 ? [] : [`${run.stdout}${run.stderr}`.trim() || `${program} failed.`];
}

async function checkCells(lessons: Lesson[], fix: boolean): Promise<string[]> {
  const { formatCells, lintCells, typeCheckCells } = await import("./cells.ts");
  const problems: string[] = [];
  for (const lesson of lessons) problems.push(...(await formatCells(lesson, fix)));
  return [...problems, ...(await lintCells(lessons)), ...typeCheckCells(lessons)];
}

async function checkTwins(lessons: Lesson[]): Promise<string[]> {
  const { compareTwins } = await import("./twins.ts");
  return (await Promise.all(lessons.map(compareTwins))).flat();
}

const flag = { type: "boolean" } as const;
const options = { format: flag, eslint: flag, types: flag, cells: flag, twins: flag, fix: flag };

await command(help, options, async ({ values: { fix = false, ...flags }, positionals }) => {
  const lessons = positionals.length ? positionals.map((it) => findLesson(it)) : listLessons();
  const parts = {
    format: () => tool("prettier/bin/prettier.cjs", fix ? "--write" : "--check", "."),
    eslint: () => tool("eslint/bin/eslint.js", "--max-warnings=0", ...(fix ? ["--fix"] : []), "."),
    types: () => tool("typescript/bin/tsc"),
    cells: () => checkCells(lessons, fix),
    twins: () => checkTwins(lessons),
  };
  const named = Object.keys(flags);
  const chosen = named.length ? named : positionals.length ? ["cells"] : Object.keys(parts);
  if (chosen.includes("cells")) chosen.push("twins");

  const tally = { passed: 0, failed: 0 };
  for (const [name, check] of Object.entries(parts)) {
    if (!chosen.includes(name)) continue;
    const problems = await check();
    printResult({ name, ok: problems.length === 0, detail: problems.join("\n") });
    tally[problems.length === 0 ? "passed" : "failed"] += 1;
  }
  printTotal(tally.passed, tally.failed);
});
