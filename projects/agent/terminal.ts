// The agent in a terminal: answers on stdout, tool calls and prompts on stderr.
import { createInterface } from "node:readline";
import { stripVTControlCharacters, styleText } from "node:util";
import { messageOf } from "../../lib/kit/errors.ts";
import type { Outcome, Watcher } from "./conversation.ts";
import type { Step } from "./turn.ts";

type Ask = (question: string, watcher?: Watcher) => Promise<Outcome>;

/** A model's text must not move the cursor or retitle the window. */
export const printable = (text: string): string =>
  stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");

function note(text: string): void {
  console.error(process.stderr.isTTY ? styleText("dim", text) : text);
}

export function showStep({ name, args, result, failed }: Step): void {
  const lines = printable(`${failed ? "failed: " : ""}${result}`).replaceAll("\n", "\n    ");
  note(`  ${name} ${printable(JSON.stringify(args))}\n    ${lines}`);
}

export async function answerAloud(ask: Ask, question: string, signal?: AbortSignal): Promise<void> {
  const onText = (text: string) => void process.stdout.write(printable(text));
  await ask(question, { onStep: showStep, onText, signal });
  process.stdout.write("\n");
}

/** Answers each line of stdin. `start` gives a conversation that remembers nothing. */
export async function chat(start: () => Ask, model: string): Promise<void> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt: "> " });
  let isOpen = true;
  lines.on("close", () => (isOpen = false));
  const prompt = () => isOpen && process.stdin.isTTY && lines.prompt();
  let running: AbortController | undefined;
  lines.on("SIGINT", () => (running ? running.abort() : lines.close()));

  note(`Chatting with ${model}. /new starts afresh, Ctrl-C stops an answer, /exit leaves.`);
  let ask = start();
  prompt();
  for await (const line of lines) {
    const question = line.trim();
    if (/^\/?(exit|quit)$/i.test(question)) break;
    if (question === "/new") ask = start();
    else if (question) {
      running = new AbortController();
      try {
        await answerAloud(ask, question, running.signal);
      } catch (error) {
        console.error(running.signal.aborted ? "\nStopped." : printable(messageOf(error)));
        if (!process.stdin.isTTY) process.exitCode = 1;
      }
      running = undefined;
    }
    prompt();
  }
  lines.close();
}
