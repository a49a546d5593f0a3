// Measures the words that OCR or Whisper gets wrong, on files whose text is known.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { command } from "../../../lib/kit/system/command.ts";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { isPictureName } from "../../../lib/kit/pictures/read.ts";
import { userPath } from "../../../lib/kit/system/settings.ts";
import { readText } from "./ocr.ts";
import { transcribe } from "./speech.ts";

const HELP = `
Usage: npx tsx projects/generalist/media/measure.ts FOLDER

Reads each picture or recording in FOLDER that has its true text beside it, as NAME.txt. Counts
the words changed, dropped or added. Letter case and punctuation are ignored.
`;

const DIGITS = "zero one two three four five six seven eight nine ten".split(" ");

const wordsOf = (text: string): string[] =>
  (
    text
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/\p{L}+|\p{N}+/gu) ?? []
  ).map((word) => DIGITS[Number(word)] ?? word);

/** The edit distance, in words. */
function errorsIn(read: string[], truth: string[]): number {
  let above = [...truth.keys(), truth.length];
  for (const [i, word] of read.entries()) {
    const row = [i + 1];
    truth.forEach((right, k) =>
      row.push(Math.min(row[k] + 1, above[k + 1] + 1, above[k] + Number(word !== right))),
    );
    above = row;
  }
  return above[truth.length];
}

await command(HELP, {}, async ({ positionals: [typed] }) => {
  if (!typed) throw new WorkbookError("Name a folder.", "Add --help to see what it must hold.");
  const folder = userPath(typed);
  const total = { files: 0, exact: 0, words: 0, errors: 0 };
  for (const name of readdirSync(folder).filter((one) => !one.endsWith(".txt"))) {
    const path = join(folder, name);
    const truthFile = join(folder, name.replace(/(\.\w+)?$/, ".txt"));
    if (!existsSync(truthFile)) continue;
    const read = isPictureName(name)
      ? await readText(path)
      : (await transcribe(path)).map(({ text }) => text).join(" ");
    const truth = wordsOf(readFileSync(truthFile, "utf8"));
    const errors = errorsIn(wordsOf(read), truth);
    console.log(
      `${name}: ${errors} of ${truth.length}${errors ? `: ${JSON.stringify(read.slice(0, 300))}` : ""}`,
    );
    total.files++;
    total.exact += Number(errors === 0);
    total.words += truth.length;
    total.errors += errors;
  }
  console.log(total);
});
