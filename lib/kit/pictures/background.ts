// What to put behind a transparent picture, so that its artwork can still be seen.
import type { Sharp } from "sharp";

/** Pixels enough to tell an outline from what it encloses. */
const SIDE = 256;
/** Of 255. An outline that is lighter than this is hard to see on white. */
const LIGHT = 200;

/** White, unless the artwork is light where it meets the transparency, as a white logo is. */
export async function backgroundFor(picture: Sharp): Promise<"white" | "black"> {
  const { data, info } = await picture
    .clone()
    .resize(SIDE, SIDE, { fit: "inside", withoutEnlargement: true })
    .toColourspace("srgb")
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const alphaAt = (x: number, y: number) =>
    x < 0 || y < 0 || x >= width || y >= height ? 255 : data[4 * (y * width + x) + 3];

  let outline = 0;
  let lightness = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const around = [alphaAt(x - 1, y), alphaAt(x + 1, y), alphaAt(x, y - 1), alphaAt(x, y + 1)];
      const edge = Math.max(0, alphaAt(x, y) - Math.min(...around));
      const at = 4 * (y * width + x);
      outline += edge;
      lightness += edge * (0.3 * data[at] + 0.59 * data[at + 1] + 0.11 * data[at + 2]);
    }
  }
  return lightness > LIGHT * outline ? "black" : "white";
}
