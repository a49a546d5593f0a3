// The notebooks that a command line names.
import { basename, dirname, join } from "node:path";
import { findLesson, listLessons, type Notebook } from "../../lib/kit/lesson/notebook.ts";
import { userPath } from "../../lib/kit/system/settings.ts";
import { openNotebook } from "./open.ts";

export interface Target {
  name: string;
  path: string;
  notebook: Notebook;
  /** Where its recorded replies are, or would be. */
  recording: string;
  /** Set for the course's own lessons. */
  number?: string;
}

/** No names means every lesson. */
export function findTargets(names: string[]): Target[] {
  const lessons = listLessons();
  if (names.length === 0) return lessons.map(({ path, number }) => toTarget(path, number));
  return names.map((name) => {
    const path = /^\d+(-[\w-]+)?$/.test(name) ? findLesson(name, lessons).path : userPath(name);
    return toTarget(path, lessons.find((lesson) => lesson.path === path)?.number);
  });
}

function toTarget(path: string, number?: string): Target {
  const name = basename(path, ".ipynb");
  const recording = join(dirname(path), "recordings", `${number ?? name}.json`);
  return { name, path, notebook: openNotebook(path), recording, number };
}
