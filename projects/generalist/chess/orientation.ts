// Which player sits at the bottom of a diagram: by its rank numbers, or else by where the pieces are.
import { boxOn, type Board } from "./board.ts";
import type { Side } from "./fen.ts";
import { median, resample, type Grey } from "./grey.ts";

/** How much ink the digits 1 to 8 take in most typefaces. The 1 and the 7 are light. */
const INK = [0.62, 0.86, 0.86, 0.88, 0.9, 1.02, 0.66, 1.08];

/** Where rank numbers are printed, as [column, offset down, width, height] in squares. */
const PLACES = [
  [-0.9, 0.1, 0.88, 0.8],
  [8.02, 0.1, 0.88, 0.8],
  [0.005, 0.005, 0.3, 0.38],
  [7.695, 0.005, 0.3, 0.38],
];
const PIXELS_PER_SQUARE = 72;

/** The ink in the largest blot that lies wholly inside a patch. Frames and pieces run out of it. */
function inkOfLabel({ width, height, pixels }: Grey): number | undefined {
  const paper = median(pixels);
  const ink = Float32Array.from(pixels, (value) => Math.abs(value - paper));
  const seen = new Uint8Array(ink.length);
  let most: number | undefined;
  for (let start = 0; start < ink.length; start++) {
    if (seen[start] || ink[start] < 18) continue;
    const blot = [start];
    seen[start] = 1;
    let runsOut = false;
    for (const i of blot) {
      const x = i % width;
      const y = Math.floor(i / width);
      if (x === 0 || y === 0 || x === width - 1 || y === height - 1) runsOut = true;
      for (const next of [x > 0 ? i - 1 : -1, x < width - 1 ? i + 1 : -1, i - width, i + width]) {
        if (seen[next] !== 0 || ink[next] < 18) continue;
        seen[next] = 1;
        blot.push(next);
      }
    }
    const rows = new Set(blot.map((i) => Math.floor(i / width))).size;
    if (runsOut || rows < PIXELS_PER_SQUARE / 10) continue;
    const darkest = Math.max(...blot.map((i) => ink[i]));
    most = Math.max(most ?? 0, blot.reduce((sum, i) => sum + ink[i], 0) / darkest);
  }
  return most;
}

const mean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** The correlation of the labels' ink with what those digits should take, from -1 to 1. */
function agreement(inks: (number | undefined)[], expected: number[]): number {
  const rows = inks.flatMap((ink, row) => (ink === undefined ? [] : [row]));
  if (rows.length < 6) return 0;
  const a = rows.map((row) => inks[row]!);
  const b = rows.map((row) => expected[row]);
  const [da, db] = [a, b].map((values) => values.map((value) => value - mean(values)));
  return (
    da.reduce((sum, value, i) => sum + value * db[i], 0) /
    (Math.hypot(...da) * Math.hypot(...db) || 1)
  );
}

export function bottomByCoordinates(board: Board): Side | undefined {
  const verdicts = PLACES.flatMap(([column, down, wide, high]): Side[] => {
    const [width, height] = [wide, high].map((squares) => Math.round(squares * PIXELS_PER_SQUARE));
    const inks = INK.map((_, row) =>
      inkOfLabel(
        resample(board.picture, boxOn(board, column, row + down, wide, high), width, height),
      ),
    );
    const white = agreement(inks, INK.toReversed());
    const black = agreement(inks, INK);
    if (Math.max(white, black) < 0.7 || Math.abs(white - black) < 0.5) return [];
    return [white > black ? "w" : "b"];
  });
  return new Set(verdicts).size === 1 ? verdicts[0] : undefined;
}

/** Pawns and kings mostly stay on their own side. `contents` runs from the picture's top left. */
export function bottomByPieces(contents: string[]): Side | undefined {
  const weights: Record<string, number> = { p: 1, k: 1.5, r: 0.4, n: 0.3, b: 0.3, q: 0.2 };
  const lean = contents.reduce((sum, piece, i) => {
    const belowMiddle = Math.floor(i / 8) - 3.5;
    return sum + (weights[piece.toLowerCase()] ?? 0) * belowMiddle * (piece < "a" ? 1 : -1);
  }, 0);
  if (Math.abs(lean) < 6) return undefined;
  return lean > 0 ? "w" : "b";
}
