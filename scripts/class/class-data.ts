// The instructor's own data goes with a students' copy, with the settings that point at it.
// So do those that shape the prompts. An address or a path of this machine means nothing on theirs.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { root, settings } from "../../lib/kit/system/settings.ts";
import type { Files } from "../course/files.ts";

const PICTURE = /\.(jpe?g|png|webp)$/i;
const MAX_PICTURE_BYTES = 200 * 2 ** 20;

const slashed = (path: string): string => path.split(sep).join("/");

export function withClassData(course: Files): Files {
  const files = new Map(course);
  const values = {
    COURSES_FILE: addTable(files),
    COURSES_COLUMNS: settings.coursesColumns,
    COURSES_SUBJECT: settings.coursesSubject === "courses" ? undefined : settings.coursesSubject,
    COURSES_CUTOFF: settings.coursesCutoff,
    DOCUMENTS_CUTOFF: settings.documentsCutoff?.toString(),
    IMAGES_CUTOFF: settings.imagesCutoff?.toString(),
    IMAGES_DIR: addPictures(files),
    // The recorded replies answer prompts that were made with these.
    PERSONA: settings.persona,
    TOOL_CALLS: settings.toolCalls === "native" ? "native" : undefined,
  };
  const lines = Object.entries(values).flatMap(([name, value]) =>
    value ? `${name}=${value.includes('"') ? `'${value}'` : `"${value}"`}\n` : [],
  );
  if (lines.length === 0) return files;
  console.error(
    "Your data's settings are in the copy's .env, which git ignores unless you add -f.",
  );
  return files.set(".env", Buffer.from(lines.join("")));
}

/** Gives the setting's value in the copy, or undefined if the default will do. */
function addTable(files: Files): string | undefined {
  const path = slashed(relative(root, settings.coursesFile));
  if (files.has(path)) return path === "data/courses.csv" ? undefined : path;
  const inCopy = `data/class/${basename(path)}`;
  files.set(inCopy, readFileSync(existing("COURSES_FILE", settings.coursesFile)));
  console.error(`Copied ${settings.coursesFile} as ${inCopy}.`);
  return inCopy;
}

function addPictures(files: Files): string | undefined {
  const dir = existing("IMAGES_DIR", settings.imagesDir);
  const path = slashed(relative(root, dir));
  if (path === "images") return undefined;
  if ([...files.keys()].some((it) => it.startsWith(`${path}/`))) return path;

  const names = readdirSync(dir, { recursive: true, encoding: "utf8" }).filter(
    (name) => PICTURE.test(name) && !/(^|\/)\./.test(slashed(name)),
  );
  if (names.reduce((sum, name) => sum + statSync(join(dir, name)).size, 0) > MAX_PICTURE_BYTES) {
    throw new WorkbookError(`${dir} holds over 200 MB of pictures.`, "Choose fewer for a class.");
  }
  const inCopy = "data/class/images";
  for (const name of names) files.set(`${inCopy}/${slashed(name)}`, readFileSync(join(dir, name)));
  console.error(`Copied ${names.length} pictures from ${dir} into ${inCopy}.`);
  return inCopy;
}

function existing(setting: string, path: string): string {
  if (existsSync(path)) return path;
  throw new WorkbookError(`${setting} is ${path}, which does not exist.`, "Correct the setting.");
}
