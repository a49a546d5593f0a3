// A video as text: what is said and what is shown, on one timeline.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isSameModel } from "../../../lib/kit/services/ollama/models.ts";
import { SMALL_VISION_MODEL } from "../../../lib/kit/services/ollama/vision.ts";
import { truncate } from "../../../lib/kit/system/truncate.ts";
import { settings } from "../../../lib/kit/system/settings.ts";
import { clock, probe } from "./ffmpeg.ts";
import { MAX_FRAMES, sampleFrames, type Frame } from "./frames.ts";
import { asText, withTesseract } from "./ocr.ts";
import { guessSubject } from "./picture.ts";
import { listenTo, timeline, transcribe, type Moment } from "./speech.ts";
import { askVisionModel } from "./vision.ts";

async function describeEach(
  frames: Frame[],
  describe: (path: string) => Promise<string>,
): Promise<Moment[]> {
  const moments: Moment[] = [];
  for (const { start, path } of frames) {
    const text = truncate(await describe(path), 400);
    if (text !== moments.at(-1)?.text) moments.push({ start, text });
  }
  return moments;
}

function describeFrames(frames: Frame[], question?: string): Promise<Moment[]> {
  const model = settings.visionModel;
  // Given the question, SmolVLM invents an answer to it for every frame that does not show one.
  const isSmall = model && isSameModel(model, SMALL_VISION_MODEL);
  const focus = question && !isSmall ? ` Mention whatever bears on this question: ${question}` : "";
  const prompt = `Describe this frame of a video in one sentence.${focus}`;
  return withTesseract((read) =>
    describeEach(frames, async (path) => {
      const text = asText(await read(path)).replaceAll("\n", " / ");
      const seen = model ? await askVisionModel(model, path, prompt) : "";
      // The text comes first: a long description is cut at its end.
      const shown = [text, seen].filter(Boolean).join(" / ");
      return shown ? `On screen: ${shown}` : `The picture ${await guessSubject(path)}.`;
    }),
  );
}

export async function watchVideo(path: string, question?: string): Promise<string> {
  const { seconds, hasSound, hasVideo } = await probe(path);
  if (!hasVideo) return listenTo(path);
  const folder = await mkdtemp(join(tmpdir(), "workbook-frames-"));
  try {
    const { frames, views } = await sampleFrames(path, folder, MAX_FRAMES, seconds);
    const shown = await describeFrames(frames, question);
    const heard = hasSound ? await transcribe(path) : [];
    const said = heard.map(({ start, text }) => ({ start, text: `Said: ${text}` }));
    return [
      `A video of ${clock(seconds)}${heard.length ? "" : ", with no speech"}.`,
      ...(views > frames.length
        ? [`Only ${frames.length} frames were looked at, so something may be missed.`]
        : []),
      timeline([...shown, ...said]),
    ].join("\n");
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
