import { generators } from "../registry.ts";
import { searchIndex } from "./search-index.ts";
import type { Site, SiteFile } from "./site.ts";

/** Every file of the site but those that Vite bundles. */
export async function generateFiles(site: Site): Promise<SiteFile[]> {
  const files: SiteFile[] = [];
  for (const generator of generators) files.push(...(await generator(site)));
  return [...files, searchIndex(files), ...[...site.media].map(([path, body]) => ({ path, body }))];
}
