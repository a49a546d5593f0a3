// Draws whole diagrams to measure on, in the ways that sites, programs and books do.
import sharp, { type Sharp } from "sharp";
import { expand, type Side } from "../fen.ts";
import { SPRITE, type PieceSet } from "./piece-sets.ts";

export const COLOURS = {
  brown: ["#f0d9b5", "#b58863"],
  green: ["#eeeed2", "#769656"],
  blue: ["#dee3e6", "#8ca2ad"],
  orange: ["#ffce9e", "#d18b47"],
  purple: ["#e7dcf1", "#967bb1"],
  grey: ["#ffffff", "#c0c0c0"],
  print: ["#ffffff", "url(#hatching)"],
};

export interface Style {
  colours: keyof typeof COLOURS;
  bottom: Side;
  coordinates: "none" | "outside" | "inside";
  /** Left, top, right and bottom, in squares. */
  margins: number[];
  darkPage?: boolean;
  font?: string;
}

export async function drawDiagram(fen: string, set: PieceSet, style: Style): Promise<Sharp> {
  const s = SPRITE;
  const least = style.coordinates === "outside" ? 0.5 : 0;
  const [left, top, right, below] = style.margins.map((squares) =>
    Math.round(Math.max(squares, least) * s),
  );
  const width = left + 8 * s + right;
  const height = top + 8 * s + below;
  const asSeen = <T>(items: T[]): T[] => (style.bottom === "w" ? items : items.toReversed());
  const [light, dark] = COLOURS[style.colours];
  const [page, ink] = style.darkPage ? ["#302e2b", "#dddddd"] : ["#ffffff", "#222222"];
  const text = (label: string, x: number, y: number, size: number, fill: string): string =>
    `<text x="${x}" y="${y}" font-size="${size}" fill="${fill}" text-anchor="middle">${label}</text>`;

  const shapes = Array.from({ length: 64 }, (_, i) => {
    const column = i % 8;
    const row = Math.floor(i / 8);
    return `<rect x="${column * s}" y="${row * s}" width="${s}" height="${s}" fill="${(column + row) % 2 ? dark : light}"/>`;
  });
  for (let i = 0; i < 8; i++) {
    const rank = asSeen([..."87654321"])[i];
    const file = asSeen([..."abcdefgh"])[i];
    if (style.coordinates === "outside") {
      shapes.push(
        text(rank, -20, i * s + 49, 26, ink),
        text(file, i * s + 40, 8 * s + 28, 26, ink),
      );
    } else if (style.coordinates === "inside") {
      shapes.push(
        text(rank, 9, i * s + 18, 17, i % 2 ? light : dark),
        text(file, i * s + 71, 8 * s - 6, 17, i % 2 ? dark : light),
      );
    }
  }
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <pattern id="hatching" width="7" height="7" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
      <rect width="7" height="7" fill="white"/><rect width="1.5" height="7"/>
    </pattern>
    <rect width="100%" height="100%" fill="${page}"/>
    <g transform="translate(${left} ${top})" font-family="${style.font ?? "sans-serif"}">${shapes.join("")}</g>
  </svg>`;
  const raw = { width: s, height: s, channels: 4 } as const;
  const pieces = asSeen(expand(fen.split(" ")[0])).flatMap((piece, i) =>
    piece === "."
      ? []
      : [{ input: set[piece], raw, left: left + (i % 8) * s, top: top + Math.floor(i / 8) * s }],
  );
  const pixels = await sharp(Buffer.from(svg)).composite(pieces).raw().toBuffer();
  return sharp(pixels, { raw: { width, height, channels: 4 } });
}
