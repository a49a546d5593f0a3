// Each figure comes with a bare baseline from the same run, so the ratio holds on a busy machine.
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { embedPictures } from "../../lib/clip.ts";
import { clipId, isSiglip, prepareClip } from "../../lib/kit/vectors/picture-model.ts";
import { openCollection, upsertRecords } from "../../lib/kit/vectors/collections.ts";
import { indexPictures, readPicture } from "../../lib/kit/pictures/index.ts";
import { listPictures, realFolder } from "../../lib/kit/pictures/list.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { loadTransformers } from "../../lib/kit/vectors/transformers.ts";
import { median, seconds, verdict } from "./measure.ts";

const samples = listPictures(join(root, "images")).files.map(({ path }) => path);

async function medianSeconds(work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < 5; run++) times.push(await seconds(work));
  return median(times);
}

export async function recheck(folder: string) {
  const pictures = 10_000;
  const bytes = await sharp(samples[0]).resize(32).toBuffer();
  for (let i = 0; i < pictures; i++) {
    const album = join(folder, `album-${i % 100}`);
    mkdirSync(album, { recursive: true });
    writeFileSync(join(album, `IMG_${i}.jpg`), bytes);
  }

  // A re-check reads no vector, so made-up ones of the model's size spare 10,000 runs of it.
  const [real] = await embedPictures([await readPicture(samples[0])]);
  const key = { kind: "images", model: await clipId(), source: realFolder(folder) };
  const records = listPictures(folder).files.map(({ id, stamp }, i) => ({
    id,
    embedding: real.map((value, j) => value + Math.sin(i * (j + 1))),
    metadata: { stamp, hash: String(i).padStart(64, "0") },
  }));
  await upsertRecords(await openCollection(key), records);

  let decoded = 0;
  const ours = await medianSeconds(async () => {
    const { report } = await indexPictures(folder, embedPictures);
    decoded += report.embedded + report.skipped.length;
  });
  const bare = await medianSeconds(() => {
    for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
      statSync(join(folder, name));
    }
  });
  return { pictures, decoded, seconds: ours, listingSeconds: bare, timesListing: ours / bare };
}

export async function photos(folder: string) {
  const paths = await writePhonePhotos(folder, 24);
  const { AutoProcessor, CLIPVisionModelWithProjection, RawImage, SiglipVisionModel } =
    await loadTransformers();
  const processor = await AutoProcessor.from_pretrained(await prepareClip());
  const Encoder = isSiglip() ? SiglipVisionModel : CLIPVisionModelWithProjection;
  const model = await Encoder.from_pretrained(await prepareClip());
  const embedBare = async (path: string) => model(await processor(await RawImage.read(path)));

  await embedBare(samples[0]);
  await embedPictures([await readPicture(samples[0])]);
  const ours = await seconds(() => indexPictures(folder, embedPictures));
  const bare = await seconds(async () => {
    for (const path of paths) await embedBare(path);
  });
  return {
    photos: paths.length,
    megabytesEach: statSync(paths[0]).size / 1e6,
    perSecond: paths.length / ours,
    barePerSecond: paths.length / bare,
    timesBare: bare / ours,
    target: verdict("1.5 times as many", bare / ours >= 1.5),
  };
}

/** Twelve megapixels, stored on their side, with the grain that gives a photo its file size. */
async function writePhonePhotos(folder: string, count: number): Promise<string[]> {
  const width = 4032;
  const height = 3024;
  const noise = { type: "gaussian", mean: 128, sigma: 10 } as const;
  const grain = await sharp({
    create: { width: 256, height: 256, channels: 3, background: "grey", noise },
  })
    .png()
    .toBuffer();
  mkdirSync(folder, { recursive: true });
  const paths: string[] = [];
  for (const [i, sample] of samples.slice(0, count).entries()) {
    paths.push(join(folder, `IMG_${i}.jpg`));
    await sharp(sample)
      .resize(width, height)
      .composite([{ input: grain, tile: true, blend: "overlay" }])
      .withMetadata({ orientation: 6 })
      .jpeg({ quality: 92 })
      .toFile(paths[i]);
  }
  return paths;
}
