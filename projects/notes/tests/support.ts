import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Message, Model } from "../chat/model.ts";
import { openStore } from "../memory/store.ts";
import { createService, type Service, type ServiceOptions } from "../service/service.ts";

const scratch = mkdtempSync(join(tmpdir(), "notes-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const newFolder = (): string => mkdtempSync(join(scratch, "case-"));

export const newService = (options?: ServiceOptions): Service =>
  createService(openStore(newFolder()), {
    ...options,
    subagent: { seconds: 300, ...options?.subagent },
  });

export const titlesIn = async (service: Service): Promise<string[]> =>
  (await service.search()).notes.map(({ title }) => title);

/** A model that gives these replies in order. An Error is thrown, and text is sent as it is. */
export function scripted(...replies: (object | string)[]) {
  const asked: { messages: Message[]; format: string }[] = [];
  const model: Model = async (messages, format) => {
    const reply = replies[asked.push({ messages, format: JSON.stringify(format) }) - 1];
    if (reply instanceof Error || !reply) throw reply ?? new Error("The script has run out.");
    return typeof reply === "string" ? reply : JSON.stringify(reply);
  };
  return { model, asked };
}

export const action = (use: string, args: Record<string, string>, then = "answer") => ({
  use,
  with: args,
  then,
});
