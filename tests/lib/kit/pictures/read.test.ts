import assert from "node:assert/strict";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import sharp, { type Sharp } from "sharp";
import { MAX_BYTES, PictureError, readPicture } from "../../../../lib/kit/pictures/read.ts";
import { root } from "../../../../lib/kit/system/settings.ts";
import { folderWith, HEIC, plain, png } from "./support.ts";

const original = readFileSync(join(root, "images", "coffee.jpg"));
const photo = () => sharp(original);
const saved = (name: string, bytes: Buffer | string) => join(folderWith({ [name]: bytes }), name);

async function pixels(name: string, picture: Sharp) {
  const { data, width, height, channels } = await readPicture(
    saved(name, await picture.toBuffer()),
  );
  assert.deepEqual([width, height, channels, data.length], [224, 224, 3, 224 * 224 * 3]);
  return data;
}

function assertAlike(a: ArrayLike<number>, b: ArrayLike<number>, tolerance = 4) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += Math.abs(a[i] - b[i]);
  assert.ok(sum / a.length < tolerance, `pixels differ by ${sum / a.length} on average`);
}

const clean = await pixels("clean.png", photo().png());

for (const [name, picture, tolerance] of [
  ["lossy.webp", photo().webp()],
  ["progressive.jpg", photo().jpeg({ progressive: true })],
  ["16-bit.png", photo().toColourspace("rgb16").png()],
  ["16-bit-alpha.png", photo().ensureAlpha().toColourspace("rgb16").png()],
  ["palette.png", photo().png({ palette: true, effort: 1 })],
  ["display-p3.jpg", photo().withIccProfile("p3").jpeg()],
  ["scan.tiff", photo().tiff()],
  ["png-inside.jpg", photo().png()],
  // Inks cannot make every colour of a screen.
  ["cmyk.jpg", photo().toColourspace("cmyk").jpeg(), 15],
  ["cmyk-with-profile.jpg", photo().withIccProfile("cmyk").jpeg(), 15],
] as [string, Sharp, number?][]) {
  test(`${name} reads like the clean picture`, async () =>
    assertAlike(await pixels(name, picture), clean, tolerance));
}

test("every EXIF orientation comes out upright", async () => {
  const turn = { 2: 0, 3: 180, 4: 180, 5: 270, 6: 270, 7: 90, 8: 90 };
  for (const [tag, angle] of Object.entries(turn)) {
    const mirrored = await photo().flop("2457".includes(tag)).toBuffer();
    const stored = sharp(mirrored)
      .rotate(angle)
      .withMetadata({ orientation: Number(tag) });
    assertAlike(await pixels(`${tag}.jpg`, stored.jpeg({ quality: 95 })), clean, 5);
  }
});

test("greyscale of 8 or 16 bits becomes three equal channels", async () => {
  for (const space of ["b-w", "grey16"]) {
    const data = await pixels("grey.png", plain([100, 100, 100]).toColourspace(space).png());
    assertAlike(data, Buffer.alloc(data.length, 100), 2);
  }
});

test("transparency becomes white, so a black drawing stays visible", async () => {
  const drawing = await sharp(Buffer.from([0, 0, 0, 255, ...Array(60).fill(0)]), {
    raw: { width: 4, height: 4, channels: 4 },
  })
    .resize(224, 224, { kernel: "nearest" })
    .png()
    .toBuffer();
  for (const space of ["srgb", "rgb16", "b-w", "grey16"]) {
    const data = await pixels("logo.png", sharp(drawing).toColourspace(space).png());
    assert.deepEqual([data[0], ...data.slice(-3)], [0, 255, 255, 255], space);
  }
});

