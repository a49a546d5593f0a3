import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { it } from "node:test";
import { serveSite } from "../../../site/generate/dev-server.ts";
import { sampleNotebook, writeSample } from "../sample-lesson.ts";
import { SAMPLE, visit } from "./harness.ts";

export function devServerTests() {
  it("reloads an open page when its notebook is damaged, and when it is saved again", async (t) => {
    const dir = mkdtempSync(join(tmpdir(), "workbook-dev-"));
    writeSample(dir);
    const server = await serveSite(0, { notebooksDir: dir });
    t.after(async () => {
      await server.close();
      rmSync(dir, { recursive: true });
    });
    await visit(
      "glossary/",
      async (page) => {
        // A save that comes before the page is listening would be missed.
        const listening = () =>
          page.waitForEvent("console", (line) => line.text() === "[vite] connected.");
        await page.goto("about:blank");
        await Promise.all([listening(), page.goto(server.url + SAMPLE.slice(0, -1))]);
        await page.click("[data-step=next]");
        assert.equal(await page.getAttribute(".run .node.active", "data-node"), "agent");

        const reloaded = listening();
        writeFileSync(join(dir, "99-sample.ipynb"), "{");
        await reloaded;
        assert.match(await page.innerText("body"), /99-sample.ipynb is not a notebook/);
        writeSample(dir, sampleNotebook("Edited"));
        await page.waitForSelector("h1:text('Edited')");
      },
      { siteUrl: server.url, expectedError: /status of (500|404).*(99-sample\/|favicon.ico)$/ },
    );
  });
}
