import { basename } from "node:path";
import { WorkbookError } from "../system/errors.ts";
import type { HeatMapData, ThumbnailsData } from "./data.ts";
import type { Captioned } from "./basic.ts";
import { Figure } from "./figure.ts";

const MAX_PICTURES = 100;

async function shrink(
  paths: readonly string[],
  size: { width: number; height: number; fit: "cover" | "inside" },
): Promise<{ src: string; width: number; height: number }[]> {
  if (paths.length > MAX_PICTURES) {
    const problem = `One figure holds ${MAX_PICTURES} pictures, and this one has ${paths.length}.`;
    throw new WorkbookError(problem, `Show some of them, with .slice(0, ${MAX_PICTURES}).`);
  }
  const { withPicture } = await import("../pictures/read.ts");
  const small = [];
  for (const path of paths) {
    const { data, info } = await withPicture(path, (picture) =>
      picture.resize(size).webp({ quality: 60 }).toBuffer({ resolveWithObject: true }),
    );
    const src = `data:image/webp;base64,${data.toString("base64")}`;
    small.push({ src, width: info.width, height: info.height });
  }
  return small;
}

/** Small copies of pictures, side by side. A caption defaults to the file's name. */
export async function thumbnails(
  pictures: readonly { path: string; caption?: string; alt?: string }[],
  { caption }: Captioned = {},
): Promise<Figure<ThumbnailsData>> {
  // A whole album gets smaller tiles than a top three.
  const height = pictures.length > 8 ? 84 : 132;
  const paths = pictures.map(({ path }) => path);
  const small = await shrink(paths, { width: height * 1.5, height, fit: "inside" });
  const images = pictures.map(({ path, caption = basename(path), alt }, index) => ({
    ...small[index],
    alt: alt ?? `The picture ${basename(path)}`,
    caption,
  }));
  return new Figure({ kind: "thumbnails", images, caption });
}

export interface HeatMapInput extends Captioned {
  rows: readonly string[];
  columns: readonly string[];
  /** values[row][column] */
  values: readonly (readonly number[])[];
  /** The paths of pictures to head the columns. */
  columnImages?: readonly string[];
}

/** A grid of numbers, coloured from its lowest to its highest. Each row's highest is bold. */
export async function heatMap(input: HeatMapInput): Promise<Figure<HeatMapData>> {
  const { rows, columns, columnImages, caption } = input;
  const isRow = (row: readonly number[]): boolean =>
    row.length === columns.length && row.every(Number.isFinite);
  if (input.values.length !== rows.length || !input.values.every(isRow)) {
    const fix = `Give ${rows.length} lists of ${columns.length} numbers, one list for each row.`;
    throw new WorkbookError("The heat map's values do not fit its labels.", fix);
  }
  const values = input.values.map((row) => row.map((value) => Number(value.toFixed(2))));
  const sorted = values.flat().sort((a, b) => a - b);
  const small =
    columnImages && (await shrink(columnImages, { width: 84, height: 84, fit: "cover" }));
  return new Figure({
    kind: "heatmap",
    rows: [...rows],
    columns: [...columns],
    values,
    min: sorted.at(0) ?? 0,
    max: sorted.at(-1) ?? 0,
    columnImages: small?.map(({ src }) => src),
    caption,
  });
}
