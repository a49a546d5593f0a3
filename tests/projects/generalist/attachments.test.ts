// Files as people really save them, up to the opening move. No model takes part.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { scriptedModel } from "../../../lib/kit/chat/scripted-model.ts";
import { savedPosition } from "../../../projects/generalist/chess/record.ts";
import { attach } from "../../../projects/generalist/files/attach.ts";
import { toolkitFor } from "../../../projects/generalist/toolkit.ts";
import { makePdf } from "../../../scripts/samples/make-pdf.ts";

const folder = mkdtempSync(join(tmpdir(), "attachments-"));
after(() => rmSync(folder, { recursive: true }));

function attached(name: string, content: string | Buffer) {
  writeFileSync(join(folder, name), content);
  return attach(join(folder, name), folder);
}

async function opened(name: string, content: string | Buffer, question = "What does it say?") {
  const files = [await attached(name, content)];
  const { actions, opening } = await toolkitFor(scriptedModel([]), { question, files });
  const action = actions.find((one) => one.name === opening[0].use)!;
  return { use: action.name, result: async () => (await action.run(name, question)).result };
}

test("text that only looks like a script or a table is read", async () => {
  for (const [name, content, kind] of [
    ["rows.sql", "INSERT INTO a VALUES (1, 2);\n".repeat(3), "document"],
    ["Main.java", "int a;\nint b;\nint c;\n", "document"],
    ["sum.R", "x <- 1\nprint(x)\n", "document"],
    ["notes.txt", "Lecture 3\n\nTo show a value:\nprint(x)\n", "document"],
    ["sum.py.txt", "TOTAL = 1\nprint(TOTAL)\n", "python"],
    ["download", "total = 1 \nprint(total) \n", "python"],
    ["export.txt", "Name\tAge\nAda\t36\nBo\t41\n", "spreadsheet"],
  ]) {
    assert.equal((await attached(name, content)).kind, kind, name);
  }
});

test("a recording is known without its name, and other bytes are not taken for text", async () => {
  const starting = (start: string) =>
    Buffer.concat([Buffer.from(start), Buffer.alloc(99, 1), Buffer.alloc(99, 0xe9)]);
  for (const start of ["caff", "RF64", ".snd"])
    assert.equal((await attached("take", starting(start))).kind, "sound", start);
  await assert.rejects(attached("data.bin", starting("????")), /type that cannot be read/);
  await assert.rejects(
    attached("letter.txt", "{\\rtf1\\ansi Caf\\'e9}"),
    /\(rtf\)\. Save it as DOCX/,
  );
});

test("a PDF that a server sent after a blank line is read", async () => {
  const pdf = makePdf([[[72, 400, "The fare is 5 pounds."]]]);
  const download = await opened("get", Buffer.concat([Buffer.from("\r\n"), pdf]));
  assert.equal(await download.result(), "The fare is 5 pounds.");
});

test("TypeScript runs, and a terminal's colours leave nothing behind", async () => {
  const script = await opened("twice.ts", "const n: number = 21;\nconsole.log(2 * n);");
  assert.equal(await script.result(), "Output:\n42");
  const log = await opened("run.txt", "\x1b[32m12 passed\x1b[0m");
  assert.equal(await log.result(), "12 passed");
});

test("a saved position or game goes to the engine, if the question is what to play", async () => {
  const fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
  const game = '[Event "?"]\n[Site "?"]\n\n1. e4 e5 2. Nf3 {usual} Nc6 3. Bc4 (3. d4) Bc5 4. 0-0 *';
  assert.equal(savedPosition(`FEN: ${fen}\n`, "a.txt"), fen);
  assert.equal(savedPosition(`[SetUp "1"]\n[FEN "${fen}"]\n\n*`, "a.txt"), fen);
  assert.equal(
    savedPosition(game, "A.PGN"),
    "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQ1RK1 b kq - 5 4",
  );
  assert.equal(savedPosition(`${fen}\n${fen}`, "puzzles.epd"), undefined);
  assert.throws(() => savedPosition(`${game}\n\n${game}`, "all.pgn"), /cannot be read as one game/);

  const mate = await opened("mate.fen", fen, "What is the best move?");
  assert.match(await mate.result(), /best move: Ra8#/);
  for (const question of ["Who played White?", "What is the best move at move 3?"])
    assert.equal((await opened("game.pgn", game, question)).use, "read_document", question);
});