test("light artwork on transparency goes on black, unless it has a dark outline", async () => {
  const disc = (style: string) =>
    sharp(
      Buffer.from(`<svg width="99" height="99"><circle cx="50" cy="50" r="30" ${style}/></svg>`),
    );
  const cornerAndMiddle = async (picture: Sharp) => {
    const data = await pixels("logo.png", picture.png());
    return [data[0], data[3 * (224 * 112 + 112)]];
  };
  for (const space of ["srgb", "rgb16", "b-w", "grey16"]) {
    assert.deepEqual(await cornerAndMiddle(disc('fill="white"').toColourspace(space)), [0, 255]);
  }
  const outlined = disc('fill="white" stroke="black" stroke-width="4"');
  assert.deepEqual(await cornerAndMiddle(outlined), [255, 255]);
  assert.deepEqual(await cornerAndMiddle(disc('fill="none"')), [255, 255]);
});

test("a single pixel and a thin strip are read", async () => {
  assert.equal((await pixels("dot.png", plain([9, 9, 9], 1, 1).png()))[0], 9);
  assert.equal((await pixels("strip.png", plain([9, 9, 9], 5000, 2).png()))[0], 9);
});

test("a file that is edited is read afresh", async () => {
  const path = saved("a.png", await png([10, 0, 0]));
  await readPicture(path);
  writeFileSync(path, await png([200, 0, 0]));
  assert.equal((await readPicture(path)).data[0], 200);
});

test("a file that cannot be read is named, with its cause and advice", async () => {
  const bomb = await png([0, 0, 0]);
  bomb.writeUInt32BE(30_000, 16);
  bomb.writeUInt32BE(30_000, 20);
  bomb.writeUInt32BE(crc32(bomb.subarray(12, 29)), 29);
  const huge = saved("huge.jpg", original);
  truncateSync(huge, MAX_BYTES + 1e6);

  for (const [path, message] of [
    [saved("a.HEIC", HEIC), /a\.HEIC is a HEIC photo.*Export it as JPEG/],
    [saved("b.jpeg", HEIC), /b\.jpeg is a HEIC photo.*renaming it is not enough/],
    [saved("c.jpg", ""), /c\.jpg is empty/],
    [saved("d.jpg", "<html>Not found</html>"), /d\.jpg is damaged or is not a picture/],
    [saved("e.jpg", original.subarray(0, original.length / 2)), /e\.jpg is damaged/],
    [saved("f.CR2", "II*\0"), /f\.CR2 is in a format that cannot be read/],
    [saved("g.png", bomb), /g\.png is too large: 30000 × 30000.*smaller copy/],
    [huge, /huge\.jpg is too large: 101 MB, and the limit is 100 MB/],
    [join(folderWith(), "h.jpg"), /h\.jpg cannot be found/],
  ] as const) {
    await assert.rejects(readPicture(path), message);
  }
});

test("a TIFF whose samples have no known range is refused, not read as black", async () => {
  const tiff = await plain([100, 100, 100])
    .toColourspace("rgb16")
    .tiff({ compression: "none" })
    .toBuffer();
  // The tag SampleFormat, with three shorts: 1 is unsigned, and 2 is signed.
  const formats = tiff.readUInt32LE(tiff.lastIndexOf(Buffer.from("5301030003000000", "hex")) + 8);
  assert.equal((await readPicture(saved("unsigned.tif", tiff))).data[0], 100);
  for (const channel of [0, 1, 2]) tiff.writeUInt16LE(2, formats + 2 * channel);
  await assert.rejects(readPicture(saved("signed.tif", tiff)), /range is unknown.*8 or 16 bits/);
});

test("damage anywhere gives a picture or a PictureError, never a crash", async () => {
  const samples = await Promise.all(
    (["jpeg", "png", "webp"] as const).map((type) => photo().resize(32).toFormat(type).toBuffer()),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(fc.constantFrom(...samples), edits, async (sample, changes) => {
    const bytes = Buffer.from(sample);
    for (const [at, value] of changes) bytes[at % bytes.length] = value;
    const result = await readPicture(saved("x.jpg", bytes)).catch((error) => error);
    assert.ok(result instanceof PictureError || result.data.length === 224 * 224 * 3);
  });
  await fc.assert(property, { seed: 6, numRuns: 60 });
});
