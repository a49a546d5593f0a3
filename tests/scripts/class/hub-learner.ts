// A learner at a hub, in a real browser.
import assert from "node:assert/strict";
import type { Browser, Page } from "playwright-core";

export async function signIn(browser: Browser, url: string, name: string, password: string) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(300_000);
  await page.goto(url);
  await page.fill("[name=username]", name);
  await page.fill("[name=password]", password);
  await Promise.all([page.waitForNavigation(), page.press("[name=password]", "Enter")]);
  return page;
}

export async function firstLesson(page: Page): Promise<void> {
  for (let tries = 0; tries < 20; tries++) {
    const arrival = page.waitForURL(/\/lab\/tree\/notebooks\/00-/, { timeout: 20_000 });
    if (
      await arrival.then(
        () => true,
        () => false,
      )
    )
      return;
    // On a busy machine the hub's waiting page can miss its cue. It asks for a refresh itself.
    if (page.url().includes("spawn-pending")) await page.reload().catch(() => {});
  }
  assert.fail(`The first lesson did not open: ${page.url()}`);
}

/** Runs all of a lesson from JupyterLab's menu, and gives what its cells then show. */
export async function runLesson(page: Page, slug: string): Promise<string> {
  await firstLesson(page);
  await page.goto(page.url().replace(/00-.*/, `${slug}.ipynb?reset`));
  await page.getByText("TypeScript (Workbook) | Idle").waitFor();
  async function choose(menu: string, command: string) {
    await page.getByRole("menuitem", { name: menu, exact: true }).click();
    await page.locator(`.lm-Menu [data-command="${command}"]`).click();
  }
  await choose("Edit", "editmenu:clear-all");
  await choose("Run", "runmenu:run-all");

  // JupyterLab draws only the cells in view, so read what it saves.
  const isSave = (request) =>
    request.method() === "PUT" && request.url().includes(`/${slug}.ipynb`);
  for (const deadline = Date.now() + 600_000; Date.now() < deadline;) {
    await page.waitForTimeout(2000);
    const saving = page.waitForRequest(isSave, { timeout: 20_000 }).catch(() => undefined);
    await page.keyboard.press("Control+s");
    const save = await saving;
    if (!save) continue;
    assert.ok((await save.response())?.ok());
    const headers = { "X-XSRFToken": (await save.headerValue("x-xsrftoken")) ?? "" };
    const { content } = await (await page.request.get(save.url(), { headers })).json();
    const cells = content.cells.filter((cell) => cell.cell_type === "code");
    const failed = cells.find(
      ({ outputs, metadata }) =>
        outputs.some((output) => output.output_type === "error") &&
        !metadata.tags?.includes("raises-exception"),
    );
    assert.equal(failed, undefined);
    if (cells.every((cell) => cell.execution_count)) {
      return JSON.stringify(cells.map(({ outputs }) => outputs));
    }
  }
  assert.fail(`${slug} did not finish.`);
}
