// The plain commands, which work without a model. They are English. Whatever is not clearly one
// of them is left to the model, or changes nothing.

const POLITE = /^(?:(?:please|hey|ok|okay|also|now|and|(?:can|could|would|will) you)[,\s]+)*/i;

const ADD_COMMAND = new RegExp(
  "^(?:(?:add|create|make|take|write|save)(?: an?| this)?(?: new)? note|new note|note to self|" +
    "(?:jot|write|note)(?: this)? down|(?:don['’]?t|do not)(?: let me)? forget|remind me|" +
    "remember|todo|add|note|save)(?:(?<colon>\\s*:\\s*|\\s+[–—-]\\s+)|,?\\s+|$)",
  "i",
);

const QUESTION_WORD = /^(what|when|where|who|whose|which|why|how|whether|(did|do|have) i)\b/i;

export const withoutPoliteness = (message: string): string => message.trim().replace(POLITE, "");

export const isQuestion = (message: string): boolean =>
  /[?？]\W*$/.test(message) || QUESTION_WORD.test(message.trim());

/** What follows "add", "remember" and the like, whether it is a note or a question. */
export const afterAddCommand = (message: string): string | undefined =>
  ADD_COMMAND.test(withoutPoliteness(message))
    ? withoutPoliteness(message).replace(ADD_COMMAND, "")
    : undefined;

/** The text of a plain command to add. Undefined if the message is none, or may be a question. */
export function textToAdd(message: string): string | undefined {
  const request = withoutPoliteness(message);
  const command = ADD_COMMAND.exec(request);
  if (!command) return undefined;
  const rest = request.slice(command[0].length);
  // After a colon every word is the note's.
  if (command.groups!.colon) return rest;
  // Only in lower case, since "To Kill a Mockingbird" is a title.
  const link = /^(add|save|todo)\W*$/i.test(command[0]) ? "" : /^(to|that|saying) /.exec(rest)?.[0];
  const isRequest = /\byou\b/i.test(message.trim().slice(0, -request.length));
  const text = rest.slice(link?.length ?? 0);
  const hasMark = /[?？]\W*$/.test(text);
  // "Remember" and "remind me" also ask for something that is already known.
  const mayAsk = /^rem/i.test(request) && link !== "to ";
  if (mayAsk && (hasMark || QUESTION_WORD.test(rest))) return undefined;
  if (mayAsk && /^remind/i.test(request) && !link) return undefined;
  if (isRequest) return text.replace(/\?$/, "");
  return hasMark && link !== "to " ? undefined : text;
}

/** "Where is my key?" is not something to save, and "Can you note where my key is?" may be. */
export const mayAdd = (message: string): boolean =>
  !isQuestion(message) ||
  textToAdd(message) !== undefined ||
  /\b(can|could|would|will) you\b/i.test(message);

const YES = "y|yes|yep|yeah|ok|okay|sure|go ahead|do it";
const NO = "n|no|nope|cancel|keep it|forget it|never mind";
const PLAIN_YES = new RegExp(`^(${YES})( (${YES}|please|thanks|delete it))*$`, "i");
const PLAIN_NO = new RegExp(`^(${NO})( (${NO}|thanks))*$`, "i");

/** A plain yes or no, as the buttons send it. The model reads any other reply. */
export function consentIn(message: string): boolean | undefined {
  const words = message.replace(/[\s,.!]+/g, " ").trim();
  if (PLAIN_YES.test(words)) return true;
  return PLAIN_NO.test(words) ? false : undefined;
}
