// What a file of lib/ exports, read from its source with TypeScript's own parser.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type TS from "typescript";
import { readText } from "./site.ts";

// An import would make Node scan all 9 MB of it for named exports first.
const ts: typeof TS = createRequire(import.meta.url)("typescript");

export interface Export {
  name: string;
  /** The declaration, without a body that is long or that the comment describes. */
  signature: string;
  comment: string;
}

const LONGEST_VALUE = 600;

/** A function up to its body, a short value whole, and a long one up to its first line's end. */
function signatureOf(statement: TS.Statement, declaration: TS.Node): string {
  const text = statement.getText();
  const value = ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  const body =
    value && (ts.isFunctionDeclaration(value) || ts.isArrowFunction(value)) && value.body;
  if (body) return `${text.slice(0, body.getStart() - statement.getStart()).trimEnd()} …`;
  const isType = ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement);
  return isType || text.length <= LONGEST_VALUE ? text : `${text.split("\n")[0]} …`;
}

function declaredIn(statement: TS.Statement): Export[] {
  const modifiers = ts.canHaveModifiers(statement) ? ts.getModifiers(statement) : undefined;
  if (!modifiers?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword)) return [];
  const declarations = ts.isVariableStatement(statement)
    ? [...statement.declarationList.declarations]
    : [statement as TS.DeclarationStatement];
  return declarations.map((declaration) => {
    const doc = ts.getJSDocCommentsAndTags(declaration).find(ts.isJSDoc);
    // With no comment to explain it, a short declaration is its own best description.
    const isWhole = !doc && statement.getText().length <= LONGEST_VALUE;
    const code = isWhole ? statement.getText() : signatureOf(statement, declaration);
    return {
      name: declaration.name?.getText() ?? "default",
      signature: code.replace(/^export /, ""),
      comment: ts.getTextOfJSDocComment(doc?.comment) ?? "",
    };
  });
}

/** The import that brings a name which `export { name }` passes on. */
const importOf = (name: string, { statements }: TS.SourceFile): TS.ImportDeclaration | undefined =>
  statements.filter(ts.isImportDeclaration).find(({ importClause }) => {
    const named = importClause?.namedBindings;
    return named && ts.isNamedImports(named) && named.elements.some((it) => it.name.text === name);
  });

function passedOn(statement: TS.ExportDeclaration, path: string): Export[] {
  const exportsAt = (specifier?: TS.Expression): Export[] => {
    const from = (specifier as TS.StringLiteral | undefined)?.text;
    return from?.startsWith(".") ? exportsOf(join(dirname(path), from)) : [];
  };
  const { exportClause: clause, moduleSpecifier } = statement;
  if (!clause || !ts.isNamedExports(clause)) return exportsAt(moduleSpecifier);
  const file = statement.getSourceFile();
  return clause.elements.flatMap(({ name, propertyName = name }) =>
    exportsAt(moduleSpecifier ?? importOf(propertyName.text, file)?.moduleSpecifier)
      .filter((each) => each.name === propertyName.text)
      .map((each) => ({ ...each, name: name.text })),
  );
}

export function exportsOf(path: string): Export[] {
  const source = ts.createSourceFile(path, readText(path), ts.ScriptTarget.Latest, true);
  return source.statements.flatMap((statement) =>
    ts.isExportDeclaration(statement) ? passedOn(statement, path) : declaredIn(statement),
  );
}

/** The `//` comment that a file opens with. */
export const openingComment = (source: string): string =>
  (/^(\/\/.*\n)+/.exec(source)?.[0] ?? "").replace(/^\/\/ ?/gm, "").trim();
