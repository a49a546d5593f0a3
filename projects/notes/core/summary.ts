// A summary without a model: counts, and the latest titles.
import { z } from "zod";
import type { Note } from "./note.ts";
import { truncate, plural } from "./text.ts";

export const TagCounts = z.array(z.object({ tag: z.string(), count: z.int() }));

export const Summary = z.object({
  count: z.int(),
  tags: TagCounts.describe("The ten most used"),
  latest: z.array(z.string()).describe("The five latest titles"),
  text: z.string().describe("All of this as a paragraph"),
});
export type Summary = z.infer<typeof Summary>;

/** Most used first. */
export function countTags(notes: readonly Note[]): z.infer<typeof TagCounts> {
  const counts = new Map<string, number>();
  for (const tag of notes.flatMap((note) => note.tags)) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  return [...counts]
    .map(([tag, count]) => ({ tag, count }))
    .sort((a, b) => b.count - a.count || a.tag.localeCompare(b.tag, "en"));
}

export function summarize(all: readonly Note[], tag?: string): Summary {
  const notes = tag ? all.filter((note) => note.tags.includes(tag)) : all;
  const tags = countTags(notes).slice(0, 10);
  const latest = notes
    .slice(-5)
    .reverse()
    .map(({ title }) => title);
  const others = tags.filter((one) => one.tag !== tag).map((one) => `#${one.tag} (${one.count})`);
  const sentences = [
    `You have ${notes.length ? plural(notes.length, "note") : "no notes"}${tag ? ` tagged #${tag}` : ""}.`,
    others.length > 0 && `${tag ? "Other tags" : "Tags"}: ${others.join(", ")}.`,
    latest.length > 0 && `Latest: ${latest.map((title) => `“${truncate(title, 80)}”`).join(", ")}.`,
  ];
  return { count: notes.length, tags, latest, text: sentences.filter(Boolean).join(" ") };
}
