// course.json: the one file that an instructor edits to make the site and the decks their own.
import { readFileSync, statSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { decodeText } from "../../lib/kit/system/decode.ts";
import { codeOf, messageOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { remoteAddress } from "./repository.ts";

export interface Course {
  /** Such as "CS 4410". Empty if there is none, like `logo` and `repository`. */
  code: string;
  title: string;
  /** The picture's absolute path. */
  logo: string;
  /** As #rrggbb. */
  accent: string;
  /** With no slash or .git at its end. In a clone, the default is the git remote. */
  repository: string;
}

export const courseFile = join(root, "course.json");

const DEFAULTS: Course = {
  code: "",
  title: "Local Agents Workbook",
  logo: "",
  accent: "#2446e0",
  repository: "",
};
const LONGEST: Record<keyof Course, number> = {
  code: 24,
  title: 80,
  logo: 500,
  accent: 100,
  repository: 500,
};
const LOGO_TYPES = [".svg", ".png", ".jpg", ".jpeg", ".webp"];
const LOGO_BYTES = 1_000_000;

const refuse = (problem: string, fix: string) => new WorkbookError(`course.json: ${problem}`, fix);

function readObject(file: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(decodeText(readFileSync(file), "course.json"));
  } catch (error) {
    if (error instanceof WorkbookError) throw error;
    if (codeOf(error) === "ENOENT") return {};
    throw refuse(
      `it cannot be read as JSON (${messageOf(error)}).`,
      "Look for a missing or curly quote, a comment, or a stray comma.",
    );
  }
  if (value && typeof value === "object" && !Array.isArray(value)) return { ...value };
  throw refuse("it does not hold an object.", 'Write it like {"title": "My course"}.');
}

function checkAccent(accent: string): string {
  if (/^#[0-9a-f]{3}$/i.test(accent)) return accent.replace(/\w/g, "$&$&").toLowerCase();
  if (/^#[0-9a-f]{6}$/i.test(accent)) return accent.toLowerCase();
  throw refuse(`"accent" is "${accent}".`, 'Write a hex colour, such as "#0b7a6b".');
}

function checkLogo(logo: string, folder: string): string {
  const path = resolve(folder, logo.replaceAll("\\", "/"));
  const stats = /^https?:/i.test(logo) ? undefined : statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    const fix = "Put the picture in the course's folder, and give its path from course.json.";
    throw refuse(`"logo" is "${logo}", and there is no such file.`, fix);
  }
  if (!LOGO_TYPES.includes(extname(path).toLowerCase())) {
    throw refuse(`browsers may not show "${logo}".`, `Use one of ${LOGO_TYPES.join(", ")}.`);
  }
  if (stats.size > LOGO_BYTES) {
    throw refuse(`"${logo}" is over 1 MB.`, "Scale it down: 128 pixels high is plenty.");
  }
  return path;
}

function checkRepository(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const fix = 'Give its https:// address, with no user name or token, or leave it as "".';
    throw refuse('"repository" is not a public web address.', fix);
  }
  return url.origin + url.pathname.replace(/(\.git)?\/*$/, "");
}

/** A setting that is left out or empty takes its default. */
export function readCourse(file: string = courseFile): Course {
  const { version = 1, ...written } = readObject(file);
  if (version !== 1) {
    const fix = "Set it to 1, or update the course.";
    throw refuse(`"version" is ${JSON.stringify(version)}, which this course cannot read.`, fix);
  }
  const course = { ...DEFAULTS };
  for (const [name, value] of Object.entries(written)) {
    if (!Object.hasOwn(DEFAULTS, name)) {
      const fix = `The settings are ${Object.keys(DEFAULTS).join(", ")}.`;
      throw refuse(`"${name}" is not a setting.`, fix);
    }
    const key = name as keyof Course;
    if (typeof value !== "string") throw refuse(`"${key}" is not text.`, "Put it in quotes.");
    if (value.length > LONGEST[key]) {
      throw refuse(`"${key}" is too long.`, `Keep it to ${LONGEST[key]} characters.`);
    }
    course[key] = value.trim() || DEFAULTS[key];
  }
  return {
    ...course,
    accent: checkAccent(course.accent),
    logo: course.logo && checkLogo(course.logo, dirname(file)),
    repository: course.repository
      ? checkRepository(course.repository)
      : remoteAddress(dirname(file)),
  };
}
