import assert from "node:assert/strict";
import { it } from "node:test";
import { readExerciseHelp } from "../../../site/generate/exercises.ts";
import { built, SAMPLE, tabTo, visit } from "./harness.ts";

const active = (page): Promise<string[]> =>
  page.$$eval(".run .active", (shapes) =>
    shapes.map(({ dataset }) => dataset.node ?? `${dataset.from} > ${dataset.to}`),
  );

export function learningTests() {
  it("steps through a run by button and by arrow key, lighting the node and the edge", () =>
    visit(SAMPLE, async (page) => {
      assert.deepEqual(await active(page), ["__start__"]);
      await page.locator(".drawing .scroll").focus();
      await tabTo(page, "[data-step=next]");
      await page.keyboard.press("Enter");
      assert.deepEqual(await active(page), ["agent", "__start__ > agent"]);
      await page.keyboard.press("ArrowRight");
      assert.deepEqual(await active(page), ["tools", "agent > tools"]);
      assert.equal(
        await page.textContent(".current .run-title span"),
        "messages 2 → 3, sets attempts",
      );
      assert.equal(await page.locator(".run .edge.taken").count(), 2);
      await page.keyboard.press("End");
      await page.keyboard.press("ArrowRight");
      assert.deepEqual(await active(page), ["__end__", "agent > __end__"]);
      await page.click("[data-step=back]");
      assert.deepEqual(await active(page), ["agent", "tools > agent"]);
    }));

  it("plays the home page's run, unless the reader prefers less motion", () =>
    visit("", async (page) => {
      await page.waitForSelector(".hero .active[data-node=tools]");
      await page.click(".hero >> text=Pause");
      assert.equal(await page.textContent("[data-step=play]"), "Play");
      await page.emulateMedia({ reducedMotion: "reduce" });
      await page.reload();
      assert.equal(await page.textContent("[data-step=play]"), "Play");
      assert.equal(await page.locator(".hero .later").count(), 0);
    }));

  it("explains each quiz answer, scores the first try and keeps it", () =>
    visit(SAMPLE, async (page) => {
      const score = () => page.textContent(".quiz-score span");
      assert.equal(await page.locator(".option p:visible").count(), 0);
      await page.locator("[data-step=play]").focus();
      await tabTo(page, ".option summary");
      for (const key of ["Enter", "Tab", "Space"]) await page.keyboard.press(key);
      assert.deepEqual(await page.locator(".option p:visible").allInnerTexts(), [
        "Not quite. It is not.",
        "Right. It is, as code shows.",
      ]);
      assert.equal(await score(), "0 of 1 right at the first try, 1 to go.");
      await page.locator(".option.right summary").last().click();
      await page.reload();
      assert.equal(await score(), "1 of 2 right at the first try.");
      await page.click("text=Start again");
      assert.equal(await page.locator(".option[open]").count(), 0);
      assert.equal(await score(), "");
    }));

  it("reveals an exercise's hints and solution on request, and keeps progress", async () => {
    const [first, second] = built.lessons;
    const [[id, { hints, solution }]] = await readExerciseHelp(first);
    await visit(`lessons/${first.slug}/`, async (page) => {
      const help = page.locator(`[data-exercise="${id}"] .help`);
      assert.equal(await help.locator(":is(p, pre):visible").count(), 0);
      await help.getByText("Hint 1").click();
      assert.equal(await help.locator("p:visible").textContent(), hints[0].replaceAll("`", ""));
      // A student's copy has no solutions.
      if (solution) await help.locator("summary", { hasText: "Solution" }).click();
      assert.equal((await help.locator("pre:visible").allTextContents())[0], solution?.code);

      await page.click("[data-finish]");
      await page.goto(built.url);
      assert.equal(await page.getAttribute(".done", "data-lesson"), first.slug);
      assert.match((await page.locator("[data-tally]").first().textContent())!, /1 of \d+ done/);
      assert.equal(await page.textContent("[data-continue]"), `Go on with lesson ${second.number}`);
    });
  });

  it("goes on after the lesson that was finished last, and then with those left out", () =>
    visit("", async (page) => {
      async function buttonAfter(lesson) {
        await page.goto(`${built.url}lessons/${lesson.slug}/`);
        await page.click("[data-finish]");
        await page.goto(built.url);
        return page.textContent("[data-continue]");
      }
      const { lessons } = built;
      assert.equal(await buttonAfter(lessons[5]), `Go on with lesson ${lessons[6].number}`);
      const slug = await page.locator("[data-lesson]").last().getAttribute("data-lesson");
      assert.equal(await buttonAfter({ slug }), `Go on with lesson ${lessons[0].number}`);
    }));

  it("reports damaged progress and keeps it, and works where storage is forbidden", () =>
    visit(SAMPLE, async (page) => {
      await page.evaluate(() => localStorage.setItem("workbook-progress", '{"version":1,"fin'));
      await page.reload();
      const [key] = /workbook-progress-unreadable-\d+/.exec((await page.textContent(".notice"))!)!;
      assert.equal(
        await page.evaluate((key) => localStorage.getItem(key), key),
        '{"version":1,"fin',
      );

      await page.addInitScript(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })",
      );
      await page.reload();
      await page.click("[data-finish]");
      assert.equal(await page.getAttribute("[data-finish]", "aria-pressed"), "true");
    }));
}
