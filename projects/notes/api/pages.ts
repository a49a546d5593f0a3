// The web pages. Their TypeScript loses its types on the way out, so there is no build step.
import { readdir, readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import type { FastifyInstance } from "fastify";
import { APP } from "../core/app.ts";

const WEB = join(import.meta.dirname, "..", "web");
const PAGES = { "/": "notes", "/chat": "chat", "/docs": "docs" };
const TYPES: Record<string, string> = {
  ".ts": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const read = (name: string): Promise<string> => readFile(join(WEB, name), "utf8");
const escaped = (text: string): string => text.replace(/[&<>"]/g, (it) => `&#${it.charCodeAt(0)};`);

export async function addPages(app: FastifyInstance): Promise<void> {
  const hidden = { schema: { hide: true } };
  for (const [path, page] of Object.entries(PAGES)) {
    app.get(path, hidden, async (_request, reply) => {
      const [layout, main] = await Promise.all([read("layout.html"), read(`${page}.html`)]);
      const html = layout
        .replace("<!-- main -->", () => main)
        .replace(`data-page="${page}"`, 'aria-current="page"')
        .replaceAll("%PAGE%", page)
        .replaceAll("%NAME%", () => escaped(APP.name));
      return reply.type("text/html; charset=utf-8").send(html);
    });
  }
  // A route for each file that is there, so no request can name any other.
  for (const name of await readdir(WEB)) {
    const type = TYPES[extname(name)];
    if (!type) continue;
    app.get(`/web/${name}`, hidden, async (_request, reply) => {
      let text = await read(name);
      if (name.endsWith(".ts")) {
        const { transform } = await import("esbuild");
        text = (await transform(text, { loader: "ts" })).code;
      }
      return reply.type(`${type}; charset=utf-8`).send(text);
    });
  }
}
