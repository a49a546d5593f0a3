// Markdown is indexed as it is written, but for what a reader of the rendered page would not read.
import { marked } from "./raised.ts";

/** A file inside the text, such as a picture. Some editors break it into lines. */
const DATA_ADDRESS =
  /data:[\w/+.;=-]{0,100};base64,[\w+/=%-]*(\r?\n[\w+/=]{40,}$)*(\r?\n[\w+/=]+(?=[)"'>]))?/gm;

/** In these, marks are shown as they are. */
const CODE = /^ *(`{3,}|~{3,})(?![^\n]*`)[^]*?(?:^ *\1|(?![^]))|(`+)[^`\n]+\2/gm;

export const withoutEmbeddedFiles = (text: string): string => text.replace(DATA_ADDRESS, "");

function prose(text: string): string {
  return text
    .replace(/(?<![~\\])~~(?=[^\s~])(?:[^~\n]|~(?!~)|\n(?!\s*\n)){1,5000}?(?<=\S)~~ ?/g, "")
    .replace(/<(del|s|strike)>[^]{0,5000}?<\/\1> ?/gi, "")
    .replace(
      /<(sup|sub)>([^<\n]*)<\/\1>/gi,
      (_, tag: string, inner: string, at: number, all: string) =>
        marked(/sup/i.test(tag) ? "raised" : "lowered", inner, all.slice(Math.max(0, at - 30), at)),
    );
}

export function markdownText(written: string): string {
  const text = withoutEmbeddedFiles(written);
  let result = "";
  let from = 0;
  for (const { 0: code, index } of text.matchAll(CODE)) {
    result += prose(text.slice(from, index)) + code;
    from = index + code.length;
  }
  return result + prose(text.slice(from));
}
