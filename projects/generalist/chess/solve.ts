// A chess question from start to finish. No step needs a language model.
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { readDiagram, type Doubt } from "./diagram.ts";
import { bestMove } from "./engine.ts";
import { editFen, fenIn, turnIn, type Side } from "./fen.ts";

const NAMES: Record<string, string> = {
  p: "pawn",
  n: "knight",
  b: "bishop",
  r: "rook",
  q: "queen",
  k: "king",
};

const nameOf = (piece: string): string =>
  piece === "." ? "empty" : `a ${piece < "a" ? "white" : "black"} ${NAMES[piece.toLowerCase()]}`;

const describeDoubt = ({ square, candidates }: Doubt): string =>
  `${square} may be ${candidates.map(({ piece }) => nameOf(piece)).join(" or ")}`;

/** "Black is at the bottom", "seen from White's side". */
function bottomIn(question: string): Side | undefined {
  const said =
    /\b(white|black) (?:is )?at the bottom|\bfrom (white|black)['’]?s (?:side|view|point|perspective)/i.exec(
      question,
    );
  return (said?.[1] ?? said?.[2])?.[0].toLowerCase() as Side | undefined;
}

async function positionOf(
  question: string,
  path?: string,
): Promise<{ fen: string; assumed: string[] }> {
  const turn = turnIn(question);
  // A written position comes first, since that is how a misread picture is corrected.
  const written = fenIn(question);
  if (written) return { fen: editFen(written, { turn }), assumed: [] };
  if (!path) {
    throw new WorkbookError(
      "There is no chess position to look at.",
      "Attach a diagram, or put a FEN in the question.",
    );
  }
  const { fen, doubtful, assumed } = await readDiagram(path, { turn, bottom: bottomIn(question) });
  if (doubtful.length) {
    const more = doubtful.length > 6 ? `, and ${doubtful.length - 6} more` : "";
    throw new WorkbookError(
      `Some squares of the diagram are doubtful: ${doubtful.slice(0, 6).map(describeDoubt).join("; ")}${more}.`,
      `The likeliest reading is ${fen}. Correct it, and put it in the question.`,
    );
  }
  if (!turn) {
    const fix = 'Add "White to move" or "Black to move" to the question.';
    throw new WorkbookError(`The diagram shows ${fen}, but not whose move it is.`, fix);
  }
  return { fen, assumed };
}

export async function solveChess({
  question,
  path,
}: {
  question: string;
  path?: string;
}): Promise<{ move: string; report: string }> {
  const { fen, assumed } = await positionOf(question, path);
  const { san, score, line } = await bestMove(fen);
  const report = [
    `Position: ${fen}`,
    ...assumed,
    `Expected play: ${line.join(" ")} (${score}).`,
    `Stockfish's best move: ${san}`,
  ];
  return { move: san, report: report.join("\n") };
}
