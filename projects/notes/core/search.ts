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

type Matcher = (text: string) => boolean;

const LETTER = String.raw`[\p{L}\p{M}\p{N}]`;

/** Names whose symbols are part of them: C++, F#, R&D and .NET. */
const WITH_SYMBOLS = new RegExp(
  String.raw`(?<!${LETTER})${LETTER}+(?:\+\+|[+#](?!${LETTER})|(?:&${LETTER}+)+)|(?<!\S)\.\p{L}+`,
  "gu",
);

function nameMatcher(name: string): Matcher {
  const before = name.startsWith(".") ? "" : `(?<!${LETTER})`;
  const pattern = new RegExp(before + name.replace(/[+.]/g, "\\$&"), "u");
  return (text) => text.includes(name) && pattern.test(text);
}

/** Matches a word's other forms, and the start of a word: "leas" finds "lease" and not "please". */
function wordMatcher(word: string, isWhole: boolean): Matcher {
  if (WRITTEN_WITHOUT_SPACES.test(word)) return (text) => text.includes(word);
  const root = stem(word);
  // Only words that start like the stem are stemmed. Its last letter may be in none of them.
  const start = root.length > 2 ? [...root].slice(0, -1).join("") : root;
  const candidates = new RegExp(`(?<!${LETTER})${start}${LETTER}*`, "gu");
  const fits = (other: string): boolean =>
    (!isWhole && other.startsWith(word)) || stem(other) === root;
  return (text) => text.includes(start) && (text.match(candidates) ?? []).some(fits);
}

function matchersFor(query: string): Matcher[] {
  const names = fold(query).match(WITH_SYMBOLS) ?? [];
  const rest = fold(query).replace(WITH_SYMBOLS, " ");
  const keywords = keywordsIn(rest);
  const words = new Set(keywords.length + names.length > 0 ? keywords : wordsIn(rest));
  // "C" is a name, but one small letter alone is the start of a word that is being typed.
  const isWhole = (word: string): boolean => /^\p{L}$/u.test(word) && query.trim() !== word;
  const matchers = [...words].map((word) => wordMatcher(word, isWhole(word)));
  if (matchers.length + names.length > 0) return [...names.map(nameMatcher), ...matchers];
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
