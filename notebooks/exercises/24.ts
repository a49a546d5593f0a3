import { exercise, expect, type Exercises } from "../../lib/kit/exercise.ts";

const squaresOf = (placement: string): string[] => [
  ...placement.replaceAll("/", "").replace(/\d/g, (count) => ".".repeat(Number(count))),
];

const info = (depth: number, score: string): string =>
  `info depth ${depth} score ${score} nodes 900 pv e2e4`;

export const exercises: Exercises = {
  "24-write": exercise({
    title: "Write a FEN",
    hints: [
      "There are two jobs: cut the squares into ranks of eight, and count the runs of dots. Their order matters.",
      "`text.match(/.{8}/g)` cuts a string into eights.",
      "`replace(/\\.+/g, (run) => String(run.length))` turns each run of dots into its length.",
    ],
    check(write: (squares: string[]) => string) {
      for (const placement of [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR",
        "r3k2r/1p4p1/8/3Pp3/8/2N5/7P/R3K3",
        "7k/8/8/8/8/8/8/K7",
      ]) {
        const got = write(squaresOf(placement));
        expect(got === placement, `I expected \`${placement}\` and got \`${got}\`.`);
      }
    },
  }),

  "24-turn": exercise({
    title: "The other side of the table",
    hints: [
      "Walk round the table. The square that you took for a8 is really h1. Where is b8?",
      "The last square becomes the first, and so on all the way. Does a run of empty squares mind being read backwards?",
    ],
    check(turnRound: (placement: string) => string) {
      const cases: [situation: string, misread: string, right: string][] = [
        ["kings that seem to be on a8 and c1", "K7/8/8/8/8/8/8/2k5", "5k2/8/8/8/8/8/8/7K"],
        [
          "the position after 1. e4",
          "RNBKQBNR/PPP1PPPP/8/3P4/8/8/pppppppp/rnbkqbnr",
          "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR",
        ],
      ];
      for (const [situation, misread, right] of cases) {
        const got = turnRound(misread);
        expect(got === right, `For ${situation}, I expected \`${right}\` and got \`${got}\`.`);
      }
    },
  }),

  "24-score": exercise({
    title: "Who is winning?",
    hints: [
      'Not every line has a score. Use `findLast` to get the last that includes `" score "`.',
      "`/score (cp|mate) (-?\\d+)/` gives the unit and the number.",
      'Work out the lead of the side to move. Then change its sign if `turn` is `"b"`.',
    ],
    check(lead: (lines: string[], turn: "w" | "b") => number) {
      const cases: [scores: string[], turn: "w" | "b", pawns: number][] = [
        [["cp 150"], "w", 1.5],
        [["cp 30", "cp -75"], "w", -0.75],
        [["cp 400", "mate 3"], "w", Infinity],
        [["mate -2"], "w", -Infinity],
        [["cp 150"], "b", -1.5],
        [["mate -1"], "b", Infinity],
      ];
      for (const [scores, turn, pawns] of cases) {
        const thinking = scores.map((score, i) => info(i + 1, score));
        const got = lead(
          ["uciok", ...thinking, "info depth 9 currmove e2e4", "bestmove e2e4"],
          turn,
        );
        expect(
          got === pawns || Math.abs(got - pawns) < 1e-9,
          `With ${turn === "w" ? "White" : "Black"} to move and \`${scores.join("`, then `")}\`, I expected ${pawns} and got ${got}.`,
        );
      }
    },
  }),
};
