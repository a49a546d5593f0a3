// Makes a few lessons' pages, decks and starters in memory, and finds what is wrong with them.
import { join } from "node:path";
import { writeFile } from "atomically";
import type { Page } from "playwright-core";
import type { Lesson } from "../../lib/kit/lesson/notebook.ts";
import { launchBrowser } from "../generate/browser.ts";
import { contentType } from "../generate/content-type.ts";
import { loadSite, type SiteFile, type SiteOptions } from "../generate/site.ts";
import { lessonUrl } from "../generate/urls.ts";
import { clientEntries, lessonGenerators } from "../registry.ts";
import { html } from "../render/html.ts";
import { deckUrl } from "../slides/deck.ts";
import { starterOf } from "../starters/starter.ts";
import { layoutFaults, pageFaults, PHONE, PROJECTOR, ready, splitSlides } from "./layout.ts";
import { starterFaults } from "./starter.ts";

export interface CheckOptions extends SiteOptions {
  /** Leaves out whatever needs a browser. */
  quick?: boolean;
  /** A folder for a picture of each whole deck. */
  pictures?: string;
}

export interface CheckReport {
  faults: string[];
  /** Worth a look, but nothing that fails the tests. */
  remarks: string[];
}

/** No request leaves the browser: each is answered from memory. */
const ORIGIN = "http://127.0.0.1/";

const CONTACT_SHEET = `
  html, body, .reveal { width: auto !important; height: auto !important }
  html.reveal-print .reveal .slides {
    display: grid !important; grid-template-columns: repeat(4, 1280px); gap: 24px;
    width: max-content !important; zoom: 0.375 !important; background: gray;
  }`;

async function measure(page: Page, lesson: Lesson, report: CheckReport): Promise<void> {
  const about = (part: string) => (text: string) => `${lesson.slug}, ${part}${text}`;
  await page.setViewportSize(PHONE);
  await page.goto(`${ORIGIN}${lessonUrl(lesson)}index.html`);
  report.faults.push(...(await pageFaults(page)).map(about("the page ")));
  await page.setViewportSize(PROJECTOR);
  await page.goto(`${ORIGIN}${deckUrl(lesson)}index.html`);
  await ready(page);
  report.faults.push(...(await layoutFaults(page)).faults.map(about("")));
  const splits = (await splitSlides(page)).map(([title, n]) => `"${title}" takes ${n} slides`);
  report.remarks.push(...splits.map(about("")));
}

async function photograph(page: Page, lesson: Lesson, dir: string): Promise<string> {
  await page.goto(`${ORIGIN}${deckUrl(lesson)}index.html?print-pdf`);
  await ready(page);
  await page.setViewportSize({ width: 1947, height: 720 });
  await page.addStyleTag({ content: CONTACT_SHEET });
  const path = join(dir, `${lesson.slug}.png`);
  await writeFile(path, await page.screenshot({ fullPage: true }));
  return path;
}

export async function checkLessons(options: CheckOptions): Promise<CheckReport> {
  const bundled = options.quick
    ? { files: [], assets: () => html`` }
    : await (await import("../generate/bundle.ts")).bundle(clientEntries);
  const site = loadSite(bundled.assets, options);
  const files: SiteFile[] = [...bundled.files];
  for (const generator of lessonGenerators) files.push(...(await generator(site)));
  const report: CheckReport = { faults: [...site.warnings], remarks: [] };
  for (const lesson of site.chosen) {
    const faults = starterFaults(await starterOf(lesson));
    report.faults.push(...faults.map((fault) => `${lesson.slug}, the starter ${fault}`));
  }
  if (options.quick) return report;

  const bodies = new Map([...files.map(({ path, body }) => [path, body] as const), ...site.media]);
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ reducedMotion: "reduce" });
    page.setDefaultTimeout(180_000);
    await page.route("**", (route) => {
      const path = new URL(route.request().url()).pathname.slice(1);
      const body = bodies.get(path);

      return body
        ? route.fulfill({ body: Buffer.from(body), contentType: contentType(path) })
        : route.abort();
    });
    for (const lesson of site.chosen) {
      await measure(page, lesson, report);
      if (!options.pictures) continue;
      report.remarks.push(`Wrote ${await photograph(page, lesson, options.pictures)}`);
    }
  } finally {
    await browser.close();
  }
  return report;
}
