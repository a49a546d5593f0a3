import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import sharp from "sharp";

export type Colour = [number, number, number];

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "wörkbook pictures ")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function folderWith(files: Record<string, Buffer | string> = {}): string {
  const folder = mkdtempSync(join(scratch, "f"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const plain = ([r, g, b]: Colour, width = 16, height = 16) =>
  sharp({ create: { width, height, channels: 3, background: { r, g, b } } });

export const png = (colour: Colour) => plain(colour).png().toBuffer();

/** How an iPhone's photo begins. Nothing reads further. */
export const HEIC = Buffer.from("\0\0\0\x18ftypheic\0\0\0\0mif1heic\0\0\0\x08meta", "latin1");

/** In place of a model: a picture's vector is its colour, so a test can tell whose it is. */
export const embedColours = async (pictures: { data: ArrayLike<number> }[]) =>
  pictures.map(({ data }) => [data[0], data[1], data[2], 255]);
