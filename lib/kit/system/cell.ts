// The running notebook cell, where there is one. Everything here also works in a plain script.
import { WorkbookError } from "./errors.ts";

export type MimeBundle = Record<string, unknown>;

interface Kernel {
  display(bundle: MimeBundle, options?: { id?: string; update?: boolean }): void;
  input(prompt: string): Promise<string>;
  signal: AbortSignal;
}

export const kernel = (): Kernel | undefined =>
  (globalThis as Record<symbol, Kernel | undefined>)[Symbol.for("workbook.kernel")];

/** Asks for one typed line: under the cell in a notebook, otherwise in the terminal. */
export async function input(prompt: string): Promise<string> {
  const cell = kernel();
  if (cell) return cell.input(prompt);
  const { createInterface } = await import("node:readline");
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<string>((resolve, reject) => {
    const fix = "Run this in a terminal or a notebook.";
    const ended = (): void => reject(new WorkbookError(`Nobody answered "${prompt}".`, fix));
    if (process.stdin.readableEnded) ended();
    lines.once("close", ended).question(prompt, resolve);
  }).finally(() => lines.close());
}
