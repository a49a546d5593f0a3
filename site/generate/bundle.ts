// Vite bundles the scripts, style sheets and fonts. It never sees a page.
import { join } from "node:path";
import { build, type InlineConfig, type Manifest, type Rolldown } from "vite";
import { html, type Html } from "../render/html.ts";
import { siteDir, type Assets, type SiteFile } from "./site.ts";

const MANIFEST = "manifest.json";

export const viteConfig: InlineConfig = {
  root: siteDir,
  configFile: false,
  envDir: false,
  publicDir: false,
  logLevel: "warn",
};

export function assetTag(url: string): Html {
  if (url.endsWith(".css")) return html`<link rel="stylesheet" href="${url}" />`;
  if (url.endsWith(".woff2"))
    return html`<link rel="preload" as="font" href="${url}" crossorigin />`;
  return html`<script type="module" src="${url}"></script>`;
}

export async function bundle(entries: string[]): Promise<{ files: SiteFile[]; assets: Assets }> {
  const { output } = (await build({
    ...viteConfig,
    base: "./",
    build: {
      write: false,
      manifest: MANIFEST,
      modulePreload: false,
      assetsInlineLimit: 0,
      // Whatever is large loads on request, and the tests hold pages to their budget.
      chunkSizeWarningLimit: 2000,
      // The first versions with light-dark(), which a rewrite for older ones would break.
      cssTarget: ["chrome123", "firefox120", "safari17.5"],
      rolldownOptions: { input: entries.map((entry) => join(siteDir, entry)) },
    },
  })) as Rolldown.RolldownOutput;
  const files = output.map((file) => ({
    path: file.fileName,
    body: file.type === "chunk" ? file.code : file.source,
  }));
  const manifest: Manifest = JSON.parse(String(files.find(({ path }) => path === MANIFEST)!.body));

  function pathsOf(entry: string): string[] {
    if (!manifest[entry]) throw new Error(`Add "${entry}" to clientEntries in site/registry.ts.`);
    // A font that is there for the first paint spares the page a second layout.
    const fonts = (manifest[entry].assets ?? []).filter((path) => path.endsWith(".woff2"));
    return [...(manifest[entry].css ?? []), manifest[entry].file, ...fonts];
  }
  return {
    files: files.filter(({ path }) => path !== MANIFEST),
    assets: (root, ...names) =>
      html`${names.flatMap(pathsOf).map((path) => assetTag(root + path))}`,
  };
}
