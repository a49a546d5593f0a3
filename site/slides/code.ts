// Code with line numbers, and the steps in which each line is highlighted.
import { highlightLines } from "../render/code.ts";
import { html, type Html } from "../render/html.ts";

/** "1-2|4,6" gives [[1, 2], [4, 6]]. Undefined if it is malformed, or names a line past the last. */
export function parseSteps(written: string, lineCount: number): number[][] | undefined {
  const steps: number[][] = [];
  for (const step of written.split("|")) {
    const lines: number[] = [];
    for (const range of step.split(",")) {
      const [, from, to = from] = (/^\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?$/.exec(range) ?? []).map(
        (text) => (text === undefined ? undefined : Number(text)),
      );
      if (!from || !to || from > to || to > lineCount) return undefined;
      for (let line = from; line <= to; line++) lines.push(line);
    }
    steps.push(lines);
  }
  return steps;
}

const LEADING_IMPORTS = /^(?:import\s[^;]*;\n+)+(?=.)/;

/** Imports at the top are left out unless a step points at one. Lines keep their cell's numbers. */
export function renderSteppedCode(code: string, steps: number[][] = []): Html {
  const imports = (LEADING_IMPORTS.exec(code)?.[0] ?? "").split("\n").length - 1;
  const first = steps.flat().some((line) => line <= imports) ? 0 : imports;
  const lines = highlightLines(code, "ts").map((line, i) => {
    const lit = steps.flatMap((lines, step) => (lines.includes(i + 1) ? [step + 1] : []));
    const marks = html`data-line="${i + 1}" ${lit.length > 0 && html`data-lit="${lit.join(" ")}"`}`;
    return html`<span class="line" ${marks}>${line}</span>`;
  });
  return html`<div class="block code">
    <pre><code>${lines.slice(first)}</code></pre>
  </div>`;
}
