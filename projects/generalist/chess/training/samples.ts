// Made-up squares to learn from: real pieces, bent, recoloured and put on every kind of board.
import { SIDE } from "../features.ts";
import { resample, type Grey } from "../grey.ts";
import { SPRITE } from "./piece-sets.ts";

export type Random = (low?: number, high?: number) => number;

/** The same seed gives the same numbers, and so the same weights and the same measurements. */
export function seeded(seed: number): Random {
  return (low = 0, high = 1) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    const mixed = Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d) >>> 0;
    return low + (mixed / 2 ** 32) * (high - low);
  };
}

export const pick = <T>(items: readonly T[], random: Random): T =>
  items[Math.floor(random(0, items.length))];

const FINE = 60;

/** Plain, grained like wood, or hatched like a printed book's dark squares. */
function background(random: Random): { pixels: Float32Array; isLight: boolean } {
  const pixels = new Float32Array(FINE * FINE);
  const style = random();
  if (style < 0.08) {
    const gap = random(4, 9);
    const share = random(0.15, 0.35);
    const phase = random(0, 9);
    const ink = random(0, 120);
    for (let i = 0; i < pixels.length; i++) {
      pixels[i] = ((i % FINE) + Math.floor(i / FINE) + phase) % gap < gap * share ? ink : 250;
    }
    return { pixels, isLight: false };
  }
  const shade = style < 0.16 ? 255 : random(70, 250);
  pixels.fill(shade);
  if (style > 0.75) {
    const depth = random(2, 12);
    const x = random(0, 1.2);
    const y = random(0, 1.2) ** 3;
    for (let i = 0; i < pixels.length; i++) {
      const along = (i % FINE) * x + Math.floor(i / FINE) * y;
      pixels[i] += depth * (Math.sin(along + Math.sin(along * 0.37) * 2) + random(-0.7, 0.7));
    }
  }
  return { pixels, isLight: shade > 190 };
}

function fill(pixels: Float32Array, shade: number, ...[x, y, wide, high]: number[]): void {
  for (let row = Math.floor(y); row < Math.min(FINE, y + high); row++) {
    pixels.fill(shade, row * FINE + Math.floor(x), row * FINE + Math.min(FINE, x + wide));
  }
}

/** A coordinate in a corner, and slivers of the neighbours or of grid lines along the edges. */
function clutter(pixels: Float32Array, random: Random): void {
  for (let labels = 0; labels < 2 && random() < 0.25; labels++) {
    const x = pick([random(1, 4), random(47, 51)], random);
    const y = pick([3, 45], random);
    const shade = random(0, 255);
    for (let stroke = 0; stroke < 4; stroke++) {
      if (stroke % 2) fill(pixels, shade, x, y + random(0, 10), 8, 2);
      else fill(pixels, shade, x + random(0, 6), y, 2, random(6, 12));
    }
  }
  if (random() < 0.6) return;
  const shade = random(0, 255);
  fill(pixels, shade, pick([0, FINE - 2], random), 0, 2, FINE);
  fill(pixels, shade, 0, pick([0, FINE - 2], random), FINE, 2);
}

function addPiece(
  pixels: Float32Array,
  sprite: Buffer,
  isWhite: boolean,
  hollow: boolean,
  random: Random,
): void {
  const size = random(0.8, 1.12);
  const wide = size * random(0.85, 1.12) * pick([1, -1], random);
  const high = size;
  const right = random(-0.035, 0.035);
  const down = random(-0.06, 0.06);
  // Each artist gives a piece other proportions: a longer neck, a wider foot.
  const stretch = random(-0.07, 0.07);
  const taper = random(-0.3, 0.3);
  const waist = random(-0.15, 0.15);
  const darkest = random() < 0.5 ? 0 : random(0, isWhite ? 110 : 80);
  const lightest = random() < 0.5 ? 255 : random(isWhite ? 190 : 90, 255);
  for (let y = 0; y < FINE; y++) {
    const v = ((y + 0.5) / FINE - 0.5 - down) / high;
    const row = Math.floor((v + stretch * Math.cos(v * Math.PI) + 0.5) * SPRITE);
    if (row < 0 || row >= SPRITE) continue;
    const width = wide * (1 + taper * v + waist * Math.cos(v * 2 * Math.PI) * 0.6);
    for (let x = 0; x < FINE; x++) {
      const column = Math.floor((((x + 0.5) / FINE - 0.5 - right) / width + 0.5) * SPRITE);
      if (column < 0 || column >= SPRITE) continue;
      const i = (row * SPRITE + column) * 4;
      const light = (0.21 * sprite[i] + 0.72 * sprite[i + 1] + 0.07 * sprite[i + 2]) / 255;
      const cover = (sprite[i + 3] / 255) * (hollow ? 1 - light : 1);
      const at = y * FINE + x;
      pixels[at] += cover * (darkest + light * (lightest - darkest) - pixels[at]);
    }
  }
}

/** One square of SIDE × SIDE pixels, with a piece on it or without. */
export function sampleSquare(random: Random, piece?: { sprite: Buffer; isWhite: boolean }): Grey {
  const { pixels, isLight } = background(random);
  clutter(pixels, random);
  // Set in a font, a white piece has the square's own colour inside its outline.
  if (piece) addPiece(pixels, piece.sprite, piece.isWhite, isLight && random() < 0.15, random);
  const whole = ({ width }: Grey) => ({ left: 0, top: 0, width, height: width });
  let square: Grey = { width: FINE, height: FINE, pixels };
  if (random() < 0.3) square = resample(square, whole(square), Math.floor(random(22, 38)));
  return resample(square, whole(square), SIDE);
}
