// Catalogues are exported from web pages, so their values hold HTML tags and entities.
import { createRequire } from "node:module";
import { decodeHTMLStrict } from "entities/decode";
import type { compile, compiledFunction } from "html-to-text";
import { tidyValue } from "./csv.ts";

/** A closing tag, or one that needs none. "The <div> element" and "a < b" are not markup. */
const MARKUP = /<\/[a-z][a-z\d]*>|<(br|p|li|hr) ?\/?>/i;

let toText: compiledFunction | undefined;

function loadConverter(): compiledFunction {
  const library = createRequire(import.meta.url)("html-to-text") as { compile: typeof compile };
  const blocks = ["h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "tr", "td", "th"];
  return library.compile({
    wordwrap: false,
    limits: { maxDepth: 100 },
    selectors: [
      { selector: "a", format: "inline" },
      { selector: "img", format: "skip" },
      { selector: "hr", format: "block" },
      { selector: "ul", options: { itemPrefix: "- " } },
      ...blocks.map((selector) => ({ selector, format: "block" })),
    ],
  });
}

const decodeOnce = (text: string): string =>
  MARKUP.test(text) ? (toText ??= loadConverter())(text) : decodeHTMLStrict(text);

/** A value as a reader of the web page saw it. Many exports are encoded twice: "&amp;amp;". */
export const plainText = (value: string): string =>
  /[&<]/.test(value) ? tidyValue(decodeOnce(decodeOnce(value))) : value;
