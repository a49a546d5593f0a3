// The use cases. Every interface calls these, and they check their own input, so no door is laxer.
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { AppError, parse } from "../core/errors.ts";
import { Changes, Draft, editNote, makeNote, Note, Tag } from "../core/note.ts";
import { search } from "../core/search.ts";
import { countTags, TagCounts, type Summary } from "../core/summary.ts";
import { truncate } from "../core/text.ts";
import { openStore, type Store } from "../memory/store.ts";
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

const MAX_DELETED = 20;

export function createService(store: Store, options: ServiceOptions = {}) {
  const { subagent, now = () => new Date() } = options;
  const { newId = () => randomBytes(4).toString("hex") } = options;
  const trash = openStore(join(store.folder, "deleted"));
  let summaries: Promise<unknown> = Promise.resolve();

  const keepDeleted = (note: Note): Promise<unknown> =>
    trash.update((notes) =>
      [...notes.filter(({ id }) => id !== note.id), note].slice(-MAX_DELETED),
    );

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

    /** Returns the note that it deleted. A copy is kept first, so that a crash cannot lose it. */
    async delete(id: string): Promise<Note> {
      let gone = withId(await store.read(), id);
      const kept = gone;
      await keepDeleted(kept);
      await store.update((notes) => {
        gone = withId(notes, id);
        return notes.filter((note) => note !== gone);
      });
      if (gone.updatedAt !== kept.updatedAt) await keepDeleted(gone);
      return gone;
    },

    /** The notes that can be restored, latest last. */
    deleted: (): Promise<readonly Note[]> => trash.read(),

    async restore(id: string): Promise<Note> {
      const note = (await trash.read()).find((one) => one.id === id);
      if (!note) {
        const problem = `None of the last ${MAX_DELETED} deleted notes has the id "${truncate(id, 64)}".`;
        throw new AppError("not_found", problem);
      }
      const after = await store.update((notes) => {
        if (notes.some((other) => other.id === id)) return notes;
        const place = notes.findLastIndex((other) => other.createdAt <= note.createdAt) + 1;
        return notes.toSpliced(place, 0, note);
      });
      await trash.update((notes) => notes.filter((other) => other.id !== id));
      return withId(after, id);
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
  throw new AppError(
    "not_found",
    `No note has the id "${truncate(id, 64)}". A search shows the ids.`,
  );
}
