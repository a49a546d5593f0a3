import type { Note } from "./note.ts";
import { tagsIn, withoutTags } from "./tags.ts";
import { fold, keywordsIn, stem, wordsIn } from "./text.ts";

/** Notes are replaced and never changed, so each is folded once. */
const folded = new WeakMap<Note, { head: string; body: string }>();

/** With and without its hyphens, so that "wifi" and "wi-fi" both find "Wi-Fi". */
const searchable = (text: string): string =>
  fold(text.includes("-") ? `${text} ${text.replaceAll("-", "")}` : text);

function textOf(note: Note): { head: string; body: string } {
  let text = folded.get(note);
  if (!text) {
    text = {
      head: searchable(`${note.title} ${note.tags.join(" ")}`),
      body: searchable(note.body),
    };
    folded.set(note, text);
  }
  return text;
}

const WRITTEN_WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Matches at the start of a word, so that "lease" finds "leases" and not "please". */
function matcher(word: string): (text: string) => boolean {
  const start = stem(word);
  if (WRITTEN_WITHOUT_SPACES.test(word)) return (text) => text.includes(start);
  const atWordStart = new RegExp(`(?<![\\p{L}\\p{N}])${start}`, "u");
  return (text) => text.includes(start) && atWordStart.test(text);
}

function matchersFor(query: string): ((text: string) => boolean)[] {
  const words = [keywordsIn(query), wordsIn(query)].find(({ length }) => length > 0);
  if (words) return [...new Set(words)].map(matcher);
  const symbols = fold(query).trim();
  return symbols ? [(text) => text.includes(symbols)] : [];
}

/**
 * The notes with every #tag and every word of the query, or with `"any"` word of it.
 * A word counts more in a title or tag than in a body. Among equals, the last one stored is first.
 */
export function search(notes: readonly Note[], query: string, need: "all" | "any" = "all"): Note[] {
  const tags = tagsIn(query);
  const matchers = matchersFor(withoutTags(query));
  const found: { note: Note; score: number }[] = [];
  for (const note of notes.toReversed()) {
    if (!tags.every((tag) => note.tags.includes(tag))) continue;
    const scores = matchers.map((matches) => {
      const { head, body } = textOf(note);
      return matches(head) ? 3 : matches(body) ? 2 : 0;
    });
    const isMatch = scores.every(Boolean) || (need === "any" && scores.some(Boolean));
    if (isMatch) found.push({ note, score: scores.reduce<number>((sum, one) => sum + one, 0) });
  }
  return found.sort((a, b) => b.score - a.score).map(({ note }) => note);
}
