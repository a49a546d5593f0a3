// With the real picture model: CLIP or SigLIP.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import sharp from "sharp";
import { embedCaptions, embedPictures } from "../../lib/clip.ts";
import { similarity } from "../../lib/embeddings.ts";
import {
  asCaption,
  fence,
  findImages,
  findSimilarImages,
  nearestImages,
  scoreToBeat,
  searchImages,
} from "../../lib/images.ts";
import { prepareClip } from "../../lib/kit/vectors/picture-model.ts";
import { dropCollections } from "../../lib/kit/vectors/collections.ts";
import { indexPictures, oneLine, readPicture } from "../../lib/kit/pictures/index.ts";
import { ensureChroma } from "../../lib/kit/services/index.ts";
import { root, withSettings } from "../../lib/kit/system/settings.ts";
import { workspaceId } from "../../lib/kit/system/workspace-id.ts";
import { embedColours, folderWith, HEIC, png } from "./kit/pictures/support.ts";

const samples = join(root, "images");
const sample = (name: string) => readFileSync(join(samples, name));

process.env.CHROMA_URL = await ensureChroma();
process.env.WORKSPACE_DIR = folderWith();
// The names say nothing, so only the pixels can be what is found.
process.env.IMAGES_DIR = folderWith({
  "2024/IMG_1.JPG": sample("coffee.jpg"),
  "2024/IMG_2.jpg": sample("cat.jpg"),
  "IMG_3.jpeg": sample("kitten.jpg"),
  "IMG_4.jpg": sample("hammer.jpg"),
  "No parking.jpg": sample("castle.jpg"),
});

after(async () => {
  await dropCollections(await workspaceId());
});

test("captions and pictures become unit vectors of one size, even past 77 tokens", async () => {
  const captions = await embedCaptions(["a dog", "a very long caption ".repeat(100)]);
  const [picture] = await embedPictures([await readPicture(join(samples, "dog.jpg"))]);
  for (const vector of [...captions, picture]) {
    assert.equal(vector.length, picture.length);
    assert.ok(Math.abs(similarity(vector, vector) - 1) < 1e-4);
  }
});

test("colours and written words tell two pictures apart", async () => {
  for (const pair of [
    { "umbrella-red.jpg": "a red umbrella", "umbrella-blue.jpg": "a blue umbrella" },
    { "meme-exams.jpg": "a meme about exams", "meme-sunday.jpg": "a meme about Sunday" },
  ]) {
    const read = Object.keys(pair).map((name) => readPicture(join(samples, name)));
    const pictures = await embedPictures(await Promise.all(read));
    const captions = await embedCaptions(Object.values(pair).map(asCaption));
    for (const [i, caption] of captions.entries()) {
      assert.ok(similarity(caption, pictures[i]) > similarity(caption, pictures[1 - i]));
    }
  }
});

test("finds a picture by what it shows, best first, by its path within the folder", async () => {
  const found = await findImages("a cup of coffee");
  assert.deepEqual([found.length, found[0].id, found[0].matches], [3, "2024/IMG_1.JPG", true]);
  assert.ok(found[0].score > found[1].score && found[1].score >= found[2].score);
  assert.deepEqual(readFileSync(found[0].path), sample("coffee.jpg"));
  assert.equal((await findImages("a castle", 1)).length, 1);
  assert.equal((await findImages("a castle", 50)).length, 5);
});

test("the tool gives a line for each match, or says that there is none", async () => {
  const lines = (await searchImages.invoke({ query: "photos of a cat" })).split("\n");
  const names = lines.map((line) => /^(.+) \(score 0\.\d\d\)$/.exec(line)?.[1]);
  assert.deepEqual(names.sort(), ["2024/IMG_2.jpg", "IMG_3.jpeg"]);
  for (const query of ["a red sports car", " "]) {
    assert.match(await searchImages.invoke({ query }), /^No picture/);
  }
});

