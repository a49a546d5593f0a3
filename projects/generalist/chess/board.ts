// Finds a chessboard in a picture by its 49 inner corners. Pieces stand in the middle of their
// squares, so the corners show whatever the position, the colours and the margins are.
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { loadGrey, type Box, type Grey } from "./grey.ts";

/** The 64 squares, without any frame or coordinates, as a box within `picture`. */
export interface Board extends Box {
  picture: Grey;
}

const READ_AT = 1600;
const SEARCH_AT = 900;
const SMALLEST_SQUARE = 14;
/** Small patches suit small squares. Large ones average out hatching and wood grain. */
const PATCH_SIDES = [3, 6, 11];
/** Arrows, circles and wide pieces may hide the rest of the 49. */
const ENOUGH_CORNERS = 40;
const FAINTEST = 4;

/** Sums over every rectangle that starts at the top left: any patch then costs four look-ups. */
function integral({ width, height, pixels }: Grey): Uint32Array {
  const sums = new Uint32Array((width + 1) * (height + 1));
  for (let y = 0; y < height; y++) {
    for (let x = 0, row = 0; x < width; x++) {
      row += pixels[y * width + x];
      sums[(y + 1) * (width + 1) + x + 1] = sums[y * (width + 1) + x + 1] + row;
    }
  }
  return sums;
}

/**
 * How much each point looks like a corner between four squares: both patches on one diagonal must
 * be lighter than both on the other. The sign says which diagonal is the light one.
 */
export function cornerMap(grey: Grey, side: number): Grey {
  const { width, height } = grey;
  const sums = integral(grey);
  const stride = width + 1;
  const down = side * stride;
  const patch = (i: number): number =>
    sums[i + down + side] - sums[i + down] - sums[i + side] + sums[i];
  const pixels = new Float32Array(width * height);
  for (let y = side; y <= height - side; y++) {
    for (let x = side; x <= width - side; x++) {
      const i = y * stride + x;
      const a = patch(i - down - side);
      const b = patch(i - down);
      const c = patch(i - side);
      const d = patch(i);
      const falling = Math.min(a, d) - Math.max(b, c);
      const rising = Math.min(b, c) - Math.max(a, d);
      pixels[y * width + x] = (falling > 0 ? falling : rising > 0 ? -rising : 0) / (side * side);
    }
  }
  return { width, height, pixels };
}

interface Comb {
  /** Where the first of the seven inner lines is. */
  first: number;
  step: number;
}

/** The seven evenly spaced places at which a profile is highest. */
function bestComb(profile: Float32Array, shortest: number, longest: number): Comb | undefined {
  // With roots, seven fair teeth beat three strong ones.
  const roots = profile.map(Math.sqrt);
  let best: Comb | undefined;
  let bestScore = 0;
  for (let step = shortest; step <= longest; step += 0.125) {
    for (let first = Math.floor(step * 0.8); first + 6.8 * step < roots.length - 1; first += 0.5) {
      let score = 0;
      for (let tooth = 0; tooth < 7; tooth++) {
        const at = first + tooth * step;
        const i = Math.floor(at);
        score += roots[i] + (at - i) * (roots[i + 1] - roots[i]);
      }
      if (score > bestScore) [best, bestScore] = [{ first, step }, score];
    }
  }
  return best;
}

/** Corner strength, capped so that black text on white cannot drown out a pale board. */
const vote = (value: number): number => Math.min(Math.abs(value), 60) ** 2;

/** How many corners of a grid are there, with the signs that a chequered pattern gives them. */
function countCorners(map: Grey, columns: Comb, rows: Comb, from = 0, to = 6): number {
  const found = [0, 0];
  for (let row = from; row <= to; row++) {
    for (let column = from; column <= to; column++) {
      const x = Math.round(columns.first + column * columns.step);
      const y = Math.round(rows.first + row * rows.step);
      const value = x >= 0 && x < map.width ? (map.pixels[y * map.width + x] ?? 0) : 0;
      if (Math.abs(value) >= FAINTEST) found[(row + column + (value > 0 ? 2 : 3)) % 2]++;
    }
  }
  return Math.max(...found);
}

function searchMap(map: Grey, side: number): (Box & { corners: number }) | undefined {
  const { width, height, pixels } = map;
  const across = new Float32Array(width);
  for (let i = 0; i < pixels.length; i++) if (pixels[i]) across[i % width] += vote(pixels[i]);
  const shortest = Math.max(SMALLEST_SQUARE, side * 2.5);
  const columns = bestComb(across, shortest, Math.min(width, height * 1.2) / 7.6);
  if (!columns) return undefined;
  const downward = new Float32Array(height).map((_, y) => {
    let sum = 0;
    for (let tooth = 0; tooth < 7; tooth++) {
      sum += vote(pixels[y * width + Math.round(columns.first + tooth * columns.step)]);
    }
    return sum;
  });
  const rows = bestComb(downward, Math.floor(columns.step * 0.8), columns.step * 1.25);
  if (!rows) return undefined;
  const corners = countCorners(map, columns, rows);
  const patternGoesOn = countCorners(map, columns, rows, -1, 7) - corners > 13;
  if (corners < ENOUGH_CORNERS || patternGoesOn) return undefined;
  const left = columns.first - columns.step;
  const top = rows.first - rows.step;
  return { left, top, width: 8 * columns.step, height: 8 * rows.step, corners };
}

/** The same map, with no corners inside a box. */
function without(map: Grey, box: Box): Grey {
  const pixels = map.pixels.slice();
  const from = Math.max(0, box.left);
  const to = Math.min(map.width, box.left + box.width);
  for (let y = Math.max(0, Math.floor(box.top)); y < box.top + box.height; y++) {
    pixels.fill(0, y * map.width + from, y * map.width + to);
  }
  return { ...map, pixels };
}

/** The flat, upright board in a picture, or undefined if it shows none. */
export async function findBoard(path: string): Promise<Board | undefined> {
  const small = await loadGrey(path, SEARCH_AT);
  for (const side of PATCH_SIDES) {
    const map = cornerMap(small, side);
    const box = searchMap(map, side);
    if (!box) continue;
    if (searchMap(without(map, box), side)) {
      const fix = "Crop it to the one that you mean.";
      throw new WorkbookError(`${path} shows more than one chessboard.`, fix);
    }
    const wasShrunk = Math.max(small.width, small.height) === SEARCH_AT;
    const picture = wasShrunk ? await loadGrey(path, READ_AT) : small;
    const x = picture.width / small.width;
    const y = picture.height / small.height;
    const { left, top, width, height } = box;
    return { picture, left: left * x, top: top * y, width: width * x, height: height * y };
  }
  return undefined;
}

/** Part of a board, in squares from its top left corner. It may reach into the margin. */
export function boxOn(board: Box, column: number, row: number, wide = 1, high = 1): Box {
  const width = board.width / 8;
  const height = board.height / 8;
  return {
    left: board.left + column * width,
    top: board.top + row * height,
    width: wide * width,
    height: high * height,
  };
}
