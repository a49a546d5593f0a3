// How often the diagram reader and the engine are right, on positions from real games.
import { readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readDiagram } from "../diagram.ts";
import { bestMove } from "../engine.ts";
import { expand } from "../fen.ts";
import { COLOURS, drawDiagram, type Style } from "./draw.ts";
import type { PieceSet } from "./piece-sets.ts";
import { pick, seeded, type Random } from "./samples.ts";

export interface Puzzle {
  fen: string;
  move: string;
}

/** The mates in two, three and four that PyChess ships, with their first moves. */
export function puzzlesIn(packages: string): Puzzle[] {
  return [2, 3, 4].flatMap((moves) => {
    const file = join(packages, `usr/share/pychess/learn/puzzles/mate_in_${moves}.pgn`);
    const games = readFileSync(file, "latin1").matchAll(/\[FEN "(.+?)"\][^]*?^\s*1\.[. ]*(\S+)/gm);
    return [...games].map(([, fen, move]) => ({ fen, move }));
  });
}

function randomStyle(random: Random): Style {
  const colours = pick(Object.keys(COLOURS) as Style["colours"][], random);
  const places: Style["coordinates"][] = [
    "none",
    "outside",
    colours === "print" ? "outside" : "inside",
  ];
  const roomy = random() < 0.7;
  return {
    colours,
    bottom: pick(["w", "b"] as const, random),
    coordinates: pick(places, random),
    margins: [0, 0, 0, 0].map(() => (roomy ? random(0, 2) : 0)),
    darkPage: random() < 0.3,
    font: pick(["sans-serif", "serif", "monospace"], random),
  };
}

export interface DiagramScore {
  diagrams: number;
  /** All 64 squares right, the right way up, and none doubted. */
  right: number;
  rightButDoubted: number;
  wrongAndDoubted: number;
  /** The harmful kind. */
  wrongAndSure: number;
  notFound: number;
  /** Of the wrong ones, those that were taken the wrong way up. */
  upsideDown: number;
  /** On the boards that were found, whichever way up. */
  wrongSquares: number;
}

export async function measureDiagrams(
  set: PieceSet,
  puzzles: Puzzle[],
  diagrams: number,
  seed: number,
): Promise<DiagramScore> {
  const random = seeded(seed);
  const score = {
    diagrams,
    right: 0,
    rightButDoubted: 0,
    wrongAndDoubted: 0,
    wrongAndSure: 0,
    notFound: 0,
    upsideDown: 0,
    wrongSquares: 0,
  };
  const folder = await mkdtemp(join(tmpdir(), "workbook-diagrams-"));
  try {
    for (let i = 0; i < diagrams; i++) {
      const { fen } = pick(puzzles, random);
      const style = randomStyle(random);
      const picture = (await drawDiagram(fen, set, style)).resize(Math.round(random(400, 850)));
      const file = join(folder, "diagram");
      await (
        random() < 0.5 ? picture.png({ compressionLevel: 1 }) : picture.jpeg({ quality: 70 })
      ).toFile(file);
      const reading = await readDiagram(file).catch(() => undefined);
      if (!reading) {
        score.notFound++;
        continue;
      }
      const isUpright = reading.bottom === style.bottom;
      const read = isUpright ? expand(reading.fen) : expand(reading.fen).toReversed();
      const wrong = expand(fen.split(" ")[0]).filter((piece, k) => piece !== read[k]).length;
      const isSure = reading.doubtful.length === 0;
      score.wrongSquares += wrong;
      if (!isUpright) score.upsideDown++;
      if (isUpright && wrong === 0) score[isSure ? "right" : "rightButDoubted"]++;
      else score[isSure ? "wrongAndSure" : "wrongAndDoubted"]++;
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  return score;
}

export async function measureEngine(
  puzzles: Puzzle[],
  count: number,
): Promise<{ puzzles: number; right: number; others: string[] }> {
  const bare = (move: string): string => move.replace(/[+#!?]/g, "");
  const others: string[] = [];
  for (let i = 0; i < count; i++) {
    const { fen, move } = puzzles[Math.floor((i * puzzles.length) / count)];
    const found = await bestMove(fen).catch((error: Error) => ({ san: "", score: error.message }));
    if (bare(found.san) !== bare(move))
      others.push(`${fen}: ${found.san} (${found.score}), not ${move}`);
  }
  return { puzzles: count, right: count - others.length, others };
}
