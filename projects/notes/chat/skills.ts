// A skill is a Markdown file: a rule, and worked examples of it. A new file is a new skill.
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { AppError } from "../core/errors.ts";
import { decode } from "../core/text.ts";

export const SKILLS = join(import.meta.dirname, "..", "skills");

/** About 1,700 of the model's 4,096 tokens. The rest is for the conversation. */
const MAX_CHARACTERS = 5000;

/** Every skill in the folder, in the order of their names. */
export async function loadSkills(folder: string = SKILLS): Promise<string> {
  const tooLong = new AppError(
    "too_large",
    `The skills in ${folder} are over ${MAX_CHARACTERS} characters together. Shorten them.`,
  );
  const skills: string[] = [];
  for (const name of (await readdir(folder)).sort()) {
    // Notepad adds .txt to the name that it is given, and Windows then hides it.
    if (!/^[^.~].*\.(md|markdown)(\.txt)?$/i.test(name)) continue;
    const path = join(folder, name);
    const stats = await stat(path);
    if (!stats.isFile()) continue;
    if (stats.size > 4 * MAX_CHARACTERS) throw tooLong;
    const lines = decode(await readFile(path), { lenient: true }).split(/[ \t]*[\r\n]+/);
    // Blank lines and code fences help a person, and cost a model tokens.
    skills.push(lines.filter((line) => !/^\s*((```|~~~).*)?$/.test(line)).join("\n"));
  }
  const text = skills.filter(Boolean).join("\n\n");
  if (text.length > MAX_CHARACTERS) throw tooLong;
  return text;
}
