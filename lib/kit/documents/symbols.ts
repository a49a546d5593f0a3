// Ticks and boxes are often letters of a symbol font, or codes in Unicode's private area.
import { codePoint } from "dingbat-to-unicode";

/** A check box, as Markdown writes it. */
export const box = (isTicked: boolean): string => (isTicked ? "[x]" : "[ ]");

/** Writes the many characters that show a check box in that one way, which any tokenizer knows. */
export const plainBoxes = (text: string): string =>
  text.replace(/[☑☒⊠⌧🗵🗷🗹]\ufe0f?/gu, box(true)).replace(/[☐🞎]/gu, box(false));

/** What a character looks like in a font such as Wingdings. In other fonts it stays as it is. */
export function symbolIn(font: string, character: string): string {
  const [, name, number] = /(Wingdings|Webdings|Symbol)[ -]?([23])?/i.exec(font) ?? [];
  const code = character.codePointAt(0)!;
  const isPrivate = code >> 8 === 0xf0;
  if (!name || !(isPrivate || (code < 256 && /dings/i.test(name)))) return character;
  return codePoint(number ? `${name} ${number}` : name, code & 0xff)?.string ?? character;
}
