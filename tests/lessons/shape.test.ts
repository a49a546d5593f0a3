// What every lesson must have, so that the site, the decks and the grader can rely on it.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import MarkdownIt from "markdown-it";
import { idsFor, loadCheckers, loadExercises } from "../../lib/kit/lesson/exercise.ts";
import { joinText, notebooksDir } from "../../lib/kit/lesson/notebook.ts";
import { readRecording } from "../../lib/kit/chat/replay/recording.ts";
import { readSolutions } from "../../lib/kit/lesson/solutions.ts";
import { unsolvedLessons } from "../../scripts/course/unsolved.ts";

const lessons = unsolvedLessons();
const markdown = new MarkdownIt();
const SECTIONS = ["Exercises", "What goes wrong", "Key points", "Quiz", "Read on"];
const MAX_CELL_LINES = 32;

const linksIn = (text) =>
  markdown
    .parse(text, {})
    .flatMap((token) => token.children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []);

for (const { number, slug, path, meta, notebook } of lessons) {
  const cells = notebook.cells.map((cell) => ({ ...cell, text: joinText(cell.source) }));
  const prose = cells.filter((cell) => cell.cell_type === "markdown");
  const code = cells.filter((cell) => cell.cell_type === "code");

  describe(slug, () => {
    test("has its metadata, title, opening cell and closing sections", () => {
      assert.ok(meta.part >= 1 && meta.minutes >= 5 && meta.summary, "part, minutes and summary");
      assert.ok(meta.objectives.length >= 2, "objectives");
      assert.equal(notebook.metadata.kernelspec.name, "workbook");
      assert.match(cells[0].text, /^# \S/);
      assert.ok(code[0].text.includes(`await lesson("${number}")`), "the first code cell");
      const headings = prose.flatMap((cell) => cell.text.match(/(?<=^## ).+/gm) ?? []);
      assert.deepEqual(
        headings.filter((heading) => SECTIONS.includes(heading)).sort(),
        SECTIONS.toSorted(),
      );
    });

    test("has one starter, under a heading, for each exercise and solution", async () => {
      const idOf = (cell) => cell.metadata.workbook?.exercise;
      const ids = code.map(idOf).filter(Boolean).sort();
      assert.ok(ids.length > 0);
      assert.deepEqual(ids, Object.keys(await loadExercises(number)).sort());
      const solutions = readSolutions(number);
      const checkers = await loadCheckers(number);
      const withRetired = ids.flatMap((id) => idsFor(id, checkers)).sort();
      assert.deepEqual(withRetired, Object.keys(checkers).sort(), "replacedBy names a starter");
      if (solutions) assert.deepEqual([...solutions.keys()].sort(), withRetired);
      for (const starter of code.filter(idOf)) {
        assert.match(cells[cells.indexOf(starter) - 1].text, /^### Exercise \d/, idOf(starter));
        assert.match(starter.text, new RegExp(`await check\\(\\s*"${idOf(starter)}"`));
      }
    });

    test("has a quiz with one right answer a question, and a reason for every option", () => {
      assert.ok(meta.quiz.length >= 2);
      for (const { question, options } of meta.quiz) {
        assert.equal(options.filter((option) => option.correct).length, 1, question);
        assert.ok(options.length >= 3, question);
        for (const { text, why } of options) {
          assert.deepEqual([typeof text, typeof why], ["string", "string"], question);
        }
      }
    });

    test("links only to files that exist", () => {
      const broken = prose
        .flatMap((cell) => linksIn(cell.text))
        .filter((link) => !/^([a-z]+:|#)/.test(link))
        .filter((link) => !existsSync(join(dirname(path), decodeURI(link.split("#")[0]))));
      assert.deepEqual(broken, []);
    });

    test("keeps its cells short", () => {
      const long = code.filter((cell) => cell.text.split("\n").length > MAX_CELL_LINES);
      assert.deepEqual(
        long.map((cell) => cell.text.split("\n")[0]),
        [],
      );
    });

    test("names the model that its recorded replies came from", () => {
      const recording = readRecording(join(notebooksDir, "recordings", `${number}.json`));
      assert.ok(meta.models, `Run: npm run lessons -- ${number} --record`);
      assert.equal(meta.models.chat, recording?.exchanges.length ? recording.model : undefined);
    });
  });
}

test("a guesser who picks the longest or shortest option, or one position, fails the quizzes", () => {
  const questions = lessons.flatMap(({ meta }) => meta.quiz.map(({ options }) => options));
  const longest = (options) => options.toSorted((a, b) => b.text.length - a.text.length)[0];
  const shortest = (options) => options.toSorted((a, b) => a.text.length - b.text.length)[0];
  const guessers = [
    longest,
    shortest,
    ...[0, 1, 2, -1].map((index) => (options) => options.at(index)),
  ];
  for (const [index, guess] of guessers.entries()) {
    const right = questions.filter((options) => guess(options).correct).length;
    assert.ok(right <= questions.length / 2, `guesser ${index}: ${right} of ${questions.length}`);
  }
});
