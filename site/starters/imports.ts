// Cells import as they go, some names twice. A script imports each name once, at its top.
import ts from "typescript";
import { declaredIn } from "./redeclare.ts";
import { applyEdits, isReference, nodesOf, parse, replacing } from "./syntax.ts";

interface Imported {
  /** The module as it was written: in quotes, with any attributes. */
  from: string;
  /** The exported name, "default" or "*". Empty for `import "x"`. */
  name: string;
  local: string;
  isType: boolean;
}

function importedBy(node: ts.ImportDeclaration): Imported[] {
  const { importClause: clause, moduleSpecifier, attributes } = node;
  const from = `"${(moduleSpecifier as ts.StringLiteral).text}" ${attributes?.getText() ?? ""}`;
  const allTypes = clause?.phaseModifier === ts.SyntaxKind.TypeKeyword;
  const one = (name: string, local: string, isType = false): Imported => {
    return { from, name, local, isType: isType || allTypes };
  };
  if (!clause) return [one("", "")];
  const found = clause.name ? [one("default", clause.name.text)] : [];
  const named = clause.namedBindings;
  if (named && ts.isNamespaceImport(named)) return [...found, one("*", named.name.text)];
  for (const { name, propertyName = name, isTypeOnly } of named?.elements ?? []) {
    found.push(one(propertyName.text, name.text, isTypeOnly));
  }
  return found;
}

function statementsFor(from: string, names: Imported[]): string[] {
  const isWhole = ({ name }: Imported) => ["", "*", "default"].includes(name);
  const whole = names.filter(isWhole).map(({ name, local, isType }) => {
    const clause = `${isType ? "type " : ""}${name === "*" ? "* as " : ""}${local} from `;
    return `import ${name && clause}${from};`;
  });
  const parts = names
    .filter((one) => !isWhole(one))
    .sort((a, b) => a.name.localeCompare(b.name, "en"));
  const allTypes = parts.every(({ isType }) => isType);
  const list = parts.map(({ name, local, isType }) => {
    return `${isType && !allTypes ? "type " : ""}${name === local ? name : `${name} as ${local}`}`;
  });
  const named = `import ${allTypes ? "type " : ""}{ ${list.join(", ")} } from ${from};`;
  return parts.length > 0 ? [...whole, named] : whole;
}

/** Packages first, then the course's own files. */
function render(imports: Imported[]): string {
  const modules = [...new Set(imports.map(({ from }) => from))].sort();
  const order = (from: string) => (from.startsWith('"node:') ? 0 : from.startsWith('".') ? 2 : 1);
  return modules
    .sort((a, b) => order(a) - order(b))
    .flatMap((from) =>
      statementsFor(
        from,
        imports.filter((one) => one.from === from),
      ),
    )
    .join("\n");
}

const keyOf = ({ from, name, local }: Imported): string => `${from} ${name} ${local}`;

/** Takes the imports out of the cells, and merges those that are still used. */
export function hoistImports(sources: string[]): { imports: string; cells: string[] } {
  const statements = sources.map((code) => parse(code).statements.filter(ts.isImportDeclaration));
  const byCell = statements.map((nodes) => nodes.flatMap(importedBy));
  const bodies = sources.map((code, i) =>
    applyEdits(
      code,
      statements[i].map((node) => replacing(node, "")),
    ),
  );
  const declared = new Set(bodies.flatMap(declaredIn));
  const references = bodies.flatMap((code) => nodesOf(parse(code)).filter(isReference));
  const used = new Set(["", ...references.map(({ text }) => text)]);
  const values = byCell.flat().filter(({ isType, local }) => !isType && local);
  const isShared = (one: Imported) =>
    declared.has(one.local) ||
    values.some((other) => other.local === one.local && keyOf(other) !== keyOf(one));

  const kept = new Map<string, Imported>();
  const cells = bodies.map((body, i) => {
    let opening = "";
    for (const one of byCell[i].filter(({ local }) => used.has(local))) {
      const before = kept.get(keyOf(one));
      if (one.isType && (before || declared.has(one.local))) continue;
      // An import cannot be assigned to, so a name that changes its meaning becomes a variable.
      const alias = before?.local ?? `${one.local}_${kept.size + 1}`;
      const needsAlias = !one.isType && isShared(one);
      kept.set(keyOf(one), needsAlias ? { ...one, local: alias } : one);
      if (needsAlias) opening += `const ${one.local} = ${alias};\n`;
    }
    return opening + body.trim();
  });
  return { imports: render([...kept.values()]), cells };
}
