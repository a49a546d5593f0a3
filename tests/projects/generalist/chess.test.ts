import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import fc from "fast-check";
import sharp from "sharp";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { root } from "../../../lib/kit/system/settings.ts";
import { collapse, expand } from "../../../projects/generalist/chess/fen.ts";
import {
  bestMove,
  checkFen,
  editFen,
  fenIn,
  findBoard,
  readDiagram,
  solveChess,
  turnIn,
} from "../../../projects/generalist/chess/index.ts";
import { bottomByPieces } from "../../../projects/generalist/chess/orientation.ts";

const scratch = mkdtempSync(join(tmpdir(), "chess-"));
after(() => rmSync(scratch, { recursive: true }));

const sample = (name) => join(root, "data", "chess", name);
const saved = async (name, picture) => (
  await picture.toFile(join(scratch, name)),
  join(scratch, name)
);

const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
const PUZZLE = "r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1";
const FROM_BLACK = "6k1/pp4p1/2p5/2bp4/8/P5Pb/1P3rrP/2BRRN1K";

describe("a FEN", () => {
  test("gets the fields that people leave off, but never a turn", () => {
    assert.equal(checkFen(` ${START}  W `), `${START} w KQkq - 0 1`);
    assert.equal(checkFen(`${PUZZLE} b – –`), `${PUZZLE} b - - 0 1`);
    assert.equal(checkFen(`${PUZZLE} w - - 1 0`), `${PUZZLE} w - - 1 1`);
    assert.throws(() => checkFen(START), /whose move/);
  });

  test("is refused with the reason when no game can reach it", () => {
    for (const [fen, reason] of [
      ["8/8/8/8/8/8/K6k w", /7 ranks/],
      ["8/8/8/7/8/8/8/K6k w", /rank 5 has 7 squares/],
      ["8/8/8/8/8/8/8/K5xk w", /"x" is not a piece/],
      ["8/8/8/8/8/8/8/K7 w", /missing black king/],
      ["P7/8/8/8/8/8/8/K6k w", /pawns/],
      ["7R/8/8/8/8/8/8/K6k w", /Black is in check, but it is White's move/],
      ["8/8/8/8/8/8/8/Kk6 w", /in check/],
      ["7k/8/8/8/8/8/8/K7 w K -", /castling "K"/],
      ["7k/8/8/8/8/8/8/K7 w - e6", /no pawn has just passed e6/],
      ["7k/8/8/8/8/NNN5/PPPPPPPP/K7 w", /White has too many pieces/],
      [`${START} w KQkq - 0 1\nquit`, /six/],
    ] as const) {
      assert.throws(() => checkFen(fen), reason, fen);
    }
  });

  test("loses the rights that an edit undoes, and keeps the others", () => {
    const opened = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR";
    assert.equal(editFen(`${opened} b KQkq e3 0 1`, { turn: "b" }), `${opened} b KQkq e3 0 1`);
    assert.equal(editFen(`${opened} b KQkq e3 0 1`, { turn: "w" }), `${opened} w KQkq - 0 1`);
    assert.equal(
      editFen(`${START} w KQk - 3 9`, { put: { H1: "." } }),
      `${START.slice(0, -1)}1 w Qk - 3 9`,
    );
    assert.throws(() => editFen(`${START} w`, { put: { i9: "Q" } }), /cannot be put/);
  });

  test("survives a round trip, and damage gives a clear error or one clean line", () => {
    const contents = fc.array(fc.constantFrom(..."....PkQ"), { minLength: 64, maxLength: 64 });
    fc.assert(
      fc.property(contents, (squares) => assert.deepEqual(expand(collapse(squares)), squares)),
      { seed: 1 },
    );
    const whole = `${PUZZLE} w - - 0 1`;
    const damage = fc.string({ unit: fc.constantFrom(..."kK18/ wb-e3\n9é"), maxLength: 3 });
    fc.assert(
      fc.property(fc.nat(whole.length), fc.nat(2), damage, (at, cut, text) => {
        try {
          assert.match(
            checkFen(whole.slice(0, at) + text + whole.slice(at + cut)),
            /^\S+ [wb] \S+ \S+ \d+ \d+$/,
          );
        } catch (error) {
          if (!(error instanceof WorkbookError)) throw error;
        }
      }),
      { seed: 1, numRuns: 1500 },
    );
  });

  test("is found in a question, and so is the side to move", () => {
    assert.equal(fenIn(`Best move in "${PUZZLE} b - - 1 20"?`), `${PUZZLE} b - - 1 20`);
    assert.equal(fenIn(`Given ${PUZZLE} what wins?`), PUZZLE);
    assert.equal(fenIn("On 1/2/2024 we met."), undefined);
    for (const [question, turn] of [
      ["It is black’s turn. How does he beat White?", "b"],
      ["After Black's last move, WHITE TO PLAY.", "w"],
      ["What is the best move for black?", "b"],
      ["What is White's best move?", "w"],
      ["Black's last move was a blunder. What now?", undefined],
      ["Is it white to move or black to move?", undefined],
      ["Where is the black king?", undefined],
    ]) {
      assert.equal(turnIn(question!), turn, question);
    }
  });
});

describe("a diagram", () => {
  test("is read from either side, with margins, coordinates and hatching", async () => {
    for (const [name, fen, bottom] of [
      ["puzzle.png", PUZZLE, "w"],
      ["printed.jpg", PUZZLE, "w"],
      ["from-black.png", FROM_BLACK, "b"],
    ]) {
      assert.deepEqual(
        await readDiagram(sample(name)),
        { fen, bottom, doubtful: [], assumed: [] },
        name,
      );
    }
  });

  test("is read the same when it is small, huge, stretched or part of a screenshot", async () => {
    const puzzle = () => sharp(sample("puzzle.png"));
    const photo = await sharp(join(root, "images", "castle.jpg"))
      .resize(1400, 800)
      .toBuffer();
    for (const [name, picture] of Object.entries({
      "small.jpg": puzzle().resize(340).jpeg({ quality: 60 }),
      "huge.jpg": puzzle().resize(2600),
      "stretched.webp": puzzle().resize(680, 540, { fit: "fill" }),
      "screen.jpg": sharp(photo).composite([{ input: sample("puzzle.png"), left: 701, top: 133 }]),
    })) {
      assert.equal((await readDiagram(await saved(name, picture))).fen, PUZZLE, name);
    }
  });

  test("without coordinates says which way up it was taken to be", async () => {
    const { left, top, width, height } = (await findBoard(sample("puzzle.png")))!;
    const box = Object.fromEntries(
      Object.entries({ left, top, width, height }).map(([key, value]) => [key, Math.round(value)]),
    );
    const bare = await saved("bare.png", sharp(sample("puzzle.png")).extract(box as any));
    const { fen, assumed } = await readDiagram(bare);
    assert.equal(fen, PUZZLE);
    assert.match(assumed[0], /White is taken to be at the bottom/);
    assert.equal((await readDiagram(bare, { bottom: "b" })).fen, [...PUZZLE].reverse().join(""));
    assert.equal(bottomByPieces(expand(PUZZLE).reverse()), "b");
    assert.equal(bottomByPieces(expand("8/8/8/2k1K3/8/8/8/8")), undefined);
  });

  test("is not found in a photograph, a speck or part of a board, and two are refused", async () => {
    const part = await saved(
      "part.png",
      sharp(sample("puzzle.png")).extract({ left: 0, top: 0, width: 420, height: 520 }),
    );
    const speck = await saved("speck.png", sharp(sample("puzzle.png")).resize(2, 1));
    for (const path of [join(root, "images", "bridge.jpg"), part, speck])
      assert.equal(await findBoard(path), undefined, path);
    const wide = await sharp(sample("puzzle.png"))
      .extend({ right: 620, background: "white" })
      .toBuffer();
    const two = await saved(
      "two.png",
      sharp(wide).composite([{ input: sample("puzzle.png"), left: 620, top: 0 }]),
    );
    await assert.rejects(findBoard(two), /more than one chessboard/);
  });
});

describe("a question", () => {
  test("gets the real engine's move from a diagram seen from Black's side", async () => {
    const { move, report } = await solveChess({
      question: "Black to move.",
      path: sample("from-black.png"),
    });
    assert.equal(move, "Rg1+");
    assert.match(report, /Rg1\+ Kxg1 Rxf1# \(Black mates in 2\)/);
  });

  test("gets an underpromotion from a written position", async () => {
    const question = "White to play: 6bn/5Ppk/6pp/8/8/8/8/K7";
    assert.equal((await solveChess({ question })).move, "f8=N#");
  });

  test("gets no move for a doubtful square, an unknown turn or a finished game", async () => {
    await assert.rejects(
      solveChess({ question: "White to move", path: sample("smudged.png") }),
      /doubtful: .*d5 may be/,
    );
    await assert.rejects(
      solveChess({ question: "Best move?", path: sample("puzzle.png") }),
      /not whose move/,
    );
    await assert.rejects(solveChess({ question: "Best move?" }), /no chess position/);
    await assert.rejects(bestMove("7k/5Q2/6K1/8/8/8/8/8 b"), /Black is stalemated/);
  });

  test(
    "names STOCKFISH_PATH when that is missing or is no engine",
    { skip: process.platform === "win32" },
    async (t) => {
      const before = process.env.STOCKFISH_PATH ?? "";
      t.after(() => (process.env.STOCKFISH_PATH = before));
      process.env.STOCKFISH_PATH = join(scratch, "engine");
      await assert.rejects(bestMove(`${START} w`), /STOCKFISH_PATH is .*not a file/);
      writeFileSync(process.env.STOCKFISH_PATH, "#!/bin/sh\necho hello\n", { mode: 0o755 });
      await assert.rejects(bestMove(`${START} w`), /ended without a move.*STOCKFISH_PATH/);
    },
  );
});
