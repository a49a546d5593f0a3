// Comparing two texts by the words that carry their meaning. The lists are English.

const GRAMMAR = `a about according actually after all also am an and answer any anymore are as ask
  asked at based be been before being but by call called can correction could d did do document
  documents does earlier for from had has have he her here hers him his how i if in instead into is
  it its just know ll longer m may me mean meant mention mentioned mentions mine more must my name
  named no not now of on one or our page passage please question re s said say says she should so
  sorry source stated states t tell than that the their them then there these they this those to
  told us ve was we were what when where which who whom whose why will with would yes you your yours`;

const SKIPPED = new Set(GRAMMAR.split(/\s+/));

/** Crude, but the same on both sides: "lives", "lived" and "living" all become "liv". */
const stem = (word: string): string =>
  /\d/.test(word) ? word : word.replace(/(?<=...)(ing|ed|ies|es|e|y|(?<!s)s)$/, "");

export function contentWords(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .replace(/\p{M}|(?<=\d),(?=\d{3}\b)|(?<=\d)(st|nd|rd|th)\b/gu, "")
    .toLowerCase();
  const words = plain.match(/\d+(?:\.\d+)*|\p{L}+/gu) ?? [];
  return [...new Set(words.filter((word) => !SKIPPED.has(word)).map(stem))];
}

/** The words of `text` that `other` lacks. */
export function wordsNotIn(text: string, other: string): string[] {
  const known = new Set(contentWords(other));
  return contentWords(text).filter((word) => !known.has(word));
}

const SENTENCE_END = /(?<=[.!?])(?<!\b(?:Dr|Mrs?|Ms|Prof|St|No|e\.g|i\.e|\p{Lu})\.)\s+|\s*\n\s*/u;

export const sentencesOf = (text: string): string[] =>
  text.trim().split(SENTENCE_END).filter(Boolean);

/** A fact in two halves: "my dog" and "Biscuit", or "I live" and "in Leeds". */
export function halvesOf(fact: string): { subject: string; value: string } {
  const [, subject = "", value = fact] =
    /^(I(?: am|['’]m)(?: \w+ (?:to|of|in|at))?|(?:I|we) \w+) (.+)/i.exec(fact) ??
    /^(.+?) (?:is|are|was|were|has|have) (.+)/i.exec(fact) ??
    [];
  return { subject, value };
}
