// The limit on write_text: it is offered only when the user's own words allow a file. The model
// still decides whether to use it. Asked whether a message allows saving, a small model says yes.
import { fileNamesIn } from "./file-name.ts";

const SAVING =
  /\b(save|store|export|jot|note (\w+ ){0,3}down|write (\w+ ){0,3}down|(a|the|new|text|my) file|(make|take|keep) a note)\b/i;
const NOT_SAVING =
  /\b(don['’]?t|do not|never|no need to|without|rather not)( \w+){0,2} (sav|stor|writ|creat|export)/i;

/** A file name allows saving in any language. */
export function maySave(question: string): boolean {
  if (NOT_SAVING.test(question)) return false;
  return SAVING.test(question) || fileNamesIn(question).length > 0;
}

/** The names that a request allows. Left to choose one, a small model copies an example's. */
export function allowedFileNames(question: string): string[] {
  if (!maySave(question)) return [];
  const names = fileNamesIn(question);
  return names.length > 0 ? names : ["note.txt"];
}
