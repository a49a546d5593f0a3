// lib/ holds what was taught: a cell marked `twin` declares the same things as that file.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "prettier";
import ts from "typescript";
import { joinText, type Lesson } from "../../lib/kit/lesson/notebook.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { parse } from "./module.ts";

export async function compareTwins({ slug, notebook }: Lesson): Promise<string[]> {
  const problems: string[] = [];
  for (const [index, { metadata, source }] of notebook.cells.entries()) {
    const { twin, names } = metadata.workbook ?? {};
    if (!twin) continue;
    const path = join(root, twin);
    const found = existsSync(path)
      ? await differences(joinText(source), readFileSync(path, "utf8"), names)
      : ["the file is missing."];
    problems.push(...found.map((problem) => `${slug} cell ${index + 1} and ${twin}: ${problem}`));
  }
  return problems;
}

export async function differences(cell: string, file: string, names?: string[]): Promise<string[]> {
  const taught = declarations(cell);
  const kept = declarations(file);
  const wanted = names ?? [...taught.keys()];
  if (wanted.length === 0) return ["the cell declares nothing."];
  const problems: string[] = [];
  for (const name of wanted) {
    if (!taught.has(name) || !kept.has(name)) {
      problems.push(`the ${taught.has(name) ? "file" : "cell"} does not declare ${name}.`);
      continue;
    }
    const a = await normalLines(taught.get(name)!);
    const b = await normalLines(kept.get(name)!);
    const line = a.findIndex((text, i) => text !== b[i]);
    if (line >= 0) problems.push(`${name} differs.\n  cell: ${a[line]}\n  file: ${b[line]}`);
  }
  return problems;
}

const printer = ts.createPrinter({ removeComments: true });

/** Top-level declarations by name, without comments or `export`. */
function declarations(code: string): Map<string, string> {
  const source = parse(code);
  const found = new Map<string, string>();
  for (const statement of source.statements) {
    const text = printer.printNode(ts.EmitHint.Unspecified, statement, source);
    for (const name of declaredNames(statement)) {
      // Overloads, or a value and a type, can share a name.
      found.set(name, `${found.get(name) ?? ""}${text.replace(/^export /, "")}\n`);
    }
  }
  return found;
}

function declaredNames(node: ts.Node): string[] {
  if (ts.isIdentifier(node)) return [node.text];
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(declaredNames);
  if (ts.isObjectBindingPattern(node)) return node.elements.flatMap(declaredNames);
  if (ts.isArrayBindingPattern(node)) return node.elements.flatMap(declaredNames);
  const { name } = node as ts.NamedDeclaration;
  return name ? declaredNames(name) : [];
}

async function normalLines(code: string): Promise<string[]> {
  return (await format(code, { parser: "typescript", objectWrap: "collapse" })).split("\n");
}
