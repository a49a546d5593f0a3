// Which of Ollama's models can see pictures, and how to get one.
import { WorkbookError } from "../../system/errors.ts";
import { ollamaFetch } from "./fetch.ts";

/** SmolVLM-256M-Instruct. Set-up converts it from Hugging Face: Ollama's library lacks it. */
export const SMALL_VISION_MODEL = "smolvlm:256m";

export const HOW_TO_GET_VISION = `Put VISION_MODEL=${SMALL_VISION_MODEL} in .env, and run \`npm run setup\`.`;

/** A model that cannot see may be sent a picture all the same, and then makes an answer up. */
export async function checkCanSee(baseUrl: string, model: string): Promise<void> {
  const response = await ollamaFetch(`${baseUrl}/api/show`, {
    method: "POST",
    body: JSON.stringify({ model }),
  });
  const shown = (await response.json().catch(() => ({}))) as { capabilities?: string[] };
  if (shown.capabilities?.includes("vision")) return;
  throw new WorkbookError(
    `VISION_MODEL is ${model}, and Ollama does not say that it can see.`,
    HOW_TO_GET_VISION,
  );
}
