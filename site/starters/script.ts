// A lesson's code as one script, which prints what the notebook shows.
import { format } from "prettier";
import ts from "typescript";
import { joinText, type Cell, type Lesson } from "../../lib/kit/lesson/notebook.ts";
import { hoistImports } from "./imports.ts";
import { inOneScope } from "./redeclare.ts";
import { applyEdits, isText, nodesOf, parse, replacing } from "./syntax.ts";

export type Server = "ollama" | "chroma";

/** The lesson card, the quiz and the exercises' helpers mean nothing outside the course. */
const COURSE_ONLY = /^await (lesson|quiz|check|hint|solution|myProgress)\(/;
const PRINTS_ITSELF = /^(console\.\w+|process\.std(out|err)\.write|show)\(/;

/** Cells run in notebooks/, and the script runs one folder up. */
function fromTheTop(code: string): string {
  const paths = nodesOf(parse(code))
    .filter(isText)
    .filter(({ text }) => /^\.\.\/(lib|projects|data|images|site|workspace)(\/|$)/.test(text));
  const firstDot = (node: ts.Node) => node.getStart() + 1;
  return applyEdits(
    code,
    paths.map((node) => ({ start: firstDot(node), end: firstDot(node) + 1, text: "" })),
  );
}

function asStatements(cell: Cell, print: string): string {
  const code = fromTheTop(joinText(cell.source));
  const { statements } = parse(code);
  const edits = statements.filter(ts.isExpressionStatement).flatMap((node) => {
    if (COURSE_ONLY.test(node.getText())) return [replacing(node, "")];
    if (node !== statements.at(-1) || PRINTS_ITSELF.test(node.getText())) return [];
    const { expression } = node;
    const value = ts.isAwaitExpression(expression) ? expression.expression : expression;
    return [replacing(node, `await ${print}((${value.getText()}));`)];
  });
  const plain = applyEdits(code, edits);
  return cell.metadata.tags?.includes("raises-exception") ? caught(plain) : plain;
}

/** A cell that fails on purpose shows its error, and the script goes on. */
function caught(code: string): string {
  if (ts.transpileModule(code, { reportDiagnostics: true }).diagnostics?.length) return "";
  const imports = parse(code).statements.filter(ts.isImportDeclaration);
  const body = applyEdits(
    code,
    imports.map((node) => replacing(node, "")),
  );
  return `${imports.map((node) => node.getText()).join("\n")}
    try {\n${body}\n} catch (error) { console.log(String(error)); }`;
}

/** Each code cell that is no exercise, and the `##` heading that it stands under. */
function codeCells({ notebook }: Lesson): { cell: Cell; heading: string }[] {
  let heading = "";
  return notebook.cells.flatMap((cell) => {
    if (cell.cell_type === "markdown") {
      const prose = joinText(cell.source).replace(/^```[^]*?^```/gm, "");
      heading = [...prose.matchAll(/^## (.+)/gm)].at(-1)?.[1].trim() ?? heading;
    }
    const isKept = cell.cell_type === "code" && !cell.metadata.workbook?.exercise;
    return isKept ? [{ cell, heading }] : [];
  });
}

export function lessonScript(lesson: Lesson, servers: Server[]): string {
  const parts = codeCells(lesson);
  const nodes = parts.flatMap(({ cell }) => nodesOf(parse(joinText(cell.source))));
  const taken = new Set(nodes.filter(ts.isIdentifier).map(({ text }) => text));
  const helpers = ["checkServers", "print", "section"];
  const locals = helpers.map((name) => (taken.has(name) ? `script_${name}` : name));
  const [checkServers, print, section] = locals;
  const opening = `
    import { ${helpers.map((name, i) => `${name} as ${locals[i]}`)} } from "./lib/kit/script.ts";
    await ${checkServers}(${servers.map((name) => `"${name}"`)});`;

  const sources = parts.map(({ cell }) => asStatements(cell, print));
  let announced = "";
  for (const [i, { heading }] of parts.entries()) {
    const isEmpty = parse(sources[i]).statements.every(ts.isImportDeclaration);
    if (isEmpty || heading === announced) continue;
    sources[i] = `${section}(${JSON.stringify((announced = heading))});\n\n${sources[i]}`;
  }
  const { imports, cells } = hoistImports([opening, ...sources]);
  const title = `// Lesson ${lesson.number}: ${lesson.title}\n// Run it with: npm start\n`;
  // A cell that starts with a bracket must not be read as the rest of the one before it.
  const apart = inOneScope(cells).map((code) => code.replace(/^(?=[[(`+/-])(?!\/[/*])/, ";"));
  return title + [imports, ...apart].join("\n\n");
}

/** A cell that is being written may not parse yet, and must not stop the site's build. */
export const formatted = (script: string): Promise<string> =>
  format(script, { parser: "typescript", printWidth: 88 }).catch(() => script);
