import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { SiteFile } from "./site.ts";

/** The Open Font License asks that its text go wherever the fonts do. */
export const fontLicences = (): SiteFile[] =>
  ["fraunces", "ibm-plex-mono", "ibm-plex-sans"].map((font) => {
    const folder = dirname(createRequire(import.meta.url).resolve(`@fontsource/${font}`));
    return { path: `assets/${font}-licence.txt`, body: readFileSync(join(folder, "LICENSE")) };
  });
