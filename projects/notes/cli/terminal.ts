// The chat in a terminal. Answers go to stdout, and tool calls and notices to stderr.
import { createInterface } from "node:readline/promises";
import type { Chat, SendOptions } from "../chat/chat.ts";
import type { Reply } from "../chat/turn.ts";
import { APP } from "../core/app.ts";
import { messageOf, success } from "../core/errors.ts";

/** A terminal obeys control characters, and a note or a model may hold some. */
const asText = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "");

function remark(text: string): void {
  console.error(process.stderr.isTTY ? `\x1b[2m${asText(text)}\x1b[0m` : asText(text));
}

const onProgress: SendOptions["onProgress"] = (event) => {
  if (event.type === "call") remark(`→ ${event.name} ${JSON.stringify(event.args)}`);
};

async function send(chat: Chat, message: string, signal?: AbortSignal): Promise<Reply> {
  const reminder = setTimeout(remark, 15_000, "Waiting for the model: it is loading or reading.");
  return chat.send(message, { onProgress, signal }).finally(() => clearTimeout(reminder));
}

async function askUser(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) {
    remark(`${question} There is no terminal to ask in. Add --yes to agree.`);
    return false;
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const typed = await terminal.question(`${asText(question)} (y/N) `).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(typed.trim());
}

/** One message. Returns the exit code, which is 1 if a tool failed. */
export async function answerOnce(chat: Chat, message: string, { yes = false, json = false }) {
  let reply = await send(chat, message);
  if (reply.notice) remark(reply.notice);
  if (reply.confirm) {
    const agreed = yes || (await askUser(reply.answer));
    reply = { notice: reply.notice, ...(await send(chat, agreed ? "yes" : "no")) };
  }
  console.log(json ? JSON.stringify(success(reply)) : asText(reply.answer));
  return !json && reply.toolCalls.some(({ failed }) => failed) ? 1 : 0;
}

export async function converse(newChat: () => Chat): Promise<void> {
  const { stdin: input, stderr: output } = process;
  const terminal = createInterface({ input, output, prompt: input.isTTY ? "\n› " : "" });
  let chat = newChat();
  let isOpen = true;
  let running: AbortController | undefined;
  let lastNotice: string | undefined;
  terminal.on("SIGINT", () => (running ? running.abort() : terminal.close()));
  terminal.on("close", () => (isOpen = false));
  remark(`${APP.name}. /new forgets the conversation, Ctrl-C stops an answer, and /exit leaves.`);
  terminal.prompt();
  for await (const line of terminal) {
    if (/^\/?(exit|quit)$/i.test(line.trim())) break;
    if (line.trim() === "/new") chat = newChat();
    else if (line.trim()) {
      running = new AbortController();
      try {
        const { answer, notice, confirm, by } = await send(chat, line, running.signal);
        if (notice && notice !== lastNotice) remark(notice);
        if (notice || by === "model") lastNotice = notice;
        console.log(asText(answer) + (confirm ? " (yes or no)" : ""));
      } catch (error) {
        remark(running.signal.aborted ? "Stopped." : messageOf(error));
      }
      running = undefined;
    }
    if (isOpen) terminal.prompt();
  }
  terminal.close();
}
