// A position as one line of text (Forsyth-Edwards Notation): finding, checking and editing one.
import { Chess, validateFen, type Square } from "chess.js";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { truncate } from "../../../lib/kit/system/truncate.ts";

export type Side = "w" | "b";

export const SIDE_NAMES = { w: "White", b: "Black" };

/** a8, b8 … h1: the order in which a FEN lists them. */
export const SQUARES = [..."87654321"].flatMap((rank) =>
  [..."abcdefgh"].map((file) => file + rank),
);

/** The 64 squares of a FEN's first field, with a dot for an empty one. */
export const expand = (placement: string): string[] => [
  ...placement.replaceAll("/", "").replace(/\d/g, (count) => ".".repeat(Number(count))),
];

export const collapse = (contents: string[]): string =>
  contents
    .join("")
    .match(/.{8}/g)!
    .join("/")
    .replace(/\.+/g, (gap) => String(gap.length));

const NEEDED_TO_CASTLE = {
  K: { e1: "K", h1: "R" },
  Q: { e1: "K", a1: "R" },
  k: { e8: "k", h8: "r" },
  q: { e8: "k", a8: "r" },
};

/** Those of `claimed` for which king and rook stand at home. Whether they have moved, no board shows. */
export function castlingRights(contents: string[], claimed = "KQkq"): string {
  const rights = Object.entries(NEEDED_TO_CASTLE).filter(
    ([right, homes]) =>
      claimed.includes(right) &&
      Object.entries(homes).every(([square, piece]) => contents[SQUARES.indexOf(square)] === piece),
  );
  return rights.map(([right]) => right).join("") || "-";
}

function notValid(fen: string, reason: string): WorkbookError {
  const problem = `"${truncate(fen, 100)}" is not a valid position: ${reason}.`;
  return new WorkbookError(problem, "Correct the FEN and try again.");
}

/** The six fields. Those that people leave off get their usual values, except for the turn. */
function fieldsOf(fen: string): { contents: string[]; turn?: string; rest: string[] } {
  if (fen.length > 200) throw notValid(fen, "it is too long");
  const [placement, turn, ...given] = fen.trim().split(/\s+/);
  const ranks = placement.split("/");
  const stray = /[^pnbrqkPNBRQK1-8/]/u.exec(placement)?.[0];
  if (stray) throw notValid(fen, `"${stray}" is not a piece`);
  if (ranks.length !== 8) throw notValid(fen, `it has ${ranks.length} ranks, not 8`);
  for (const [i, rank] of ranks.entries()) {
    const { length } = expand(rank);
    if (length !== 8) throw notValid(fen, `rank ${8 - i} has ${length} squares, not 8`);
  }
  const contents = expand(placement);
  const usual = [castlingRights(contents), "-", "0", "1"];
  const rest = [
    ...given.map((field) => field.replace(/^[–—]$/, "-")),
    ...usual.slice(given.length),
  ];
  // Puzzle collections often number the first move 0.
  if (rest[3] === "0") rest[3] = "1";
  return { contents, turn: turn?.toLowerCase(), rest };
}

/** Each piece beyond the starting set must once have been a pawn. */
function hasTooMany(pieces: string[]): boolean {
  const start = { p: 0, n: 2, b: 2, r: 2, q: 1 };
  const beyond = Object.entries(start).map(([kind, usual]) =>
    Math.max(0, pieces.filter((piece) => piece === kind).length - usual),
  );
  return beyond.reduce((sum, count) => sum + count) > 8;
}

