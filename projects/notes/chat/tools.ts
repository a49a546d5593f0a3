// The service as tools. The model and the command router both choose from these.
import { AppError, messageOf } from "../core/errors.ts";
import { draftFrom, type Note } from "../core/note.ts";
import { tagsIn } from "../core/tags.ts";
import { truncate, keywordsIn, plural } from "../core/text.ts";
import type { Page, Service } from "../service/service.ts";
import type { Call, ChatStep, Turn } from "./turn.ts";
import { isQuestion } from "./wording.ts";

type Args = Call["args"];

export interface Tool {
  name: string;
  description: string;
  /** The names of its arguments. Each is text, which is what a small model writes best. */
  parameters: string[];
  writes?: boolean;
  /** For a deed that needs consent: the question, and arguments that can mean only one thing. */
  ask?(args: Args): Promise<{ question: string; args: Args }>;
  /** `result` is for the user. With `facts`, the model may also put those into its own words. */
  run(args: Args, turn: Turn): Promise<Pick<ChatStep, "result" | "facts">>;
}

const SHOWN = 10;

function describe({ title, body, tags }: Note, bodyLength = 100): string {
  const text =
    body && bodyLength ? `${title}: ${truncate(body.replace(/\s+/g, " "), bodyLength)}` : title;
  const unsaid = tags.map((tag) => `#${tag}`).filter((tag) => !text.toLowerCase().includes(tag));
  return [text, ...unsaid].join(" ");
}

export const named = (note: Note): string => `“${describe(note, 0)}” [${note.id}]`;

function listing({ total, notes }: Page): string {
  const lines = notes.map((note) => `- ${describe(note)} [${note.id}]`);
  return [...lines, ...(total > notes.length ? [`…and ${total - notes.length} more.`] : [])].join(
    "\n",
  );
}

/** A small model writes "all" where it should leave the tag empty, and drops one that you typed. */
const tagFrom = ({ tag }: Args, { message, steps }: Turn): string | undefined =>
  /^\s*#?(all|any|everything|none|notes?)?\s*$/i.test(tag)
    ? tagsIn(steps.length ? "" : message)[0]
    : tag;

export function createTools(service: Service): Tool[] {
  async function theOneNote(words: string): Promise<Note> {
    const byId = await service.get(words.replace(/^\[|\]$/g, "").toLowerCase()).catch(() => {});
    if (byId) return byId;
    if (!words.trim() || (keywordsIn(words).length === 0 && /\p{Ll}/u.test(words))) {
      throw new AppError("bad_input", "Say which note, by its words or its id.");
    }
    const page = await service.search({ query: words, limit: SHOWN });
    if (page.total === 1) return page.notes[0];
    if (page.total === 0) throw new AppError("not_found", `No note matches “${words}”.`);
    const advice = `${page.total} notes match “${words}”. Say “delete” and the id of one:`;
    throw new AppError("bad_input", `${advice}\n${listing(page)}`);
  }

  return [
    {
      name: "add_note",
      description: "Save a new note.",
      parameters: ["text"],
      writes: true,
      async run({ text }, { key }) {
        return { result: `Saved ${named(await service.add(draftFrom(text), key))}.` };
      },
    },
    {
      name: "search_notes",
      description: "Find notes about something.",
      parameters: ["query"],
      async run({ query }, { message }) {
        const exact = await service.search({ query, limit: SHOWN });
        const page = exact.total ? exact : await service.search({ query, match: "any", limit: 3 });
        if (page.total === 0) return { result: `No note matches “${query}”.` };
        const found = exact.total ? `Found ${plural(page.total, "note")}` : "These match in part";
        const facts = page.notes.slice(0, 3).map((note) => `- ${describe(note, 300)}`);
        const result = `${found}:\n${listing(page)}`;
        return isQuestion(message) ? { result, facts: facts.join("\n") } : { result };
      },
    },
    {
      name: "list_notes",
      description: "Show all notes, or those with a tag.",
      parameters: ["tag"],
      async run(args, turn) {
        const tag = tagFrom(args, turn);
        const page = await service.search({ tag, limit: SHOWN });
        const which = tag ? ` tagged #${tag.replace(/^#/, "")}` : "";
        if (page.total === 0) return { result: `You have no notes${which}.` };
        return { result: `You have ${plural(page.total, "note")}${which}:\n${listing(page)}` };
      },
    },
    {
      name: "summarize_notes",
      description: "Give an overview of all notes, or of those with a tag.",
      parameters: ["tag"],
      async run(args, turn) {
        // No `facts`: asked to reword a summary, a small model slowly copies it out.
        return { result: (await service.summarize({ tag: tagFrom(args, turn) })).text };
      },
    },
    {
      name: "delete_note",
      description: "Delete one note.",
      parameters: ["note"],
      writes: true,
      async ask(args) {
        const note = await theOneNote(args.note);
        return { question: `Delete ${named(note)}?`, args: { note: note.id } };
      },
      async run({ note }) {
        const gone = await service.delete(note);
        return { result: `Deleted ${named(gone)}.\nTo undo that, say “restore ${gone.id}”.` };
      },
    },
  ];
}

export const toolFor = (tools: Tool[], call: Call): Tool =>
  tools.find(({ name }) => name === call.name)!;

/** Runs a call, and records it in the turn whether it worked or not. */
export async function runTool(tools: Tool[], call: Call, turn: Turn): Promise<void> {
  turn.emit({ type: "call", ...call });
  try {
    finish(turn, { ...call, ...(await toolFor(tools, call).run(call.args, turn)) });
  } catch (error) {
    finish(turn, { ...call, result: messageOf(error), failed: true });
  }
}

/** The question to put to the user. Undefined if there is nothing to ask about, and the turn says why. */
export async function prepareQuestion(tools: Tool[], call: Call, turn: Turn) {
  try {
    const { question, args } = await toolFor(tools, call).ask!(call.args);
    return { question, call: { ...call, args } };
  } catch (error) {
    turn.emit({ type: "call", ...call });
    finish(turn, { ...call, result: messageOf(error), failed: true });
  }
}

function finish(turn: Turn, step: ChatStep): void {
  turn.steps.push(step);
  turn.emit({ type: "result", name: step.name, result: step.result, failed: step.failed ?? false });
}
