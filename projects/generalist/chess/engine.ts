// Asks Stockfish for a move, over the Universal Chess Interface: lines of text in, lines out.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Chess } from "chess.js";
import { messageOf, WorkbookError } from "../../../lib/kit/system/errors.ts";
import { program } from "../extras/programs.ts";
import { checkFen, SIDE_NAMES } from "./fen.ts";

export interface BestMove {
  /** As people write it: "Rd5", "Qxf7#". */
  san: string;
  /** As engines write it: "d8d5". */
  uci: string;
  /** Such as "White mates in 2", or "+1.3 pawns for Black". */
  score: string;
  /** How the engine expects the game to go on, starting with `san`. */
  line: string[];
}

/** A budget of work and not of time, so that a slow machine finds the same move as a fast one. */
const SEARCH = { depth: 20, nodes: 500_000 };
const PATIENCE_SECONDS = 120;

/** Sends `commands` once the engine is ready, and returns all that it says up to its move. */
async function askEngine(commands: string[]): Promise<string[]> {
  const [file, ...args] = await program("stockfish");
  const engine = spawn(file, args, { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
  const end = (): void => void engine.kill("SIGKILL");
  process.once("exit", end);
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise<string[]>((resolve, reject) => {
      const said: string[] = [];
      timer = setTimeout(
        reject,
        PATIENCE_SECONDS * 1000,
        `no move after ${PATIENCE_SECONDS} seconds`,
      );
      engine.on("error", reject).on("close", () => reject("it ended without a move"));
      engine.stdin.on("error", () => {}); // "close" reports an engine that has gone.
      createInterface({ input: engine.stdout }).on("line", (line) => {
        said.push(line);
        if (line.trim() === "uciok") engine.stdin.write(`${commands.join("\n")}\n`);
        if (line.startsWith("bestmove")) resolve(said);
      });
      engine.stdin.write("uci\n");
    });
  } catch (cause) {
    throw new WorkbookError(
      `The chess engine at ${args[0] ?? file} failed (${messageOf(cause)}).`,
      "Set STOCKFISH_PATH to a Stockfish that runs on this machine.",
      { cause },
    );
  } finally {
    clearTimeout(timer);
    process.off("exit", end);
    end();
  }
}

function describeScore(info: string, game: Chess): string {
  const [, unit, written] = / score (cp|mate) (-?\d+)/.exec(info) ?? [];
  if (!unit) return "no score given";
  // An engine scores for the side to move.
  const leader = SIDE_NAMES[Number(written) >= 0 === (game.turn() === "w") ? "w" : "b"];
  const size = Math.abs(Number(written));
  if (unit === "mate") return `${leader} mates in ${size}`;
  return size < 25 ? "about level" : `+${(size / 100).toFixed(1)} pawns for ${leader}`;
}

export async function bestMove(position: string): Promise<BestMove> {
  // Only a checked FEN is sent. A line break in any other would be a command to the engine.
  const fen = checkFen(position);
  const game = new Chess(fen);
  if (game.moves().length === 0) {
    const state = game.isCheckmate() ? "checkmated" : "stalemated";
    const problem = `There is no move: ${SIDE_NAMES[game.turn()]} is ${state}.`;
    throw new WorkbookError(problem, "Check whose move it is.");
  }
  const said = await askEngine([
    `position fen ${fen}`,
    `go depth ${SEARCH.depth} nodes ${SEARCH.nodes}`,
  ]);
  const uci = said.at(-1)!.split(" ")[1];
  const info = said.findLast((line) => line.includes(` pv ${uci}`)) ?? ` pv ${uci}`;
  const score = describeScore(info, game);
  const line = info
    .split(" pv ")[1]
    .trim()
    .split(" ")
    .slice(0, 7)
    .map(
      (move) => game.move({ from: move.slice(0, 2), to: move.slice(2, 4), promotion: move[4] }).san,
    );
  return { san: line[0], uci, score, line };
}