/** The FEN in full, if an engine can be trusted with it. Stockfish may crash on any other. */
export function checkFen(fen: string): string {
  const { contents, turn, rest } = fieldsOf(fen);
  if (!turn) {
    const fix = 'Add " w" for White or " b" for Black.';
    throw new WorkbookError("The position does not say whose move it is.", fix);
  }
  const whole = [collapse(contents), turn, ...rest].join(" ");
  const { error } = validateFen(whole);
  if (error) throw notValid(fen, error.replace("Invalid FEN: ", ""));
  const [castling, passed, ...clocks] = rest;
  if (!clocks.every((count) => /^\d{1,4}$/.test(count)))
    throw notValid(fen, "its last two fields must be counts");
  if (
    castling !== "-" &&
    [...castling].some((right) => castlingRights(contents, right) !== right)
  ) {
    throw notValid(
      fen,
      `castling "${castling}" needs the king and the rook on their first squares`,
    );
  }
  const game = new Chess(whole);
  const [mover, waiting] = turn === "w" ? (["w", "b"] as const) : (["b", "w"] as const);
  const runner = game.get(`${passed[0]}${mover === "w" ? 5 : 4}` as Square);
  if (
    passed !== "-" &&
    (runner?.type !== "p" || runner.color !== waiting || game.get(passed as Square))
  ) {
    throw notValid(fen, `no pawn has just passed ${passed}`);
  }
  for (const side of [mover, waiting]) {
    const pieces = game
      .board()
      .flat()
      .flatMap((piece) => (piece?.color === side ? [piece.type] : []));
    if (hasTooMany(pieces)) throw notValid(fen, `${SIDE_NAMES[side]} has too many pieces`);
  }
  if (game.isAttacked(game.findPiece({ type: "k", color: waiting })[0], mover)) {
    throw notValid(
      fen,
      `${SIDE_NAMES[waiting]} is in check, but it is ${SIDE_NAMES[mover]}'s move`,
    );
  }
  return whole;
}

export interface FenChanges {
  turn?: Side;
  /** What stands where, such as `{ e4: "N", d2: "." }`. A capital is white, and a dot is empty. */
  put?: Record<string, string>;
}

/** A changed FEN, checked. Rights to castle or take en passant that the change undoes are dropped. */
export function editFen(fen: string, changes: FenChanges): string {
  const { contents, turn, rest } = fieldsOf(fen);
  const before = `${contents.join("")} ${turn}`;
  for (const [square, piece] of Object.entries(changes.put ?? {})) {
    const index = SQUARES.indexOf(square.toLowerCase());
    if (index < 0 || !/^[pnbrqk.]$/i.test(piece)) {
      const fix =
        "Name a square from a1 to h8, and one of PNBRQK (white), pnbrqk (black) or a dot.";
      throw new WorkbookError(
        `"${truncate(piece, 20)}" cannot be put on "${truncate(square, 20)}".`,
        fix,
      );
    }
    contents[index] = piece;
  }
  const next = changes.turn ?? turn;
  if (!next) return checkFen(collapse(contents));
  const [castling, passed, ...clocks] = rest;
  const stillPassed = `${contents.join("")} ${next}` === before ? passed : "-";
  return checkFen(
    [collapse(contents), next, castlingRights(contents, castling), stillPassed, ...clocks].join(
      " ",
    ),
  );
}

const FEN_IN_TEXT =
  /(?<![\w/])(?:[pnbrqkPNBRQK1-8]{1,9}\/){7}[pnbrqkPNBRQK1-8]{1,9}(?![\w/])(?:\s+[wbWB]\b(?:\s+(?:[KQkq]{1,4}\b|[-–—])(?:\s+(?:[a-h][36]\b|[-–—])(?:\s+\d+\s+\d+)?)?)?)?/;

/** The first FEN in a text, as it was written. */
export const fenIn = (text: string): string | undefined => FEN_IN_TEXT.exec(text)?.[0];

/** From the plainest way to say it down to a hint. The first that occurs decides. */
const WAYS_TO_NAME_THE_TURN = [
  /\b(white|black)(?: is| has)? (?:to (?:move|play|mate|win)|on (?:the )?move|moves (?:next|first|now)|plays next)\b/g,
  /\b(white|black)['’]?s (?:turn|move)\b/g,
  /\b(?:to move|turn)(?: is|:) (white|black)\b/g,
  /\b(white|black)['’]?s (?:(?:best|next|first|only|winning|correct|strongest) ){1,2}move\b/g,
  /\b(?:move for|play(?:ing)? as|should|can|does|must) (white|black)\b/g,
  /\b(white|black) (?:mates|wins|can mate|can win)\b/g,
];

/** Whose move a question says it is. Undefined if it does not say, or says both. */
export function turnIn(question: string): Side | undefined {
  for (const way of WAYS_TO_NAME_THE_TURN) {
    const named = new Set([...question.toLowerCase().matchAll(way)].map((match) => match[1][0]));
    if (named.size) return named.size === 1 ? ([...named][0] as Side) : undefined;
  }
  return undefined;
}
