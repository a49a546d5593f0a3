// Lesson 06: captions and pictures as vectors in one space.
import type { RawImage } from "@xenova/transformers";
import { onFirstUse } from "./kit/vectors/picture-model.ts";
import { loadTransformers } from "./kit/vectors/transformers.ts";

export const embedCaptions = onFirstUse(async (folder) => {
  const { AutoTokenizer, CLIPTextModelWithProjection } = await loadTransformers();
  const tokenizer = await AutoTokenizer.from_pretrained(folder);
  const model = await CLIPTextModelWithProjection.from_pretrained(folder);

  return async (captions: string[]): Promise<number[][]> => {
    const tokens = tokenizer(captions, { padding: true, truncation: true });
    const { text_embeds } = await model(tokens);
    return text_embeds.normalize().tolist();
  };
});

export const embedPictures = onFirstUse(async (folder) => {
  const { AutoProcessor, CLIPVisionModelWithProjection } = await loadTransformers();
  const processor = await AutoProcessor.from_pretrained(folder);
  const model = await CLIPVisionModelWithProjection.from_pretrained(folder);

  return async (pictures: RawImage[]): Promise<number[][]> => {
    const { image_embeds } = await model(await processor(pictures));
    return image_embeds.normalize().tolist();
  };
});
