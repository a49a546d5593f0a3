// A static host cannot redirect, so each old address of the manual holds a page that does.
import type { SiteFile } from "../generate/site.ts";
import { docUrl, MOVED_DOCS } from "../generate/urls.ts";
import { html } from "../render/html.ts";

export const redirectPages = (): SiteFile[] =>
  [...MOVED_DOCS].map(([slug, moved]) => {
    const url = `../../${docUrl(moved)}#${moved.section}`;
    const page = html`<!doctype html>
      <html lang="en">
        <meta charset="utf-8" />
        <title>This page has moved</title>
        <link rel="icon" href="data:," />
        <noscript><meta http-equiv="refresh" content="0; url=${url}" /></noscript>
        <a href="${url}">This page has moved.</a>
        <script>
          const url = new URL(document.links[0].href);
          url.hash = location.hash || url.hash;
          location.replace(url);
        </script>
      </html>`;
    return { path: `${docUrl({ slug })}index.html`, body: page.markup };
  });
