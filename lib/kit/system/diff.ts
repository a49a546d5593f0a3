import { structuredPatch } from "diff";

/** Characters that a reader could not see, or that could redraw a terminal. */
const HIDDEN =
  /[^\P{Cc}\n\t]|[\p{Bidi_Control}\p{Zl}\p{Zp}\u200b\u2060\ufeff\u{e0000}-\u{e007f}]/gu;

/** What changed, with - before old lines and + before new ones. Hidden characters are spelt out. */
export function diffText(before: string, after: string): string {
  const asLines = (text: string): string => text && `${text}\n`;
  const { hunks } = structuredPatch("", "", asLines(before), asLines(after), "", "", {
    context: 3,
  });
  const shown = hunks.map(({ lines }) =>
    lines.map((line) => `${line[0]} ${line.slice(1)}`).join("\n"),
  );
  const spell = (character: string): string => `\\u{${character.codePointAt(0)!.toString(16)}}`;
  return shown.join("\n  …\n").replace(HIDDEN, spell) || "No change.";
}
