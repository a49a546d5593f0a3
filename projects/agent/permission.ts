// Whether the user's own words allow a file to be written. This only takes `write_text` off the
// table: where it stays on, the model still decides whether to use it.

const FILE_NAME =
  /["“'‘`]([^"”'’`\n]{1,80}\.[a-z][a-z0-9]{1,4})["”'’`]|([\p{L}\p{N}_.~:/\\-]{1,120}\.(?:txt|md|csv|tsv|json|log|html|ts|js|py|ya?ml|xml|ini|text))\b/giu;
const SAVING =
  /\b(save|store|export|jot|note (\w+ ){0,3}down|write (\w+ ){0,3}down|(a|the|new|text|my) file|(make|take|keep) a note)\b/i;
const NOT_SAVING =
  /\b(don['’]?t|do not|never|no need to|without|rather not)( \w+){0,2} (sav|stor|writ|creat|export)/i;

/** The file names in a text, in order. A name with spaces counts when it is in quotes. */
export function fileNamesIn(text: string): string[] {
  return [...new Set([...text.matchAll(FILE_NAME)].map((match) => match[1] ?? match[2]))];
}

export function maySave(question: string): boolean {
  if (NOT_SAVING.test(question)) return false;
  return SAVING.test(question) || fileNamesIn(question).length > 0;
}
