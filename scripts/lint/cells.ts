// Format, lint and types for the code in lessons. Each function gives its problems, a line each.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFile } from "atomically";
import { format } from "prettier";
import ts from "typescript";
import { messageOf } from "../../lib/kit/system/errors.ts";
import { formatNotebook, splitText, type Lesson } from "../../lib/kit/lesson/notebook.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { exercisesDir } from "../../lib/kit/lesson/solutions.ts";
import { moduleText, toModule, type Line } from "./module.ts";
import { snippetsOf } from "./snippets.ts";

/** Narrower than source files, so that a cell fits a notebook, a page and a slide. */
const CELL_WIDTH = 88;

export async function formatCells(lesson: Lesson, fix: boolean): Promise<string[]> {
  const problems: string[] = [];
  for (const { place, code, cell } of snippetsOf(lesson)) {
    try {
      const tidy = (await format(code, { parser: "typescript", printWidth: CELL_WIDTH })).trimEnd();
      if (tidy === code) continue;
      if (!fix) problems.push(`${place}: not formatted. Add --fix to format it.`);
      else if (cell == null) await replaceAnswer(lesson.number, code, tidy);
      else {
        lesson.notebook.cells[cell].source = splitText(tidy);
        await writeFile(lesson.path, formatNotebook(lesson.notebook));
      }
    } catch (error) {
      problems.push(`${place}: ${messageOf(error).split("\n")[0]}`);
    }
  }
  return problems;
}

async function replaceAnswer(number: string, code: string, tidy: string): Promise<void> {
  const path = join(exercisesDir, `${number}.solutions.md`);
  const markdown = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
  await writeFile(path, markdown.split(`\n${code}\n\`\`\``).join(`\n${tidy}\n\`\`\``));
}

/** A name beside the notebook, so that relative imports resolve. No such file is written. */
const modulePath = (lesson: Lesson): string => `${lesson.path.replaceAll("\\", "/")}.mts`;

const at = ({ snippet, number }: Line): string => `${snippet.place}, line ${number}`;

export async function lintCells(lessons: Lesson[]): Promise<string[]> {
  const { ESLint } = await import("eslint");
  // A cell ends on an expression, to show its value.
  const rules = { "@typescript-eslint/no-unused-expressions": "off", "no-empty": "off" } as const;
  const eslint = new ESLint({ cwd: root, overrideConfig: { rules } });
  const problems: string[] = [];
  for (const lesson of lessons) {
    const lines = toModule(snippetsOf(lesson));
    const filePath = join(root, "notebooks", `${lesson.slug}.mts`);
    const [{ messages }] = await eslint.lintText(moduleText(lines), { filePath });
    for (const { line: number, ruleId, message } of messages) {
      const line = lines[number - 1] ?? lines.at(-1);
      if (!isExcused(line, ruleId ?? "")) problems.push(`${at(line)}: ${message} (${ruleId})`);
    }
  }
  return problems;
}

/** A declaration may be there to be read, and a starter's parts are for the learner to use. */
function isExcused({ isImport, text, snippet }: Line, rule: string): boolean {
  if (snippet.isExercise && /unused-vars|unreachable|prefer-const/.test(rule)) return true;
  if (!/unused-vars|useless-assignment/.test(rule)) return false;
  return !isImport || /\{ (hint|solution) \}/.test(text);
}

export function typeCheckCells(lessons: Lesson[]): string[] {
  const modules = new Map(lessons.map((it) => [modulePath(it), toModule(snippetsOf(it))]));
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const project = ts.convertCompilerOptionsFromJson(config.compilerOptions, root).options;
  const options = { ...project, incremental: false, tsBuildInfoFile: undefined };
  const host = ts.createCompilerHost(options);
  host.getCurrentDirectory = () => root;
  host.readFile = (path) =>
    modules.has(path) ? moduleText(modules.get(path)!) : ts.sys.readFile(path);
  const program = ts.createProgram([...modules.keys()], options, host);
  return [...modules].flatMap(([path, lines]) => {
    const file = program.getSourceFile(path)!;
    return program.getSemanticDiagnostics(file).flatMap(({ start = 0, messageText }) => {
      const line = lines[file.getLineAndCharacterOfPosition(start).line];
      const message = ts.flattenDiagnosticMessageText(messageText, "\n");
      return line.snippet.mayThrow ? [] : [`${at(line)}: ${message}`];
    });
  });
}
