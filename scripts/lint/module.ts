// A lesson's cells as one module that TypeScript and ESLint can read. Imports move to the top.
// Each cell opens a block inside the one before, so it sees earlier names and may redeclare them.
import ts from "typescript";
import type { Snippet } from "./snippets.ts";

export interface Line {
  text: string;
  snippet: Snippet;
  /** Within the snippet, from 1. */
  number: number;
  isImport?: boolean;
}

export const parse = (code: string): ts.SourceFile =>
  ts.createSourceFile("cell.ts", code, ts.ScriptTarget.Latest, true);

export function toModule(snippets: Snippet[]): Line[] {
  const imports = new Map<string, Line>();
  const body: Line[] = [];
  const closers: Line[] = [];
  for (const snippet of snippets) {
    const source = parse(snippet.code);
    let code = snippet.code;
    for (const statement of source.statements) {
      if (!ts.isImportDeclaration(statement)) continue;
      const number = source.getLineAndCharacterOfPosition(statement.getStart()).line + 1;
      for (const [name, text] of importedNames(statement)) {
        const known = imports.get(name);
        const adds = !known || (isTypeImport(known.text) && !isTypeImport(text));
        if (adds) imports.set(name, { text, snippet, number, isImport: true });
      }
      code = blank(code, statement);
    }
    const lines = code.split("\n").map((text, i) => ({ text, snippet, number: i + 1 }));
    const closer = { ...lines.at(-1)!, text: "}" };
    body.push({ text: ";{", snippet, number: 1 }, ...lines);
    (snippet.isExercise || snippet.mayThrow ? body : closers).push(closer);
  }
  return [...imports.values(), ...body, ...closers];
}

export const moduleText = (lines: Line[]): string =>
  `${lines.map(({ text }) => text).join("\n")}\nexport {};\n`;

const isTypeImport = (text: string): boolean => /^import (\{ )?type /.test(text);

const blank = (code: string, node: ts.Node): string =>
  code.slice(0, node.getStart()) + node.getText().replace(/./g, " ") + code.slice(node.end);

/** An import statement for each name, so that a name which two cells import is imported once. */
function importedNames(statement: ts.ImportDeclaration): [name: string, text: string][] {
  const { importClause: clause, moduleSpecifier, attributes } = statement;
  const from = [moduleSpecifier, attributes].map((node) => node?.getText() ?? "").join(" ");
  if (!clause) return [[from, `import ${from};`]];
  const keyword = clause.phaseModifier === ts.SyntaxKind.TypeKeyword ? "import type" : "import";
  const { name, namedBindings: named } = clause;
  const parts: [string, string][] = name ? [[name.text, name.text]] : [];
  if (named && ts.isNamespaceImport(named)) parts.push([named.name.text, named.getText()]);
  else for (const it of named?.elements ?? []) parts.push([it.name.text, `{ ${it.getText()} }`]);
  return parts.map(([local, part]) => [local, `${keyword} ${part} from ${from};`]);
}
