// The machine's own Chromium, for whatever needs to look at the built site.
import { existsSync } from "node:fs";
import type { Browser } from "playwright-core";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { findOnPath } from "../../lib/kit/services/programs.ts";
import { settings } from "../../lib/kit/system/settings.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "microsoft-edge", "chrome"];
const PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  "C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe",
];

export const findBrowser = (): string | undefined =>
  settings.browser ??
  NAMES.map((name) => findOnPath(name)).find(Boolean) ??
  PLACES.find(existsSync);

export async function launchBrowser(flags: string[] = []): Promise<Browser> {
  const executablePath = findBrowser();
  if (!executablePath || !existsSync(executablePath)) {
    throw new WorkbookError(
      executablePath ? `There is no browser at ${executablePath}.` : "No browser was found.",
      "Install Chrome, Chromium or Edge, or set WORKBOOK_BROWSER to its program's full path.",
    );
  }
  const { chromium } = await import("playwright-core");
  // Nothing here needs a GPU, and emulating one where there is none is slow.
  return chromium.launch({ executablePath, args: ["--disable-gpu", ...flags] });
}
