// What a note is. The clock and the id come in as arguments, so every function here is pure.
import { z } from "zod";
import { AppError } from "./errors.ts";
import { isTag, MAX_TAG_LENGTH, normalTag, splitTags, tagsIn, unmarkTags } from "./tags.ts";
import { truncate } from "./text.ts";

const MAX_TITLE = 200;
const MAX_BODY = 20_000;
const MAX_TAGS = 50;

const title = z
  .string()
  .trim()
  .min(1, "Write at least one character")
  .max(MAX_TITLE, `Keep it to ${MAX_TITLE} characters, and put the rest in the body`);

const body = z.string().max(MAX_BODY, `Keep it to ${MAX_BODY.toLocaleString("en")} characters`);

export const Tag = z
  .string()
  .overwrite(normalTag)
  .refine(isTag, {
    error: ({ input }) =>
      `“${truncate(String(input), 50)}” is not a tag. A tag has a letter, and up to ${MAX_TAG_LENGTH} letters, digits, - and _`,
  });

const tags = z.union([z.array(z.string()), z.string()], 'Give a list, or text such as "a, b"');
const tagList = tags
  .transform((given) => (typeof given === "string" ? splitTags(given) : given))
  .pipe(z.array(Tag));

const time = z.iso.datetime("Write it in UTC, as 2026-01-05T09:00:00Z");

export const Note = z.strictObject({
  id: z.string().regex(/^[\w-]{1,64}$/),
  title,
  body,
  tags: z.array(Tag).max(MAX_TAGS),
  createdAt: time,
  updatedAt: time,
  key: z.string().optional().describe("The request that added it, so that a repeat adds nothing"),
});
export type Note = z.infer<typeof Note>;

export const Draft = z.strictObject({
  title,
  body: body.optional(),
  tags: tagList.optional().describe("Added to any #tags in the title and body"),
});
export type Draft = z.infer<typeof Draft>;

export const Changes = Draft.partial()
  .extend({
    untag: tagList.optional().describe("Tags to remove, from the text too, unless `tags` has them"),
    version: time
      .optional()
      .describe("The `updatedAt` that you read. A note changed since is refused"),
  })
  .refine(
    ({ title, body, tags, untag }) => (title ?? body ?? tags ?? untag) !== undefined,
    "Give a title, a body or tags to change",
  );
export type Changes = z.infer<typeof Changes>;

function allTags({ title, body = "", tags = [] }: Draft): string[] {
  const all = [...new Set([...tags, ...tagsIn(`${title}\n${body}`)])];
  if (all.length <= MAX_TAGS) return all;
  throw new AppError("bad_input", `That is ${all.length} tags. Keep it to ${MAX_TAGS}.`);
}

export function makeNote(draft: Draft, id: string, now: Date): Note {
  const { title, body = "" } = draft;
  const createdAt = now.toISOString();
  return { id, title, body, tags: allTags(draft), createdAt, updatedAt: createdAt };
}

const isBareTag = (word: string): boolean => word.startsWith("#") && isTag(normalTag(word));

/** A tag at a title's end goes. Anywhere else it may be part of a sentence, and loses only its #. */
function untagTitle(title: string, removed: string[]): string {
  const words = title.split(" ");
  const tagsFrom = Math.max(1, words.findLastIndex((word) => !isBareTag(word)) + 1);
  const kept = words.filter(
    (word, index) => index < tagsFrom || !removed.includes(normalTag(word)),
  );
  return unmarkTags(kept.join(" "), removed).trimEnd();
}

/** A tag that came from the text goes when the text loses it. One that was given stays. */
export function editNote(note: Note, changes: Changes, now: Date): Note {
  if (changes.version && Date.parse(changes.version) !== Date.parse(note.updatedAt)) {
    throw new AppError("conflict", "This note has changed since you read it. Read it again.");
  }
  const removed = (changes.untag ?? []).filter((tag) => !changes.tags?.includes(tag));
  const inText = tagsIn(`${note.title}\n${note.body}`);
  const tags = changes.tags ?? note.tags.filter((tag) => ![...inText, ...removed].includes(tag));
  const title = untagTitle(changes.title ?? note.title, removed);
  const body = unmarkTags(changes.body ?? note.body, removed);
  // The time is also the version, so two edits in one millisecond must not share it.
  const updatedAt = new Date(Math.max(now.getTime(), Date.parse(note.updatedAt) + 1)).toISOString();
  return { ...note, title, body, tags: allTags({ title, body, tags }), updatedAt };
}

/** Free text as a draft: its first line is the title, less the tags at that line's end. */
export function draftFrom(text: string): Draft {
  const [first, ...rest] = text.trim().split(/\r?\n/);
  const words = first.trim().split(/\s+/);
  while (words.length > 1 && isBareTag(words[words.length - 1])) words.pop();
  const line = words.join(" ");
  const tags = tagsIn(text);
  if (line.length > MAX_TITLE) return { title: truncate(line, 80), body: text.trim(), tags };
  return { title: line, body: rest.join("\n").trim(), tags };
}
