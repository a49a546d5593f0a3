// A cell may declare a name again, and functions from earlier cells then see the new value.
// In a script that is one variable, which is assigned to.
import ts from "typescript";
import { applyEdits, parse, replacing, type Edit } from "./syntax.ts";

function boundNames(name: ts.BindingName): string[] {
  if (ts.isIdentifier(name)) return [name.text];
  return name.elements.flatMap((part) => (ts.isBindingElement(part) ? boundNames(part.name) : []));
}

function declaredBy(node: ts.Statement): string[] {
  if (ts.isVariableStatement(node)) {
    return node.declarationList.declarations.flatMap(({ name }) => boundNames(name));
  }
  const isValue = (ts.isFunctionDeclaration(node) && node.body) || ts.isClassDeclaration(node);
  return isValue && node.name ? [node.name.text] : [];
}

/** The variables, functions and classes at a cell's top level. */
export const declaredIn = (code: string): string[] => parse(code).statements.flatMap(declaredBy);

function asAssignments(node: ts.VariableStatement, known: Set<string>): string {
  const lines = node.declarationList.declarations.map(({ name, initializer }) => {
    const fresh = boundNames(name).filter((one) => !known.has(one));
    const assignment = `${name.getText()} = ${initializer?.getText() ?? "undefined"}`;
    if (fresh.length === boundNames(name).length) return `let ${assignment};`;
    const declaration = fresh.length > 0 ? `let ${fresh.join(", ")};\n` : "";
    return declaration + (ts.isObjectBindingPattern(name) ? `(${assignment});` : `${assignment};`);
  });
  return lines.join("\n");
}

function rewrite(node: ts.Statement, known: Set<string>, repeated: Set<string>): Edit[] {
  const names = declaredBy(node);
  if (!names.some((name) => repeated.has(name))) return [];
  const isAgain = names.some((name) => known.has(name));
  const text = node.getText().replace(/^export /, "");
  if (ts.isVariableStatement(node)) {
    return [replacing(node, isAgain ? asAssignments(node, known) : text.replace(/^const/, "let"))];
  }
  if (!isAgain && ts.isFunctionDeclaration(node)) return [];
  const assignment = `${isAgain ? "" : "let "}${names[0]} = ${text};`;
  if (ts.isClassDeclaration(node)) return [replacing(node, assignment)];
  // A function may be called above its declaration, so its assignment goes first in the cell.
  return [replacing(node, ""), { start: 0, end: 0, text: `${assignment}\n` }];
}

/** The cells, changed so that they can share one scope. */
export function inOneScope(cells: string[]): string[] {
  const all = cells.flatMap((code) => [...new Set(declaredIn(code))]);
  const repeated = new Set(all.filter((name, i) => all.indexOf(name) !== i));
  const known = new Set<string>();
  return cells.map((code) => {
    const edits = parse(code).statements.flatMap((node) => rewrite(node, known, repeated));
    for (const name of declaredIn(code)) known.add(name);
    return applyEdits(code, edits);
  });
}
