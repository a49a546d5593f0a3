import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFile } from "atomically";
import { command } from "../../lib/kit/system/command.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { launchBrowser } from "../../site/generate/browser.ts";
import { escape } from "../../site/render/html.ts";

const HELP = `
Usage: node scripts/run.mjs scripts/samples/handbook-pdf.ts

Prints data/handbook.txt to data/handbook.pdf. A form feed in the text starts a new page.
`;

/** With the running head and the tables, these give a reader of PDFs something to get wrong. */
const TWO_COLUMN_PAGES = [7, 8, 11];

const STYLE = `
  body { margin: 0; font: 11pt/1.45 "Liberation Serif", "Times New Roman", serif }
  h1 { margin: 0 0 14pt; font: bold 20pt "Liberation Sans", Arial, sans-serif }
  section + section { break-before: page }
  p { margin: 0 0 9pt }
  .columns { columns: 2; column-gap: 9mm }
  table { margin: 0 0 12pt; border-collapse: collapse }
  td { padding: 2pt 24pt 2pt 0; border-bottom: 0.5pt solid #999 }
  tr:first-child { font-weight: bold }
`;

function block(text: string): string {
  if (!text.includes(" | ")) return `<p>${text}</p>`;
  const rows = text.split("\n").map((row) => `<tr><td>${row.replaceAll(" | ", "<td>")}`);
  return `<table>${rows.join("")}</table>`;
}

function section(text: string, index: number): string {
  const [title, ...blocks] = escape(text.trim()).split("\n\n");
  const layout = TWO_COLUMN_PAGES.includes(index + 1) ? "columns" : "";
  return `<section><h1>${title}</h1><div class="${layout}">${blocks.map(block).join("")}</div></section>`;
}

const margin = (html: string): string =>
  `<div style="width: 100%; font: 8pt Arial, sans-serif; text-align: center">${html}</div>`;

await command(HELP, {}, async () => {
  const sections = readFileSync(join(root, "data", "handbook.txt"), "utf8").split("\f");
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    const head = `<title>Skerrow Island Field Station Handbook</title><style>${STYLE}</style>`;
    await page.setContent(`<html lang="en">${head}${sections.map(section).join("")}`);
    const pdf = await page.pdf({
      format: "A4",
      margin: { top: "28mm", bottom: "26mm", left: "24mm", right: "24mm" },
      displayHeaderFooter: true,
      headerTemplate: margin("The Skerrow Trust: a handbook for residents"),
      footerTemplate: margin('Page <span class="pageNumber"></span>'),
    });
    await writeFile(join(root, "data", "handbook.pdf"), pdf);
  } finally {
    await browser.close();
  }
});
