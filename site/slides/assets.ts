// One classic script and one style sheet with its fonts inside. A browser refuses the modules that
// Vite makes when a page is opened from a folder, so the decks are bundled apart from the site.
import { join } from "node:path";
import { build } from "esbuild";

export interface DeckAssets {
  script: Uint8Array;
  styles: Uint8Array;
}

const BANNER = `/*! Holds reveal.js (MIT licence, © Hakim El Hattab and contributors). */`;
const FONT_BANNER = `/*! Holds the fonts Fraunces, IBM Plex Sans and IBM Plex Mono (SIL Open Font License 1.1). */`;

export async function bundleDeckAssets(): Promise<DeckAssets> {
  const { outputFiles } = await build({
    entryPoints: ["client/main.ts", "styles/deck.css"].map((file) =>
      join(import.meta.dirname, file),
    ),
    outdir: "unwritten",
    write: false,
    bundle: true,
    minify: true,
    format: "iife",
    loader: { ".woff2": "dataurl" },
    banner: { js: BANNER, css: `${BANNER}\n${FONT_BANNER}` },
    logLevel: "silent",
  });
  const ending = (text: string) => outputFiles.find(({ path }) => path.endsWith(text))!.contents;
  return { script: ending(".js"), styles: ending(".css") };
}
