// "undo" and "restore ID". Code handles both, so they work the same with a model and without.
import type { Service } from "../service/service.ts";
import { named, runTool, type Tool } from "./tools.ts";
import { account, DECLINED, type Outcome, type Turn } from "./turn.ts";

const COMMAND = /^(?:undo(?: it| that)?|restore \[?(?<id>[\w-]+)\]?)[.!]?$/i;

export const isUndo = (message: string): boolean => COMMAND.test(message);

/** `justDeleted` is the id of the note that the message before this one deleted. */
export async function undo(service: Service, turn: Turn, justDeleted?: string): Promise<Outcome> {
  const tool: Tool = {
    name: "restore_note",
    description: "Bring back a deleted note.",
    parameters: ["note"],
    writes: true,
    run: async ({ note }) => ({ result: `Restored ${named(await service.restore(note))}.` }),
  };
  async function restore(note: string, now: Turn): Promise<Outcome> {
    await runTool([tool], { name: tool.name, args: { note } }, now);
    return { answer: account(now) };
  }

  const id = COMMAND.exec(turn.message)?.groups?.id?.toLowerCase() ?? justDeleted;
  if (id) return restore(id, turn);
  const latest = (await service.deleted()).at(-1);
  if (!latest) return { answer: "Only a deletion can be undone, and no deleted note is kept." };
  return {
    answer: `Only a deletion can be undone. Restore ${named(latest)}?`,
    resume: async (agreed, next) => (agreed ? restore(latest.id, next) : { answer: DECLINED }),
  };
}
