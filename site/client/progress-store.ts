import { recall, remember } from "./storage.ts";

export interface Progress {
  version: 1;
  /** The slugs of the lessons that the reader has finished. */
  finished: string[];
  /** For each quiz question's key, the option that the reader chose first. */
  answers: Record<string, number>;
}

/** Undefined if the text is damaged, or from a newer version of the site. */
export function parseProgress(text: string | null): Progress | undefined {
  if (text === null) return { version: 1, finished: [], answers: {} };
  try {
    const { version, finished, answers } = JSON.parse(text);
    const isSound =
      version === 1 &&
      finished.every((slug: unknown) => typeof slug === "string") &&
      answers.constructor === Object &&
      Object.values(answers).every(Number.isInteger);
    return isSound ? { version, finished, answers } : undefined;
  } catch {
    return undefined;
  }
}

function report(text: string): void {
  const notice = Object.assign(document.createElement("p"), { className: "notice", role: "alert" });
  notice.textContent = text;
  document.querySelector(".notice")?.remove();
  document.querySelector("main")?.prepend(notice);
}

/** What could not be stored lasts as long as the page. */
let unsaved: Progress | undefined;

export function readProgress(): Progress {
  if (unsaved) return unsaved;
  const text = recall("progress");
  const progress = parseProgress(text);
  if (progress) return progress;
  const fresh = parseProgress(null)!;
  const copy = `progress-unreadable-${Date.now()}`;
  if (remember(copy, text!)) remember("progress", JSON.stringify(fresh));
  else unsaved = fresh;
  const kept = unsaved ? "workbook-progress" : `workbook-${copy}`;
  report(
    `Your saved progress could not be read, so it starts afresh. The old record is kept in this browser's local storage, as ${kept}.`,
  );
  return fresh;
}

/** Reads before it writes, so that two open tabs do not undo each other. */
export function updateProgress(change: (progress: Progress) => void): void {
  const progress = readProgress();
  change(progress);
  if (unsaved || !remember("progress", JSON.stringify(progress))) unsaved = progress;
  dispatchEvent(new Event("progress-change"));
}

/** Calls `show` now and after every change: here, in another tab, or before a return to this one. */
export function watchProgress(show: (progress: Progress) => void): void {
  const refresh = () => show(readProgress());
  for (const event of ["progress-change", "storage", "pageshow"]) addEventListener(event, refresh);
  refresh();
}
