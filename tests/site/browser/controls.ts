import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { root } from "../../../lib/kit/system/settings.ts";
import { readSource } from "../../../scripts/course/files.ts";
import { SAMPLE_CODE } from "../sample-lesson.ts";
import { built, SAMPLE, tabTo, visit } from "./harness.ts";

async function copied(page, block): Promise<string> {
  await block.locator("[data-copy]").click();
  await block.getByText("Copied").waitFor();
  // Windows' clipboard has its own line ending.
  return (await page.evaluate(() => (window as any).clipboard.readText())).replaceAll("\r\n", "\n");
}
const keepClipboard = (page) => page.evaluate("window.clipboard = navigator.clipboard");

const theme = (page) =>
  page.evaluate(() =>
    parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128 ? "dark" : "light",
  );

export function controlTests() {
  it("copy the exact text of code, commands, data and tables", () =>
    visit(SAMPLE, async (page) => {
      await keepClipboard(page);
      assert.equal(await copied(page, page.locator(".cell .code").first()), SAMPLE_CODE);
      assert.match(
        await copied(page, page.locator(".figure.table")),
        /^text\tn\n".*"\t-1\n'=1\+1\t2$/,
      );

      await page.goto(built.url);
      await keepClipboard(page);
      // As on a classroom's http:// server, where there is no clipboard API.
      await page.evaluate("Object.defineProperty(navigator, 'clipboard', { value: undefined })");
      assert.match(
        await copied(page, page.locator(".block.terminal").first()),
        /^[^$]+\nnpm start$/,
      );

      await page.goto(`${built.url}lessons/03-retrieval/`);
      await keepClipboard(page);
      const data = page.locator(".files .fold", { hasText: "Download data/courses.csv" });
      await data.locator("summary").click();
      const file = readFileSync(join(root, "data/courses.csv"), "utf8");
      assert.equal(await copied(page, data), file.replaceAll("\r\n", "\n"));
      assert.equal(await page.locator("main .block:not(:has([data-copy]))").count(), 0);
    }));

  it("download the whole course from the home page and the set-up page", () =>
    visit("setup/", async (page) => {
      const button = page.getByRole("link", { name: "Download the course" });
      assert.equal(await button.count(), 1);
      await page.goto(built.url);
      await page.click(".hero >> text=Get the course");
      const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
      const files = readSource(await download.path());
      const lesson = `notebooks/${built.lessons[0].slug}.ipynb`;
      for (const path of ["package-lock.json", "scripts/run.mjs", "data/courses.csv", lesson]) {
        assert.ok(files.get(path)?.equals(readFileSync(join(root, path))), path);
      }
    }));

  it("open the tab of the reader's system, and remember another", () =>
    visit(
      "setup/",
      async (page) => {
        const shown = () => page.locator(".panel:visible").getAttribute("data-panel");
        assert.equal(await shown(), "windows");
        await tabTo(page, "[role=tab]");
        await page.keyboard.press("ArrowRight");
        assert.equal(await shown(), "macos");
        await page.reload();
        assert.equal(await shown(), "macos");
        assert.equal(await page.getAttribute("[aria-selected=true]", "data-tab"), "macos");
        await page.goto(`${built.url}setup/#linux`);
        await page.waitForSelector("#panel-linux");
        assert.equal(await shown(), "linux");

        await page.click("[data-tab=windows]");
        assert.equal(new URL(page.url()).hash, "#windows");
        await page.reload();
        assert.equal(await shown(), "windows");
        await page.goto(`${built.url}setup/#linux`);
        await page.waitForSelector("#panel-linux");
      },
      { userAgent: "Mozilla/5.0 (Windows NT 10.0; Win64; x64)" },
    ));

  it("follow the system's theme, then the reader's, from before the body exists", () =>
    visit(
      "glossary/",
      async (page) => {
        assert.equal(await theme(page), "dark");
        await tabTo(page, "[data-switch-theme]");
        await page.keyboard.press("Enter");
        assert.equal(await theme(page), "light");
        await page.addInitScript(`new MutationObserver(() => {
          if (document.body) window.firstTheme ??= document.documentElement.dataset.theme ?? "none";
        }).observe(document, { childList: true, subtree: true })`);
        await page.reload();
        assert.equal(await page.evaluate("window.firstTheme"), "light");
        assert.equal(await theme(page), "light");
      },
      { colorScheme: "dark" },
    ));

  it("search from the keyboard alone, forgiving a slip", () =>
    visit("glossary/", async (page) => {
      await page.keyboard.press("/");
      await page.keyboard.type("qqqzzzxxx");
      await page.getByText("Nothing found for “qqqzzzxxx”").waitFor();
      await page.keyboard.press("Escape");
      assert.equal(await page.isVisible("dialog"), false);

      await page.keyboard.press("Control+k");
      await page.keyboard.type("model");
      await page.waitForSelector("#hit-1");
      await page.keyboard.press("ArrowDown");
      assert.equal(await page.getAttribute("[aria-selected=true]", "id"), "hit-1");

      await page.fill("dialog input", "quokafish");
      assert.equal(await page.textContent("#hit-0 mark"), "quokkafish");
      await page.keyboard.press("Enter");
      await page.waitForURL(`${built.url}${SAMPLE}#marsupials`);
    }));

  it("bring the current lesson into view in a list that is taller than the window", () =>
    visit(
      SAMPLE,
      async (page) => {
        await page.waitForFunction(() => {
          const { top, bottom } = document
            .querySelector(".rail [aria-current]")!
            .getBoundingClientRect();
          return top > 0 && bottom <= innerHeight && scrollY === 0;
        });
      },
      { viewport: { width: 1400, height: 300 } },
    ));

  it("let the keyboard skip to the text", () =>
    visit(SAMPLE, async (page) => {
      for (const key of ["Tab", "Enter", "Tab"]) await page.keyboard.press(key);
      assert.equal(await page.textContent(":focus"), "Download the notebook");
    }));
}
