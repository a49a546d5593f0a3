// The data that a lesson reads and the finished files that it builds, folded away at its end.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { formatBytes } from "../../lib/kit/system/meter.ts";
import { joinText, type Lesson } from "../../lib/kit/lesson/notebook.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { readText } from "../generate/site.ts";
import { renderCode } from "../render/code.ts";
import type { PageContext } from "../render/context.ts";
import { html, type Html } from "../render/html.ts";
import { renderHeading } from "../render/markdown.ts";
import { foldedFile } from "./lesson-cells.ts";

/** A larger data set would take the page over its budget, and is offered as a download. */
const LARGEST_SHOWN = 24_000;

function dataSets({ notebook }: Lesson): string[] {
  const text = notebook.cells.map(({ source }) => joinText(source)).join("\n");
  const dir = join(root, "data");
  return (existsSync(dir) ? readdirSync(dir) : [])
    .filter((name) => /\.(csv|tsv|json|jsonl|txt)$/.test(name) && text.includes(`data/${name}`))
    .map((name) => `data/${name}`);
}

function twins({ notebook }: Lesson): string[] {
  const files = notebook.cells.flatMap(({ metadata }) => metadata.workbook?.twin ?? []);
  const isSource = (file: string) => /^(lib|projects)(\/[\w-]+)+\.ts$/.test(file);
  return [...new Set(files)].filter((file) => isSource(file) && existsSync(join(root, file)));
}

function renderData(file: string, context: PageContext): Html {
  const bytes = readFileSync(join(root, file));
  const url = context.root + context.site.addMedia(bytes, extname(file));
  const text = bytes.toString();
  const shown = bytes.length <= LARGEST_SHOWN && !/[\uFFFD\0]/.test(text);
  return foldedFile(file, `data, ${formatBytes(bytes.length)}`, [
    shown && renderCode(text, extname(file).slice(1), { label: file }),
    html`<p><a href="${url}" download="${file.replace("data/", "")}">Download ${file}</a></p>`,
  ]);
}

function renderSource(file: string): Html {
  const source = readText(join(root, file)).trimEnd();
  const note = `complete source, ${source.split("\n").length} lines`;
  return foldedFile(file, note, renderCode(source, "ts", { label: file }));
}

export function lessonFiles(lesson: Lesson, context: PageContext): Html | undefined {
  const files = [
    ...dataSets(lesson).map((file) => renderData(file, context)),
    ...twins(lesson).map(renderSource),
  ];
  if (files.length === 0) return undefined;
  return html`${renderHeading(context, 2, "This lesson's files")}
    <div class="files">${files}</div>`;
}
