// Puts a question and a picture to an Ollama model that can see.
import { wasCutOff, withoutThinking } from "../../../lib/kit/chat/reply.ts";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { ollamaFetch } from "../../../lib/kit/services/ollama/fetch.ts";
import { checkCanSee, HOW_TO_GET_VISION } from "../../../lib/kit/services/ollama/vision.ts";
import { withPicture } from "../../../lib/kit/pictures/read.ts";
import { ensureOllama } from "../../../lib/kit/services/index.ts";

export { HOW_TO_GET_VISION };

/** Models shrink a picture to about this anyway. */
const LONGEST_SIDE = 1024;

/** Ollama ignores a photo's rotation tag and reads few formats, so it gets an upright JPEG. */
export async function asDataUrl(path: string): Promise<string> {
  const jpeg = await withPicture(path, (picture) =>
    picture
      .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: "inside", withoutEnlargement: true })
      .jpeg({ quality: 90 })
      .toBuffer(),
  );
  return `data:image/jpeg;base64,${jpeg.toString("base64")}`;
}

export async function askVisionModel(
  model: string,
  path: string,
  question: string,
): Promise<string> {
  const picture = await asDataUrl(path);
  const baseUrl = await ensureOllama();
  await checkCanSee(baseUrl, model);
  const { ChatOllama } = await import("@langchain/ollama");
  const options = { temperature: 0, think: false, numCtx: 4096, numPredict: 256 };
  const text = `${question}\nAnswer briefly, from the picture alone. If it does not show the answer, say so.`;
  const reply = await new ChatOllama({ baseUrl, model, fetch: ollamaFetch, ...options }).invoke([
    {
      role: "user",
      content: [
        { type: "image_url", image_url: picture },
        { type: "text", text },
      ],
    },
  ]);
  const answer = withoutThinking(reply.text).trim();
  if (!answer)
    throw new WorkbookError(`${model} gave no answer about ${path}.`, "Try another VISION_MODEL.");
  return wasCutOff(reply) ? `${answer}… (cut off)` : answer;
}
