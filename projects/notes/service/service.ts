// The use cases. Every interface calls these, and they check their own input, so no door is laxer.
import { randomBytes } from "node:crypto";
import { z } from "zod";
import { AppError, parse } from "../core/errors.ts";
import { Changes, Draft, editNote, makeNote, Note, Tag } from "../core/note.ts";
import { search } from "../core/search.ts";
import { countTags, TagCounts, type Summary } from "../core/summary.ts";
import { clip } from "../core/text.ts";
import type { Store } from "../memory/store.ts";
import { runSummariser, type Subagent } from "../subagent/run.ts";

const tag = Tag.optional().describe("Only notes with this tag");

export const Query = z.strictObject({
  query: z.string().max(500).optional().describe("Words and #tags to look for"),
  tag,
  match: z.enum(["all", "any"]).default("all").describe("How many of the words a note needs"),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  offset: z.coerce.number().int().min(0).default(0),
});

export const SummaryQuery = z.strictObject({ tag });

export const Key = z.string().min(1).max(100).optional();

export const Page = z.object({ total: z.int(), notes: z.array(Note) });
export type Page = z.infer<typeof Page>;

export const Stats = z.object({
  count: z.int(),
  tags: TagCounts,
  lastChange: z.iso.datetime().nullable(),
  file: z.string(),
  bytes: z.int(),
  version: z.int(),
});
export type Stats = z.infer<typeof Stats>;

export interface ServiceOptions {
  subagent?: Subagent;
  now?: () => Date;
  newId?: () => string;
}

export function createService(store: Store, options: ServiceOptions = {}) {
  const { subagent, now = () => new Date() } = options;
  const { newId = () => randomBytes(4).toString("hex") } = options;
  let summaries: Promise<unknown> = Promise.resolve();

  return {
    /** A second call with the same `key` adds nothing, and returns the first call's note. */
    async add(input: unknown, key?: string): Promise<Note> {
      const draft = parse(Draft, input);
      parse(z.object({ key: Key }), { key });
      let note: Note | undefined;
      await store.update((notes) => {
        note = key ? notes.find((other) => other.key === key) : undefined;
        if (note) return notes;
        let id = newId();
        while (notes.some((other) => other.id === id)) id = newId();
        note = { ...makeNote(draft, id, now()), ...(key && { key }) };
        return [...notes, note];
      });
      return note!;
    },

    async get(id: string): Promise<Note> {
      return withId(await store.read(), id);
    },

    /** With no query, every note, latest first. */
    async search(input: unknown = {}): Promise<Page> {
      const { query = "", tag, match, limit, offset } = parse(Query, input);
      const found = search(await store.read(), query, match);
      const notes = tag ? found.filter((note) => note.tags.includes(tag)) : found;
      return { total: notes.length, notes: notes.slice(offset, offset + limit) };
    },

    async edit(id: string, input: unknown): Promise<Note> {
      const changes = parse(Changes, input);
      const after = await store.update((notes) => {
        const old = withId(notes, id);
        return notes.map((note) => (note === old ? editNote(old, changes, now()) : note));
      });
      return withId(after, id);
    },

    /** Returns the note that it deleted. */
    async delete(id: string): Promise<Note> {
      let gone: Note | undefined;
      await store.update((notes) => {
        gone = withId(notes, id);
        return notes.filter((note) => note !== gone);
      });
      return gone!;
    },

    async summarize(input: unknown = {}): Promise<Summary> {
      const { tag } = parse(SummaryQuery, input);
      await store.read(); // A damaged store is the store's failure, and not the subagent's.
      // One at a time, or a burst of requests would start a process each.
      const summary = summaries.then(() => runSummariser(store.folder, tag, subagent));
      summaries = summary.catch(() => {});
      return summary;
    },

    async stats(): Promise<Stats> {
      const notes = await store.read();
      const lastChange =
        notes
          .map((note) => note.updatedAt)
          .sort()
          .at(-1) ?? null;
      return {
        count: notes.length,
        tags: countTags(notes),
        lastChange,
        ...(await store.describe()),
      };
    },
  };
}

export type Service = ReturnType<typeof createService>;

function withId(notes: readonly Note[], id: string): Note {
  const note = notes.find((one) => one.id === id);
  if (note) return note;
  throw new AppError("not_found", `No note has the id "${clip(id, 64)}". A search shows the ids.`);
}
