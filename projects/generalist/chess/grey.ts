// Pictures as plain arrays of brightness, which is all that reading a diagram needs.
import { withPicture } from "../../../lib/kit/pictures/read.ts";

export interface Grey {
  width: number;
  height: number;
  /** Row by row, from 0 (black) to 255. */
  pixels: Uint8Array | Float32Array;
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The picture, shrunk if need be so that neither side is longer than `longest`. */
export async function loadGrey(path: string, longest: number): Promise<Grey> {
  const { data, info } = await withPicture(path, (picture) =>
    picture
      .resize(longest, longest, { fit: "inside", withoutEnlargement: true })
      .toColourspace("b-w")
      .raw()
      .toBuffer({ resolveWithObject: true }),
  );
  return { width: info.width, height: info.height, pixels: data };
}

/** A part of a picture at another size. Beyond the picture, its edge carries on. */
export function resample(grey: Grey, box: Box, width: number, height = width): Grey {
  const stepX = box.width / width;
  const stepY = box.height / height;
  const taps = Math.max(1, Math.round(Math.max(stepX, stepY)));
  const pixels = new Float32Array(width * height);
  const source = grey.pixels;
  for (let v = 0; v < height * taps; v++) {
    const y = Math.max(
      0,
      Math.min(grey.height - 1.001, box.top + ((v + 0.5) * stepY) / taps - 0.5),
    );
    const row = Math.floor(y) * grey.width;
    const down = y - Math.floor(y);
    const target = Math.floor(v / taps) * width;
    for (let u = 0; u < width * taps; u++) {
      const x = Math.max(
        0,
        Math.min(grey.width - 1.001, box.left + ((u + 0.5) * stepX) / taps - 0.5),
      );
      const across = x - Math.floor(x);
      const i = row + Math.floor(x);
      const upper = source[i] + across * (source[i + 1] - source[i]);
      const lower =
        source[i + grey.width] + across * (source[i + grey.width + 1] - source[i + grey.width]);
      pixels[target + Math.floor(u / taps)] += (upper + down * (lower - upper)) / (taps * taps);
    }
  }
  return { width, height, pixels };
}

export const median = (values: ArrayLike<number>): number =>
  Float32Array.from(values).sort()[values.length >> 1];
