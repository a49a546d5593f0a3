// Piece sets, read from unpacked Debian and npm packages. None of their artwork is in the course.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, basename, join } from "node:path";
import sharp, { type Sharp } from "sharp";
import { WorkbookError } from "../../../../lib/kit/system/errors.ts";
import { program } from "../../extras/programs.ts";
import { runProgram } from "../../../../lib/kit/system/run-program.ts";

export const PIECES = [..."PNBRQKpnbrqk"];
export const SPRITE = 80;

/** For each of PIECES, a square of SPRITE × SPRITE pixels, as RGBA. */
export type PieceSet = Record<string, Buffer>;

type Loader = (piece: string, packages: string) => Sharp | Promise<Sharp>;

const NAMES = { p: "Pawn", n: "Knight", b: "Bishop", r: "Rook", q: "Queen", k: "King" };
const isWhite = (piece: string): boolean => piece < "a";
const short = (piece: string): string => (isWhite(piece) ? "w" : "b") + piece.toLowerCase();
const long = (piece: string): string =>
  (isWhite(piece) ? "White" : "Black") + NAMES[piece.toLowerCase() as keyof typeof NAMES];

const PYCHESS = "usr/share/pychess/pieces";

const pychess =
  (name: string): Loader =>
  (piece, packages) =>
    sharp(join(packages, PYCHESS, name, `${short(piece)}.svg`));

const xboard: Loader = (piece, packages) =>
  sharp(join(packages, "usr/share/games/xboard/themes/default", `${long(piece)}.svg`));

const tagua =
  (name: string): Loader =>
  (piece, packages) => {
    const folder = join(packages, "usr/share/tagua/themes/pieces", name);
    const file = readdirSync(folder).find((one) => one.startsWith(`${short(piece)}.svg`));
    return sharp(join(folder, file!));
  };

const chessboardjs =
  (name: string): Loader =>
  (piece, packages) => {
    const file = `${short(piece)[0]}${piece.toUpperCase()}.png`;
    return sharp(join(packages, "package/www/img/chesspieces", name, file));
  };

/** One SVG holds all twelve, each under its own id. */
const cmChessboard =
  (name: string): Loader =>
  (piece, packages) => {
    const sheet = readFileSync(join(packages, "package/assets/pieces", `${name}.svg`), "utf8");
    const inner = /<svg[^>]*>([^]*)<\/svg>/.exec(sheet)![1];
    const open =
      '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40" width="160" height="160">';
    return sharp(Buffer.from(`${open}<defs>${inner}</defs><use href="#${short(piece)}"/></svg>`));
  };

/** One strip holds all twelve, side by side. */
const scid =
  (name: string): Loader =>
  (piece, packages) => {
    const folder = join(packages, "usr/share/scid/img/pieces", name);
    const file = readdirSync(folder).find((one) => one.startsWith(`${name}_80.`));
    const left = 80 * PIECES.indexOf(piece);
    return sharp(join(folder, file!)).extract({ left, top: 0, width: 80, height: 80 });
  };

/** A chess font has only ink. Whatever the ink encloses becomes white, and the rest transparent. */
const font =
  (name: string): Loader =>
  async (piece, packages) => {
    const file = join(packages, PYCHESS, "ttf", `${name}.ttf`);
    const side = 160;
    if (!strips.has(file)) strips.set(file, drawStrip(file, side));
    const start = PIECES.indexOf(piece) * side;
    const strip = await strips.get(file)!;
    const grey = (i: number): number =>
      strip[Math.floor(i / side) * side * 12 + start + (i % side)];
    const outside = new Set([0, side - 1, side * (side - 1), side * side - 1]);
    for (const i of outside) {
      for (const next of [i - 1, i + 1, i - side, i + side]) {
        if (next >= 0 && next < side * side && grey(next) > 200) outside.add(next);
      }
    }
    const pixels = Buffer.alloc(side * side * 4);
    for (let i = 0; i < side * side; i++) {
      if (!outside.has(i)) pixels.set([grey(i), grey(i), grey(i), 255], i * 4);
    }
    return sharp(pixels, { raw: { width: side, height: side, channels: 4 } });
  };

const strips = new Map<string, Promise<Buffer>>();

async function drawStrip(file: string, side: number): Promise<Buffer> {
  const glyphs = [..."pnbrqkomvtwl"].map(
    (letter, i) =>
      `drawtext=fontfile=${basename(file)}:text=${letter}:fontsize=${side}:` +
      `x=${i * side}+(${side}-text_w)/2:y=${side * 0.9}-text_h`,
  );
  const paper = ["-f", "lavfi", "-i", `color=white:s=${side * 12}x${side}`];
  const output = ["-frames:v", "1", "-pix_fmt", "gray", "-f", "rawvideo", "-"];
  const words = [...(await program("ffmpeg")), ...paper, "-vf", glyphs.join(","), ...output];
  return runProgram(words, { capture: true, seconds: 120, cwd: dirname(file) });
}

const each = (kind: string, loader: (name: string) => Loader, names: string): [string, Loader][] =>
  names.split(/\s+/).map((name) => [`${kind}/${name}`, loader(name)]);

export const LOADERS = new Map<string, Loader>([
  ...each(
    "pychess",
    pychess,
    `alpha cburnett chessicons chessmonk freestaunton kilfiger kosal leipzig magnetic
     maya merida merida_new pirat regular`,
  ),
  ...each(
    "font",
    font,
    `adventurer cases condal harlequin kingdom leipzig lucena magnetic mark maroquin maya
     medieval merida motif`,
  ),
  ...each("scid", scid, "Eboard Kingdom Merida1"),
  ...each("tagua", tagua, "FantasySVG"),
  ...each("chessboardjs", chessboardjs, "alpha uscf wikipedia"),
  ...each("cm-chessboard", cmChessboard, "standard staunty"),
  ["xboard/default", xboard],
]);

/** Designs that are kept out of training, to measure on. No other set is a copy of one of them. */
export const UNSEEN = [
  "pychess/kosal",
  "pychess/freestaunton",
  "pychess/regular",
  "font/cases",
  "chessboardjs/uscf",
];

export const SEEN = [...LOADERS.keys()].filter((name) => !UNSEEN.includes(name));

export async function loadSet(name: string, packages: string): Promise<PieceSet> {
  if (!existsSync(join(packages, PYCHESS))) {
    const fix = "Unpack the packages there, as site/docs/generalist.md#chess shows.";
    throw new WorkbookError(`${packages} holds no piece sets.`, fix);
  }
  const set: PieceSet = {};
  for (const piece of PIECES) {
    const picture = await LOADERS.get(name)!(piece, packages);
    set[piece] = await picture
      .resize(SPRITE, SPRITE, { fit: "contain", background: "#0000" })
      .toColourspace("srgb")
      .ensureAlpha()
      .raw()
      .toBuffer();
  }
  return set;
}
