// The agent in a terminal: answers on stdout, tool calls and prompts on stderr.
import { createInterface } from "node:readline";
import { stripVTControlCharacters, styleText } from "node:util";
import { messageOf } from "../../lib/kit/system/errors.ts";
import type { Outcome, Watcher } from "./conversation.ts";
import type { ToolStep } from "./turn.ts";

export type Ask = (question: string, watcher?: Watcher) => Promise<Outcome>;

/** A model's text must not move the cursor or retitle the window. */
export const printable = (text: string): string =>
  stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");

export function note(text: string): void {
  console.error(process.stderr.isTTY ? styleText("dim", text) : text);
}

export function showStep({ name, args, result, failed, byRule }: ToolStep): void {
  const lines = printable(`${failed ? "failed: " : ""}${result}`).replaceAll("\n", "\n    ");
  const origin = byRule ? " (chosen by a rule, not by the model)" : "";
  note(`  ${name} ${printable(JSON.stringify(args))}${origin}\n    ${lines}`);
}

export async function answerAloud(ask: Ask, question: string, signal?: AbortSignal): Promise<void> {
  const onText = (text: string) => void process.stdout.write(printable(text));
  await ask(question, { onStep: showStep, onText, signal });
  process.stdout.write("\n");
}

/** Answers each line of stdin. `start` gives a conversation that remembers nothing. */
export async function chat(start: () => Ask, model: string): Promise<void> {
  note(`Chatting with ${model}. /new starts afresh, Ctrl-C stops an answer, /exit leaves.`);
  let ask = start();
  await eachLine(async (line, signal) => {
    if (line === "/new") ask = start();
    else await answerAloud(ask, line, signal);
  });
}

/** Handles stdin a line at a time, until /exit. Ctrl-C or an error ends only that line's work. */
export async function eachLine(
  handle: (line: string, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt: "> " });
  let isOpen = true;
  lines.on("close", () => (isOpen = false));
  const prompt = () => isOpen && process.stdin.isTTY && lines.prompt();
  let running: AbortController | undefined;
  lines.on("SIGINT", () => (running ? running.abort() : lines.close()));

  prompt();
  for await (const typed of lines) {
    const line = typed.trim();
    if (/^\/?(exit|quit)$/i.test(line)) break;
    running = new AbortController();
    try {
      if (line) await handle(line, running.signal);
    } catch (error) {
      console.error(running.signal.aborted ? "\nStopped." : printable(messageOf(error)));
      if (!process.stdin.isTTY) process.exitCode = 1;
    }
    running = undefined;
    prompt();
  }
  lines.close();
}
