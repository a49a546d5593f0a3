// Reads a picture as a person sees it, whatever way it was saved.
import { open } from "node:fs/promises";
import { extname } from "node:path";
import type { RawImage } from "@xenova/transformers";
import type { Sharp } from "sharp";
import { codeOf, messageOf, WorkbookError } from "../system/errors.ts";
import { formatBytes } from "../system/meter.ts";
import { isSiglip } from "../vectors/picture-model.ts";
import { loadTransformers } from "../vectors/transformers.ts";
import { backgroundFor } from "./background.ts";

export const MAX_BYTES = 100e6;
/** A baseline JPEG shrinks as it streams in. Other formats may need all their pixels in memory. */
const MAX_MEGAPIXELS = { streamed: 250, whole: 100 };
/** The model sees a square of this many pixels. */
const SIDE = 224;

const READABLE = [
  ".jpg",
  ".jpeg",
  ".jpe",
  ".jfif",
  ".png",
  ".webp",
  ".gif",
  ".tif",
  ".tiff",
  ".avif",
];
const TO_CONVERT = [".bmp", ".jxl", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".raf", ".orf", ".rw2"];
const PICTURES = new Set([...READABLE, ...TO_CONVERT, ".heic", ".heif", ".hif"]);
const HEIC_BRANDS = /hei[cmsx]|hev[cx]/;

/** True also for formats that cannot be read, so that they are named and not passed over. */
export const isPictureName = (name: string): boolean => PICTURES.has(extname(name).toLowerCase());

/** A fault of one file. `reason` and `fix` read well after its name. */
export class PictureError extends WorkbookError {
  constructor(
    path: string,
    readonly reason: string,
    fix: string,
    /** False when the same bytes may be readable next time. */
    readonly lasting = true,
  ) {
    super(`${path} ${reason}.`, fix);
  }
}

export function cannotOpen(path: string, error: unknown): PictureError {
  const code = codeOf(error) ?? messageOf(error);
  return code === "ENOENT"
    ? new PictureError(path, "cannot be found", "Check its name, or where it links to.", false)
    : new PictureError(path, `cannot be opened (${code})`, "Check that you may read it.", false);
}

/** Refuses what a file's size and first bytes rule out. Its name may lie about its format. */
export async function checkPicture(path: string): Promise<void> {
  const { size, start } = await peek(path).catch((error: unknown) => {
    throw cannotOpen(path, error);
  });
  if (size === 0) throw new PictureError(path, "is empty", "Copy or download it again.");
  if (start.startsWith("ftyp", 4) && HEIC_BRANDS.test(start)) {
    const fix = "Export it as JPEG; renaming it is not enough.";
    throw new PictureError(path, "is a HEIC photo, which cannot be read", fix);
  }
  if (TO_CONVERT.includes(extname(path).toLowerCase())) {
    throw new PictureError(path, "is in a format that cannot be read", "Export it as JPEG.");
  }
  if (size > MAX_BYTES) {
    const reason = `is too large: ${formatBytes(size)}, and the limit is ${formatBytes(MAX_BYTES)}`;
    throw new PictureError(path, reason, "Save a smaller copy.");
  }
}

async function peek(path: string): Promise<{ size: number; start: string }> {
  const file = await open(path);
  try {
    const { buffer } = await file.read(Buffer.alloc(32), 0, 32, 0);
    return { size: (await file.stat()).size, start: buffer.toString("latin1") };
  } finally {
    await file.close();
  }
}

/**
 * Hands `finish` the picture upright, in 8-bit sRGB, with nothing transparent. Resize it
 * there and nothing else first: then a large JPEG is shrunk while it loads, never held whole.
 */
export async function withPicture<T>(
  path: string,
  finish: (picture: Sharp) => Promise<T>,
): Promise<T> {
  await checkPicture(path);
  const { default: sharp } = await import("sharp");
  sharp.cache(false); // It caches by name, so an edited file would come back unchanged.
  try {
    // Some phones write JPEGs that draw a warning and are fine.
    const picture = sharp(path, { failOn: "error", autoOrient: true, limitInputPixels: false });
    const { width, height, format, isProgressive, depth, space, hasAlpha } =
      await picture.metadata();
    const limit = MAX_MEGAPIXELS[format === "jpeg" && !isProgressive ? "streamed" : "whole"];
    if (width * height > limit * 1e6) {
      const reason = `is too large: ${width} × ${height}, and the limit is ${limit} megapixels`;
      throw new PictureError(path, reason, "Save a smaller copy.");
    }
    // Other samples have no agreed value for white, and would come out black or garish.
    if (depth !== "uchar" && depth !== "ushort" && space !== "scrgb") {
      const reason = "holds signed, 32-bit or floating-point samples, whose range is unknown";
      throw new PictureError(path, reason, "Export it with 8 or 16 bits to a channel.");
    }
    const background = hasAlpha ? await backgroundFor(picture) : "white";
    return await finish(picture.flatten({ background }).toColourspace("srgb"));
  } catch (error) {
    if (error instanceof PictureError) throw error;
    const fix = "If a viewer can open it, export it again as JPEG.";
    throw new PictureError(path, "is damaged or is not a picture", fix);
  }
}

/** A picture file as the model was trained: CLIP on the middle square, SigLIP on the whole, squeezed. */
export async function readPicture(path: string): Promise<RawImage> {
  const fit = isSiglip() ? "fill" : "cover";
  const pixels = await withPicture(path, (picture) =>
    picture.resize(SIDE, SIDE, { fit }).raw().toBuffer(),
  );
  const { RawImage } = await loadTransformers();
  return new RawImage(pixels, SIDE, SIDE, 3);
}
