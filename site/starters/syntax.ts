// The little that the starters need to read from TypeScript source, and to change in it.
import ts from "typescript";

export const parse = (source: string): ts.SourceFile =>
  ts.createSourceFile("source.mts", source, ts.ScriptTarget.Latest, true);

/** A node and everything inside it, in the order of the text. */
export function nodesOf(node: ts.Node, found: ts.Node[] = []): ts.Node[] {
  found.push(node);
  node.forEachChild((child) => void nodesOf(child, found));
  return found;
}

export interface Edit {
  start: number;
  end: number;
  text: string;
}

export const replacing = (node: ts.Node, text: string): Edit => ({
  start: node.getStart(),
  end: node.end,
  text,
});

/** The edits must not overlap. */
export const applyEdits = (source: string, edits: Edit[]): string =>
  edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((all, { start, end, text }) => all.slice(0, start) + text + all.slice(end), source);

/** A string, or the start of a template: whatever could begin a path. */
export const isText = (node: ts.Node): node is ts.StringLiteralLike | ts.TemplateHead =>
  ts.isStringLiteralLike(node) || ts.isTemplateHead(node);

/** Whether an identifier stands for a variable or a type, and not for a property's name. */
export function isReference(node: ts.Node): node is ts.Identifier {
  if (!ts.isIdentifier(node)) return false;
  const { parent } = node;
  const isMember = ts.isPropertyAccessExpression(parent) || ts.isPropertyAssignment(parent);
  return !(isMember && parent.name === node);
}
