// Writes decks as files to carry or hand out.
import { join } from "node:path";
import { writeFile } from "atomically";
import type { Browser } from "playwright-core";
import { codeOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import { launchBrowser } from "../generate/browser.ts";
import { loadSite, type SiteOptions } from "../generate/site.ts";
import { html } from "../render/html.ts";
import { bundleDeckAssets } from "./assets.ts";
import type { DeckOptions } from "./deck.ts";
import { standaloneDeck } from "./standalone.ts";

export interface ExportOptions extends DeckOptions, SiteOptions {
  format: "pdf" | "html";
  dir: string;
  /** In a PDF, a page of speaker notes follows each slide. */
  withNotes?: boolean;
  onFile?: (path: string) => void;
}

const PATIENCE_MS = 180_000;

async function print(browser: Browser, deck: string, withNotes = false): Promise<Buffer> {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 720 },
    colorScheme: "light",
  });
  try {
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`about:blank?print-pdf${withNotes ? "&with-notes" : ""}`);
    await page.setContent(deck);
    await page.waitForSelector("html[data-ready]", { state: "attached" });
    return await page.pdf({
      preferCSSPageSize: true,
      printBackground: true,
      tagged: true,
      outline: true,
    });
  } finally {
    await page.close();
  }
}

async function save(path: string, content: string | Buffer): Promise<void> {
  try {
    await writeFile(path, content, { timeout: 1000 });
  } catch (error) {
    throw new WorkbookError(
      `${path} cannot be written (${codeOf(error)}).`,
      "Close it if a viewer has it open, or name another folder with --out.",
    );
  }
}

export async function exportDecks(
  options: ExportOptions,
): Promise<{ files: string[]; warnings: string[] }> {
  const site = loadSite(() => html``, options);
  const assets = await bundleDeckAssets();
  const browser = options.format === "pdf" ? await launchBrowser() : undefined;
  // Each variant has a name of its own, so that a handout is never the instructor's file by mistake.
  const variant = options.forStudents ? "-student" : options.withNotes ? "-notes" : "";
  const files: string[] = [];
  try {
    for (const lesson of site.chosen) {
      const deck = await standaloneDeck(lesson, site, assets, options);
      const path = join(options.dir, `${lesson.slug}${variant}.${options.format}`);
      await save(path, browser ? await print(browser, deck, options.withNotes) : deck);
      files.push(path);
      options.onFile?.(path);
    }
  } finally {
    await browser?.close();
  }
  return { files, warnings: [...site.warnings] };
}
