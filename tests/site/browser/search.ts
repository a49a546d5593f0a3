import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import ts from "typescript";
import { joinText } from "../../../lib/kit/lesson/notebook.ts";
import { root } from "../../../lib/kit/system/settings.ts";
import { createSearch } from "../../../site/client/search.ts";
import { readExerciseHelp } from "../../../site/generate/exercises.ts";
import { plainText } from "../../../site/render/markdown.ts";
import { isText, nodesOf, parse } from "../../../site/starters/syntax.ts";
import { built, visit } from "./harness.ts";

/** Stands for what varies in a message. */
const OWN = "/Users/kim/Desktop/course";
const STACK = `at async main (file://${OWN}/lib/graph.ts:41:7)`;

/** Every heading of the troubleshooting page, and each error that a lesson has a heading for. */
function errorHeadings(): string[] {
  const manual = readFileSync(join(root, "site/docs/troubleshooting.md"), "utf8");
  const lessons = built.lessons
    .flatMap(({ notebook }) => notebook.cells.map(({ source }) => joinText(source)))
    .join("\n");
  const found = [...manual.matchAll(/^### (.+)/gm), ...lessons.matchAll(/^### (`[^`]+`)$/gm)];
  return [...new Set(found.map(([, heading]) => plainText(heading)))];
}

function printed(node: ts.Node): string {
  if (!ts.isTemplateExpression(node)) return isText(node) ? node.text : "";
  return [node.head, ...node.templateSpans.map(({ literal }) => literal)]
    .map(({ text }) => text)
    .join(OWN);
}

/** The texts in the product's source. Those that one call takes, as a problem and its fix, are joined. */
function productMessages(): string[] {
  const files = ["lib", "projects", "scripts"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .filter((file) => /\.(ts|mjs)$/.test(file) && !/node_modules|\.test\./.test(file))
      .map((file) => join(root, folder, file)),
  );
  const isCall = (node: ts.Node) => ts.isNewExpression(node) || ts.isCallExpression(node);
  return files
    .flatMap((file) => nodesOf(parse(readFileSync(file, "utf8"))))
    .filter((node) => !node.parent || !isCall(node.parent))
    .map((node) => (isCall(node) ? (node.arguments ?? []).map(printed).join(" ") : printed(node)))
    .filter((text) => text.length > 10 && text.length < 600);
}

async function paste(page, text: string): Promise<void> {
  await page.keyboard.press("Control+k");
  await page.fill("dialog input", text);
  await page.waitForSelector("#hit-0");
}

export function searchTests() {
  it("finds each error's passage from the error as it is printed", (t) => {
    const search = createSearch(JSON.parse(readFileSync(join(built.dir, "search.json"), "utf8")));
    const messages = productMessages();
    const cases = errorHeadings().flatMap((heading) => {
      const fixed = heading.split(/…|\d[\d.]*/).map((part) => part.trim());
      const own = messages
        .filter((text) => text.startsWith(fixed[0] || OWN))
        .filter((text) => fixed.every((part) => text.includes(part)));
      // The source does not hold the errors of libraries, or a message that is put together.
      const thrown = `Error: ${heading.replaceAll("…", OWN).replace(/\d+/g, "7")} ${STACK}`;
      return [thrown, ...own].map((query, i) => ({ heading, query, isOwn: i > 0 }));
    });
    const places = cases.map(({ heading, query }) =>
      search(query).findIndex((hit) => hit.heading === heading),
    );
    const fromSource = cases.filter(({ isOwn }) => isOwn).length;
    const first = places.filter((place) => place === 0).length;
    t.diagnostic(`${first} of ${cases.length} first; ${fromSource} are from the source`);
    assert.ok(fromSource > 20);
    // Two lessons may word one error in two ways, and one message may hold two headings.
    assert.deepEqual(
      cases.filter((_, i) => places[i] < 0 || places[i] > 2),
      [],
    );
  });

  it("leads from a pasted error to its passage", () =>
    visit("glossary/", async (page) => {
      await paste(page, "Ollama does not answer at http://127.0.0.1:11434.");
      await page.keyboard.press("Enter");
      await page.waitForURL(/setup\/#ollama-does-not-answer/);
      await paste(page, 'Error: Tool "calc" not found.');
      assert.equal(await page.textContent("#hit-0 b"), 'Tool "…" not found');
    }));

  it("opens the fold that holds a hit, also after the reader has closed it", async () => {
    const [[id, { hints }]] = await readExerciseHelp(built.lessons[2]);
    await visit("glossary/", async (page) => {
      const hint = page.locator(`[data-exercise="${id}"] .fold`).first();
      for (let round = 0; round < 2; round++) {
        await paste(page, hints[0]);
        await page.click(`dialog a[href$="hint-${id}-1"]`);
        await hint.locator("p").waitFor();
        await hint.locator("summary").click();
        assert.equal(await hint.locator("p").isVisible(), false);
      }
      await paste(page, "lib/calc.ts");
      await page.click('dialog a[href$="#file-lib-calc-ts"]');
      await page.waitForSelector("#file-lib-calc-ts pre");
    });
  });
}
