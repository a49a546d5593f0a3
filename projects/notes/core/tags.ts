// A tag is one word with a letter in it, so that "#work" is a tag and "flat #12" is not.
export const MAX_TAG_LENGTH = 40;

const TAG_IN_TEXT = /(?<=^|[\s(,;])#([\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*)/gu;

/** " #Work" and "work" are the same tag, and "road trip" is "road-trip". */
export const normalTag = (tag: string): string =>
  tag.normalize().trim().replace(/^#/, "").replace(/\s+/g, "-").toLowerCase();

export const isTag = (tag: string): boolean =>
  tag.length <= MAX_TAG_LENGTH && /^[\p{L}\p{M}\p{N}_-]+$/u.test(tag) && /\p{L}/u.test(tag);

export function tagsIn(text: string): string[] {
  const written = [...text.matchAll(TAG_IN_TEXT)].map(([, tag]) => normalTag(tag));
  return [...new Set(written.filter(isTag))];
}

export const withoutTags = (text: string): string =>
  text.replace(TAG_IN_TEXT, (whole) => (isTag(normalTag(whole)) ? "" : whole));

/** Turns these #tags into plain words. */
export const unmarkTags = (text: string, tags: string[]): string =>
  text.replace(TAG_IN_TEXT, (whole, word: string) =>
    tags.includes(normalTag(word)) ? word : whole,
  );

/** Tags as people list them: "a, b", "a; b" or "#a #b". */
export const splitTags = (list: string): string[] =>
  list
    .split(/[,;]|\s(?=#)/)
    .map(normalTag)
    .filter(Boolean);