test("a tool call also gets the findings as data", async () => {
  const findings = async (query: string) => {
    const call = { type: "tool_call", id: "1", name: "search_images", args: { query } } as const;
    return (await searchImages.invoke(call)).artifact;
  };
  const { found, pictures, answer } = await findings("a cat");
  assert.deepEqual(found.toSorted(), ["2024/IMG_2.jpg", "IMG_3.jpeg"]);
  assert.deepEqual(readFileSync(pictures[found.indexOf("IMG_3.jpeg")]), sample("kitten.jpg"));
  assert.equal(answer, `The closest picture is ${found[0]}. After it: ${found[1]}.`);
  assert.deepEqual((await findings("a red sports car")).found, []);
  assert.deepEqual((await findings("a castle")).found, ["No parking.jpg"]);
});

test("a picture from elsewhere finds its like", async () => {
  const copy = await sharp(sample("hammer.jpg")).flop().resize(200).webp().toBuffer();
  const [best] = await findSimilarImages(join(folderWith({ "q.webp": copy }), "q.webp"));
  assert.equal(best.id, "IMG_4.jpg");
});

test("another folder or another model has an index of its own", async (t) => {
  const files = { "a.png": await png([1, 2, 3]) };
  const one = folderWith(files);
  const two = folderWith({ ...files, "b.png": await png([4, 5, 6]) });
  const embedded = async (dir: string) => (await indexPictures(dir, embedColours)).report.embedded;
  assert.deepEqual([await embedded(two), await embedded(one), await embedded(two)], [2, 1, 0]);
  assert.equal(await embedded(`${one}/../${one.split(/[\\/]/).at(-1)}/`), 0);

  const before = process.env.CLIP_MODEL ?? "";
  t.after(() => (process.env.CLIP_MODEL = before));
  const other = folderWith();
  cpSync(await prepareClip(), other, { recursive: true });
  process.env.CLIP_MODEL = other;
  assert.equal(await embedded(one), 1);
});

test("skipped files are named with advice, and a folder of nothing else is refused", async (t) => {
  const said = t.mock.method(console, "error", () => {});
  await indexPictures(
    folderWith({ "a.png": await png([0, 0, 0]), "b/c.heic": HEIC }),
    embedColours,
  );
  assert.match(said.mock.calls.at(-1)!.arguments[0], /^Skipped: b\/c\.heic is a HEIC.* as JPEG/);

  const names = Array.from({ length: 25 }, (_, i) => [`${i}.heic`, HEIC]);
  await assert.rejects(
    indexPictures(folderWith(Object.fromEntries(names)), embedColours),
    /No picture in .* can be read.*0\.heic is a HEIC.*Skipped 5 more, listed in/s,
  );
});

test("IMAGES_CUTOFF decides what counts as a match", async () => {
  const search = () => searchImages.invoke({ query: "a cup of coffee" });
  assert.match(await withSettings({ IMAGES_CUTOFF: "0,9" }, search), /^No picture/);
  await assert.rejects(withSettings({ IMAGES_CUTOFF: "high" }, search), /IMAGES_CUTOFF is "high"/);
});

test("the first release's rule for a match still works", async () => {
  assert.equal(fence([8, 1, 2, 3, 4, 5, 6, 7, 100]), 13);
  const [coffee] = await embedCaptions([asCaption("a cup of coffee")]);
  const nearest = await nearestImages(coffee, 3);
  const bar = await scoreToBeat(nearest);
  assert.deepEqual(
    nearest.map(({ score }) => score > bar),
    [true, false, false],
  );
});

test("a query becomes one caption however it is put, and a name stays on one line", () => {
  for (const query of ["a dog", " pictures of a dog", "A photo of a dog", "an image with a dog"]) {
    assert.equal(asCaption(query), "a photo of a dog");
  }
  assert.equal(oneLine("a\nb\x1b[2J é.jpg"), "a\uFFFDb\uFFFD[2J é.jpg");
});

test("the samples are credited, free of metadata and under 5 MB", async () => {
  const names = readdirSync(samples).filter((name) => name.endsWith(".jpg"));
  const credits = readFileSync(join(samples, "README.md"), "utf8");
  const credited = [...credits.matchAll(/^\| (\S+\.jpg) /gm)].map(([, name]) => name);
  assert.ok(credited.length >= 24);
  assert.deepEqual(
    credited.filter((name) => !names.includes(name)),
    [],
  );
  assert.ok(credited.reduce((sum, name) => sum + statSync(join(samples, name)).size, 0) < 5e6);
  for (const name of credited) assert.equal((await sharp(sample(name)).metadata()).exif, undefined);
});
