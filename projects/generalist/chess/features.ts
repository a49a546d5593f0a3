// One square as numbers that depend on the piece's shape, and little on who drew it.
import { median } from "./grey.ts";

/** A square is looked at in SIDE × SIDE pixels. */
export const SIDE = 40;
const DIRECTIONS = 6;
const ZONES = 8;
const COARSE = 10;

export const FEATURES = ZONES * ZONES * DIRECTIONS + 2 * COARSE * COARSE + 1;

type Pixels = ArrayLike<number>;

/** The square's own colour, from a ring just inside its edge. */
function backgroundOf(pixels: Pixels): number {
  const ring: number[] = [];
  for (let i = 2; i < SIDE - 2; i += 2) {
    ring.push(pixels[2 * SIDE + i], pixels[i * SIDE + 2], pixels[i * SIDE + SIDE - 3]);
  }
  return median(ring);
}

/** For each zone, how much edge runs in each direction. Light on dark counts as dark on light. */
function edges(pixels: Pixels): Float32Array {
  const padded = ZONES + 2;
  const bins = new Float32Array(padded * padded * DIRECTIONS);
  for (let y = 2; y < SIDE - 2; y++) {
    for (let x = 2; x < SIDE - 2; x++) {
      const dx = pixels[y * SIDE + x + 1] - pixels[y * SIDE + x - 1];
      const dy = pixels[(y + 1) * SIDE + x] - pixels[(y - 1) * SIDE + x];
      const strength = Math.min(Math.sqrt(dx * dx + dy * dy), 120) - 6;
      if (strength <= 0) continue;
      // Shared between neighbouring zones and directions, so that a small shift is a small change.
      const angle = (Math.atan2(dy, dx) / Math.PI + 1) * DIRECTIONS;
      const u = ((x + 0.5) * ZONES) / SIDE + 0.5;
      const v = ((y + 0.5) * ZONES) / SIDE + 0.5;
      const direction = Math.floor(angle);
      for (let corner = 0; corner < 4; corner++) {
        const column = Math.floor(u) + (corner & 1);
        const row = Math.floor(v) + (corner >> 1);
        const share = strength * (1 - Math.abs(u - column)) * (1 - Math.abs(v - row));
        const zone = (row * padded + column) * DIRECTIONS;
        bins[zone + (direction % DIRECTIONS)] += share * (1 - angle + direction);
        bins[zone + ((direction + 1) % DIRECTIONS)] += share * (angle - direction);
      }
    }
  }
  const inner = new Float32Array(ZONES * ZONES * DIRECTIONS);
  for (let row = 0; row < ZONES; row++) {
    const start = ((row + 1) * padded + 1) * DIRECTIONS;
    inner.set(bins.subarray(start, start + ZONES * DIRECTIONS), row * ZONES * DIRECTIONS);
  }
  const total = inner.reduce((sum, value) => sum + value, 0);
  return inner.map((value) => 10 * Math.sqrt(value / (total + 6000)));
}

/** The piece's shadow, filled in from its leftmost to its rightmost ink, and its brightness. */
function body(pixels: Pixels, background: number): Float32Array {
  const values = new Float32Array(2 * COARSE * COARSE);
  const scale = SIDE / COARSE;
  for (let y = 1; y < SIDE - 1; y++) {
    const isInk = (x: number): boolean => Math.abs(pixels[y * SIDE + x] - background) > 28;
    let from = 2;
    let to = SIDE - 3;
    while (from <= to && !isInk(from)) from++;
    while (to > from && !isInk(to)) to--;
    for (let x = from; x <= to; x++) {
      const zone = Math.floor(y / scale) * COARSE + Math.floor(x / scale);
      values[zone] += 1 / scale ** 2;
      values[COARSE * COARSE + zone] += (pixels[y * SIDE + x] / 128 - 1) / scale ** 2;
    }
  }
  return values;
}

export function featuresOf(pixels: Pixels): Float32Array {
  const background = backgroundOf(pixels);
  const features = new Float32Array(FEATURES);
  features.set(edges(pixels));
  features.set(body(pixels, background), ZONES * ZONES * DIRECTIONS);
  features[FEATURES - 1] = background / 128 - 1;
  return features;
}
