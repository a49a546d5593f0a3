// Types across cells. Each cell that ran is kept as a module that exports its declarations,
// and the next cell is checked behind one hidden line that imports them.
import type * as TS from "typescript";
import { declarationsOf, parse, type Meaning } from "./declarations.ts";
import { excerpt } from "./excerpt.ts";
import { createService, inNotebookFolder } from "./language.ts";
import type { CellError } from "./messages.ts";
import { ts } from "./tslab.ts";

const MAX_ERRORS = 5;

const entry = inNotebookFolder("__cell.mts");
const memory = new Map<string, string>();
const service = createService(entry, memory);
const scope = new Map<string, Meaning & { from: string }>();
let revision = 0;

/** Brings an earlier name into a cell, or the half of it that the cell does not redeclare. */
function carry(name: string, old: Meaning & { from: string }, fresh?: Meaning): string {
  const module = JSON.stringify(old.from);
  // An import could not be assigned to, so a `let` is declared again.
  if (!fresh && old.value !== "let") return `import { ${name} } from ${module};`;
  if (fresh?.whole) return "";
  const value = `declare ${old.value} ${name}: typeof import(${module}).${name};`;
  const type = `type ${name} = import(${module}).${name};`;
  return (old.value && !fresh?.value ? value : "") + (old.type && !fresh?.type ? type : "");
}

function asModule(file: TS.SourceFile): string {
  const fresh = declarationsOf(file);
  const carried = [...scope].map(([name, old]) => carry(name, old, fresh.get(name)));
  // The revision makes TypeScript look again for a file that was missing last time.
  return `export {}; /* ${revision++} */ ${carried.join("")}\n${file.text}`;
}

/** Makes `file` the cell that the service sees, and gives the offset at which it starts. */
function open(file: TS.SourceFile): number {
  const text = asModule(file);
  memory.set(entry, text);
  return text.length - file.text.length;
}

export function typeErrors(file: TS.SourceFile): CellError | undefined {
  const offset = open(file);
  const syntax = service.getSyntacticDiagnostics(entry);
  const problems = (syntax.length > 0 ? syntax : service.getSemanticDiagnostics(entry)).filter(
    ({ start = 0, category }) => start >= offset && category === ts.DiagnosticCategory.Error,
  );
  if (problems.length === 0) return undefined;

  const ename = syntax.length > 0 ? "SyntaxError" : "TypeScriptError";
  const reports = problems.slice(0, MAX_ERRORS).map(({ start = 0, length, messageText }) => {
    const { line, character } = file.getLineAndCharacterOfPosition(start - offset);
    const message = ts.flattenDiagnosticMessageText(messageText, "\n");
    return [`Line ${line + 1}: ${message}`, ...excerpt(file.text, line, character, length)];
  });
  const evalue = reports[0][0];
  const traceback = [`${ename}: the cell did not run.`, ...reports.flat()];
  if (problems.length > MAX_ERRORS) traceback.push(`… and ${problems.length - MAX_ERRORS} more.`);
  return { ename, evalue, traceback };
}

/** Lets later cells see this one's declarations, except those that it never reached. */
export function remember(file: TS.SourceFile, unreached: string[]): void {
  const fresh = declarationsOf(file);
  for (const name of unreached) fresh.delete(name);
  if (fresh.size === 0) return;
  const from = `./__cell${revision}.mts`;
  memory.set(inNotebookFolder(from), `${asModule(file)}\n;export { ${[...fresh.keys()]} };`);
  for (const [name, meaning] of fresh) {
    const { value, type } = (meaning.whole ? undefined : scope.get(name)) ?? {};
    scope.set(name, { value, type, ...meaning, from });
  }
}

export function inspect(source: string, position: number): TS.QuickInfo | undefined {
  const at = open(parse(source)) + position;
  // Shift-Tab is usually pressed just inside a call's bracket.
  return service.getQuickInfoAtPosition(entry, source[position - 1] === "(" ? at - 1 : at);
}

export interface Completions {
  start: number;
  end: number;
  candidates: string[];
}

export function complete(source: string, position: number): Completions {
  const offset = open(parse(source));
  const found = service.getCompletionsAtPosition(entry, offset + position, {});
  const span = found?.optionalReplacementSpan;
  const start = span ? span.start - offset : position;
  const typed = source.slice(start, position).toLowerCase();
  const candidates = (found?.entries ?? [])
    .filter(({ name }) => name.toLowerCase().startsWith(typed))
    .sort((a, b) => a.sortText.localeCompare(b.sortText) || a.name.localeCompare(b.name))
    .map(({ name }) => name);
  return { start, end: span ? start + span.length : position, candidates };
}
