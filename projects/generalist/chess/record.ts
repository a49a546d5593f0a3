// The position that a chess program saved: one FEN, or the end of a game in PGN.
import { Chess } from "chess.js";
import { messageOf, WorkbookError } from "../../../lib/kit/system/errors.ts";
import { truncate } from "../../../lib/kit/system/truncate.ts";
import { fenIn } from "./fen.ts";

/** Undefined for any other text, such as an article or a list of puzzles. */
export function savedPosition(text: string, name: string): string | undefined {
  if (/\.pgn$/i.test(name) || /^\s*\[\w+ ".*"\]\s*\[/.test(text)) return endOfGame(text, name);
  const lines = text.split("\n").filter((line) => line.trim());
  const [fen, another] = lines.flatMap((line) => fenIn(line) ?? []);
  return lines.length <= 3 && !another ? fen : undefined;
}

function endOfGame(pgn: string, name: string): string {
  const game = new Chess();
  try {
    // Books and some programs write castling with zeros.
    game.loadPgn(pgn.replace(/\b0-0(-0)?\b/g, (castling) => castling.replaceAll("0", "O")));
  } catch (cause) {
    throw new WorkbookError(
      `${name} cannot be read as one game of chess (${truncate(messageOf(cause), 120)}).`,
      "Export one game as PGN, or put the position's FEN in the question.",
      { cause },
    );
  }
  return game.fen();
}
