// A picture as text for a chat model: its printed text, and a vision model's answer or CLIP's guess.
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { withPicture } from "../../../lib/kit/pictures/read.ts";
import { settings } from "../../../lib/kit/system/settings.ts";
import { readText } from "./ocr.ts";
import { nearestSubjects, withArticle } from "./subjects.ts";
import { askVisionModel, HOW_TO_GET_VISION } from "./vision.ts";

/** Questions that a list of likely subjects cannot answer, and that a chat model would guess at. */
const NEEDS_EYES =
  /\b(how many|count|number of|colou?rs?|left|right|above|below|behind|next to|wearing|doing)\b/i;

/** With this many words, a picture is a document and its subject is beside the point. */
const DOCUMENT_WORDS = 6;

/** What a picture without text shows, worded as the guess that it is. */
export async function guessSubject(path: string): Promise<string> {
  const [best, ...others] = (await nearestSubjects(path)).map(({ subject }) =>
    withArticle(subject),
  );
  return `looks most like ${best} (less like ${others.join(" or ")})`;
}

export async function lookAtPicture(path: string, question: string): Promise<string> {
  const { pages = 1 } = await withPicture(path, (picture) => picture.metadata());
  const seen = await lookAtFirstPage(path, question);
  return pages > 1
    ? `${seen}\n(Only the first of its ${pages} pages or frames was looked at.)`
    : seen;
}

async function lookAtFirstPage(path: string, question: string): Promise<string> {
  const text = await readText(path);
  const report = text ? [`Text in the picture:\n${text}`] : [];
  // A small vision model misreads tables and small print, so the OCR text goes with its answer.
  if (settings.visionModel)
    return [await askVisionModel(settings.visionModel, path, question), ...report].join("\n");

  const needsEyes = NEEDS_EYES.test(question);
  if (!text && needsEyes) {
    const problem =
      "The picture holds no text, and counts, colours and places in it need a vision model.";
    throw new WorkbookError(problem, HOW_TO_GET_VISION);
  }
  if (text.split(/\s+/).length < DOCUMENT_WORDS)
    report.push(`The picture ${await guessSubject(path)}.`);
  if (needsEyes) report.push("(Without VISION_MODEL, objects, colours and places are not seen.)");
  return report.join("\n");
}
