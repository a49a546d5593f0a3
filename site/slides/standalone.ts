// A deck as one HTML file, with its script, styles, fonts and pictures inside.
import type { Lesson } from "../../lib/kit/lesson/notebook.ts";
import type { Site } from "../generate/site.ts";
import { pageContext } from "../render/context.ts";
import type { DeckAssets } from "./assets.ts";
import { renderDeck, type DeckOptions } from "./deck.ts";

const TYPES: Record<string, string> = {
  ".js": "text/javascript;charset=utf-8",
  ".css": "text/css;charset=utf-8",
  ".svg": "image/svg+xml",
  ".jpg": "image/jpeg",
};

const dataUrl = (bytes: Uint8Array, ending: string): string =>
  `data:${TYPES[ending] ?? `image/${ending.slice(1)}`};base64,${Buffer.from(bytes).toString("base64")}`;

export function standaloneDeck(
  lesson: Lesson,
  site: Site,
  assets: DeckAssets,
  options: DeckOptions = {},
): Promise<string> {
  const context = pageContext({ ...site, addMedia: dataUrl }, "", `notebooks/${lesson.slug}.ipynb`);
  return renderDeck(lesson, { ...context, root: "" }, assets, options);
}
