// What a message says, as far as patterns can tell. They are English.

const POLITE = /^(?:(?:please|hey|ok|okay|also|now|and|(?:can|could|would|will) you)[,\s]+)*/i;

const ASKS_TO_ADD = new RegExp(
  "^(?:(?:add|create|make|take|write|save)(?: an?| this)?(?: new)? note|new note|note to self|" +
    "(?:jot|write|note)(?: this)? down|(?:don['’]?t|do not)(?: let me)? forget|remind me|" +
    "remember|todo|add|note|save)(?:\\s*:\\s*|,?\\s+|$)(?:(?:to|that|of|saying) )?",
  "i",
);

export const withoutPoliteness = (message: string): string => message.trim().replace(POLITE, "");

/** The text after "remember to", "add a note:" and the like. Undefined if it starts otherwise. */
export function textToAdd(message: string): string | undefined {
  const request = withoutPoliteness(message);
  if (!ASKS_TO_ADD.test(request) || /^remind me (what|when|where|who|which|how)\b/i.test(request)) {
    return undefined;
  }
  const text = request.replace(ASKS_TO_ADD, "");
  return request === message.trim() ? text : text.replace(/\?$/, "");
}

export const isQuestion = (message: string): boolean =>
  /\?\s*$|^(what|when|where|who|which|why|how|(did|do|have) i)\b/i.test(message.trim());

/** "Where is my key?" is not something to save, and "Can you note where my key is?" may be. */
export const mayAdd = (message: string): boolean =>
  !isQuestion(message) ||
  textToAdd(message) !== undefined ||
  /\b(can|could|would|will) you\b.*\b(note|save|add|remember|write|jot|keep|put)\b/i.test(message);

/** Only a plain yes is consent. */
export function consentIn(message: string): boolean | undefined {
  const words = message.trim().replace(/[.!]$/, "");
  if (/^(y|yes|yep|yeah|ok|okay|sure)(,? (please|delete it|do it))?$/i.test(words)) return true;
  return /^(n|no|nope|cancel|keep it)(,? (thanks|keep it))?$/i.test(words) ? false : undefined;
}
