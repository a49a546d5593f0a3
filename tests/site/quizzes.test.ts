// A reader who knows nothing should not be able to pass by length or by position.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listLessons } from "../../lib/kit/lesson/notebook.ts";

const lessons = listLessons();
const questions = lessons.flatMap(({ meta }) => meta.quiz);
const rightIndex = ({ options }) => options.findIndex(({ correct }) => correct);
const isLongest = ({ options }) =>
  options.every(({ text }) => text.length <= options[rightIndex({ options })].text.length);
const shareOf = (matches) => questions.filter(matches).length / questions.length;

test("each question has one right answer, and explains every option", () => {
  assert.ok(questions.length > 0);
  for (const { question, options } of questions) {
    assert.equal(options.filter(({ correct }) => correct).length, 1, question);
    assert.ok(options.length >= 3 && options.every(({ why }) => why?.trim()), question);
  }
});

test("the right answer is not usually the longest", () => {
  assert.ok(shareOf(isLongest) <= 0.4, `It is in ${shareOf(isLongest)} of the questions.`);
  for (const { slug, meta } of lessons) assert.ok(!meta.quiz.every(isLongest), slug);
});

test("the right answer is not usually in one position", () => {
  for (const position of [0, 1, 2, 3]) {
    const share = shareOf((question) => rightIndex(question) === position);
    assert.ok(share <= 0.45, `It is option ${position + 1} in ${share} of the questions.`);
  }
  for (const { slug, meta } of lessons)
    assert.ok(new Set(meta.quiz.map(rightIndex)).size > 1, slug);
});
