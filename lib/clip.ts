// Lesson 06: captions and pictures as vectors in one space, with CLIP or SigLIP.
import type { RawImage } from "@xenova/transformers";
import { isSiglip, onFirstUse } from "./kit/vectors/picture-model.ts";
import { loadTransformers } from "./kit/vectors/transformers.ts";

export const embedCaptions = onFirstUse(async (folder) => {
  const { AutoTokenizer, CLIPTextModelWithProjection, SiglipTextModel } = await loadTransformers();
  const Encoder = isSiglip() ? SiglipTextModel : CLIPTextModelWithProjection;
  const model = await Encoder.from_pretrained(folder);
  const tokenizer = await AutoTokenizer.from_pretrained(folder);
  const padding = isSiglip() ? "max_length" : false;
  const endToken = BigInt(tokenizer.encode("a").at(-1)!);

  return async (captions: string[]): Promise<number[][]> => {
    const vectors = [];
    for (const caption of captions) {
      const tokens = tokenizer(caption, { padding, truncation: true });
      // The vector is read at the end token, which truncation cuts off.
      tokens.input_ids.data.fill(endToken, -1);
      const { text_embeds, pooler_output } = await model(tokens);
      vectors.push((text_embeds ?? pooler_output).normalize().tolist()[0]);
    }
    return vectors;
  };
});

export const embedPictures = onFirstUse(async (folder) => {
  const { AutoProcessor, CLIPVisionModelWithProjection, SiglipVisionModel } =
    await loadTransformers();
  const Encoder = isSiglip() ? SiglipVisionModel : CLIPVisionModelWithProjection;
  const model = await Encoder.from_pretrained(folder);
  const processor = await AutoProcessor.from_pretrained(folder);

  return async (pictures: RawImage[]): Promise<number[][]> => {
    const { image_embeds, pooler_output } = await model(await processor(pictures));
    return (image_embeds ?? pooler_output).normalize().tolist();
  };
});
