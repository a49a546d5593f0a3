// From a picture of a board to a FEN, with a list of whatever is not certain.
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { boxOn, findBoard, type Board } from "./board.ts";
import { featuresOf, SIDE } from "./features.ts";
import { castlingRights, collapse, SIDE_NAMES, SQUARES, type Side } from "./fen.ts";
import { resample } from "./grey.ts";
import { CONTENTS, predict, trainedNetwork } from "./network.ts";
import { bottomByCoordinates, bottomByPieces } from "./orientation.ts";

/** The likeliest content must be likely in itself, and twice as likely as the next. */
const isDoubtful = ([best, next]: Doubt["candidates"]): boolean =>
  best.chance < 0.45 || best.chance < 2 * next.chance;

export interface Doubt {
  square: string;
  /** The likeliest first. A dot means empty. */
  candidates: { piece: string; chance: number }[];
}

export interface Reading {
  /** Only the first field, unless the turn was given: no picture shows whose move it is. */
  fen: string;
  doubtful: Doubt[];
  /** The player at the bottom of the picture. */
  bottom: Side;
  /** What the picture could not tell, and what was taken for granted. Whole sentences. */
  assumed: string[];
}

/** For each square from the picture's top left, the chance of each of CONTENTS, by looks alone. */
export function lookAtSquares(board: Board): number[][] {
  const network = trainedNetwork();
  // Several looks, each from a slightly different distance, disagree where one would be overconfident.
  const looks = [1, 0.93, 1.06];
  return SQUARES.map((_, i) => {
    const chances = looks.map((size) => {
      const inset = (1 - size) / 2;
      const box = boxOn(board, (i % 8) + inset, Math.floor(i / 8) + inset, size, size);
      return predict(network, featuresOf(resample(board.picture, box, SIDE).pixels));
    });
    return CONTENTS.map((_, k) => chances.reduce((sum, look) => sum + look[k], 0) / looks.length);
  });
}

/** Tilts the odds by what chess allows. It only tilts them, so a plainly drawn oddity survives. */
function applyRules(squares: number[][]): number[][] {
  const odds = squares.map((chances) => [...chances]);
  for (const king of ["K", "k"].map((piece) => CONTENTS.indexOf(piece))) {
    const likeliest = Math.max(...odds.map((square) => square[king]));
    for (const square of odds) square[king] *= square[king] === likeliest ? 20 : 0.05;
  }
  for (const square of [...odds.slice(0, 8), ...odds.slice(56)]) {
    for (const pawn of ["P", "p"]) square[CONTENTS.indexOf(pawn)] *= 0.05;
  }
  return odds.map((square) => {
    const total = square.reduce((sum, value) => sum + value);
    return square.map((value) => value / total);
  });
}

const ranked = (chances: number[]): Doubt["candidates"] =>
  CONTENTS.map((piece, i) => ({ piece, chance: chances[i] })).sort((a, b) => b.chance - a.chance);

export async function readDiagram(
  path: string,
  known: { turn?: Side; bottom?: Side } = {},
): Promise<Reading> {
  const board = await findBoard(path);
  if (!board) {
    throw new WorkbookError(
      `No chess diagram was found in ${path}.`,
      "Use a flat, upright picture of the whole board, such as a screenshot, or give the position as a FEN.",
    );
  }
  const asDrawn = applyRules(lookAtSquares(board)).map(ranked);
  const assumed: string[] = [];
  let bottom = known.bottom ?? bottomByCoordinates(board);
  if (!bottom) {
    const byPieces = bottomByPieces(asDrawn.map(([best]) => best.piece));
    bottom = byPieces ?? "w";
    const because = byPieces ? "judging by where the pieces stand" : "as is usual";
    assumed.push(
      `No coordinates could be read, so ${SIDE_NAMES[bottom]} is taken to be at the bottom, ${because}.`,
    );
  }

  const squares = bottom === "w" ? asDrawn : asDrawn.toReversed();
  const contents = squares.map(([best]) => best.piece);
  const doubtful = squares.flatMap((candidates, i) =>
    isDoubtful(candidates) ? [{ square: SQUARES[i], candidates: candidates.slice(0, 2) }] : [],
  );
  const castling = castlingRights(contents);
  if (known.turn && castling !== "-")
    assumed.push("Castling is allowed where king and rook are at home.");
  const rest = known.turn ? ` ${known.turn} ${castling} - 0 1` : "";
  return { fen: collapse(contents) + rest, doubtful, bottom, assumed };
}
