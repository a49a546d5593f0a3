// The person at a terminal. Everything but the result goes to stderr.
import { createInterface } from "node:readline";
import { styleText } from "node:util";
import { printable } from "../agent/terminal.ts";
import type { Person } from "./converse.ts";

export function openTerminal(): Person & { close(): void } {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const piped: string[] = [];
  let listener: ((line?: string) => void) | undefined;
  let isOpen = true;

  function hear(line?: string): void {
    // A y that was typed while the model wrote would approve a diff that nobody has seen.
    if (listener) listener(line);
    else if (line !== undefined && !process.stdin.isTTY) piped.push(line);
    listener = undefined;
  }
  lines.on("line", hear);
  lines.on("close", () => {
    isOpen = false;
    if (listener) console.error();
    hear();
  });
  lines.on("SIGINT", () => {
    if (listener) return lines.close();
    console.error("\nStopped. `npm run draft` lists what is waiting.");
    process.exit(130);
  });

  return {
    tell: (text) => console.error(printable(text)),
    showDiff: (diff) => console.error(`\n${diff.split("\n").map(coloured).join("\n")}\n`),
    async ask(prompt) {
      if (piped.length > 0 || !isOpen) return piped.shift();
      lines.setPrompt(prompt);
      lines.prompt();
      return new Promise((resolve) => (listener = resolve));
    },
    close: () => lines.close(),
  };
}

function coloured(line: string): string {
  if (!process.stderr.isTTY || !process.stderr.hasColors() || line.startsWith(" ")) return line;
  return styleText(line.startsWith("-") ? "red" : line.startsWith("+") ? "green" : "dim", line);
}
