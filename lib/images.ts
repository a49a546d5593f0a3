// Lesson 06: search a folder of pictures by what they show.
import { join } from "node:path";
import { tool } from "@langchain/core/tools";
import { z } from "zod";
import { embedCaptions, embedPictures } from "./clip.ts";
import { similarity } from "./embeddings.ts";
import { withFindings, type Findings, type ToolTraits } from "./kit/chat/tool-traits.ts";
import { progressBar } from "./kit/figures/basic.ts";
import { isSiglip, oncePerModel } from "./kit/vectors/picture-model.ts";
import { usingChroma } from "./kit/vectors/collections.ts";
import { ASSORTED_SUBJECTS, indexPictures, oneLine, readPicture } from "./kit/pictures/index.ts";
import { settings } from "./kit/system/settings.ts";

/** "a dog" and "pictures of a dog" both become "a photo of a dog". */
export function asCaption(query: string): string {
  const lead = /^((an?|the) )?(photo|photograph|picture|image)s? (of|with) /i;
  return `a photo of ${query.trim().replace(lead, "")}`;
}

/** The `limit` pictures in IMAGES_DIR that lie nearest to a vector, best first. */
export async function nearestImages(vector: number[], limit: number) {
  const { update } = progressBar("Indexing pictures");
  const { collection, folder } = await indexPictures(settings.imagesDir, embedPictures, update);
  const found = await usingChroma(() =>
    collection.query({
      queryEmbeddings: [vector],
      nResults: limit,
      include: ["distances", "embeddings"],
    }),
  );
  return found.rows()[0].map(({ id, distance, embedding }) => ({
    id,
    path: join(folder, id),
    score: 1 - distance!,
    vector: embedding!,
  }));
}

/** The least score that counts as a match. Each family of models has a scale of its own. */
export function imageCutoff(): number {
  return settings.imagesCutoff ?? (isSiglip() ? 0.05 : 0.24);
}

/** The nearest pictures to a description. Those that really fit it have `matches` set. */
export async function findImages(query: string, limit = 3) {
  if (!query.trim()) return [];
  const [wanted] = await embedCaptions([asCaption(query)]);
  const nearest = await nearestImages(wanted, limit);
  return nearest.map(({ id, path, score }) => {
    const matches = score >= imageCutoff();
    const text = matches ? oneLine(id) : `${oneLine(id)} (no clear match)`;
    return { id, score, text, path, matches };
  });
}

/** The nearest pictures to a picture file, which need not be in the folder. */
export async function findSimilarImages(path: string, limit = 3) {
  const [vector] = await embedPictures([await readPicture(path)]);
  return nearestImages(vector, limit);
}

/** What a search found, as data for the program, with a sentence for the user. */
export function pictureFindings(pictures: { id: string; path: string }[]): Findings {
  const found = pictures.map(({ id }) => oneLine(id));
  if (found.length === 0) return { found, answer: "No picture matches that description." };
  const rest = found.length > 1 ? ` After it: ${found.slice(1).join(", ")}.` : "";
  const answer = `The closest picture is ${found[0]}.${rest}`;
  return { found, answer, pictures: pictures.map(({ path }) => path) };
}

export const searchImages = tool(
  async ({ query }) => {
    const found = (await findImages(query)).filter(({ matches }) => matches);
    const lines = found.map(({ id, score }) => `${oneLine(id)} (score ${score.toFixed(2)})`);
    const text = lines.join("\n") || "No picture matches that description.";
    return withFindings(text, pictureFindings(found));
  },
  {
    name: "search_images",
    description: "Find the user's photos by what they show. Gives file names.",
    schema: z.object({ query: z.string().describe("What the picture shows") }),
    responseFormat: "content_and_artifact",
  },
);

// Lesson 07: the tool describes itself to the agent.
searchImages.metadata = {
  examples: [
    { question: "Which one has a lit candle in it?", with: { query: "a lit candle" } },
    {
      question: "Store the name of my kite picture",
      with: { query: "a kite" },
      next: ["write_text", { filename: "note.txt", text: "?" }],
    },
    { question: "Show me a photo of a red tractor", with: { query: "a red tractor" } },
  ],
} satisfies ToolTraits;

// Release 0.1.0's rule for a match. Only notebooks of that release use it.

/** Tukey's fence, as in a box plot: a score above it is an outlier among these. */
export function fence(scores: number[]): number {
  const sorted = scores.toSorted((a, b) => a - b);
  const low = sorted[Math.floor(sorted.length * 0.25)];
  const high = sorted[Math.floor(sorted.length * 0.75)];
  return high + 1.5 * (high - low);
}

export const assortedVectors = oncePerModel(() => embedCaptions(ASSORTED_SUBJECTS.map(asCaption)));

/** The score to beat: more than these pictures get from captions on other subjects. */
export async function scoreToBeat(pictures: { vector: number[] }[]): Promise<number> {
  const captions = await assortedVectors();
  return fence(pictures.flatMap(({ vector }) => captions.map((one) => similarity(one, vector))));
}
