import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { truncate } from "../../lib/kit/system/truncate.ts";
import { looksLikeCode, namedCourses, splitLevel } from "../../lib/query.ts";
import { fuse, keywordSearch, strong, words } from "../../lib/ranking.ts";

const course = (code: string, title = "", level = "") => ({ code, title, description: "", level });
const hits = (scores: Record<string, number>) =>
  Object.entries(scores).map(([code, score]) => ({ course: course(code), score }));
const codes = (found) => found.map((hit) => hit.course.code);

test("words drop case, accents, plurals and stop words", () => {
  assert.deepEqual(words("Is there a course on CAFÉS, gas or Физика?"), ["cafe", "gas", "физика"]);
});

test("a rare word outweighs a common one", () => {
  const titles = ["Social networks", "Road networks", "Neural tissue", "Neural networks", "Art"];
  const search = keywordSearch(titles.map((title, i) => course(`C${i}`, title)));
  assert.deepEqual(codes(search("neural networks")), ["C3", "C2", "C0", "C1"]);
  assert.equal(search("neural networks")[0].score, 1);
  assert.deepEqual(search("the"), []);
});

test("fusion favours agreement, and lets one ranking break the other's tie", () => {
  assert.equal(codes(fuse([hits({ A: 9, C: 8 }), hits({ B: 0.9, C: 0.1 })]))[0], "C");
  assert.deepEqual(codes(fuse([hits({ A: 1, B: 1 }), hits({ B: 0.6, A: 0.5 })])), ["B", "A"]);
  assert.equal(fuse([hits({ A: 3 }), hits({ A: 0.2 })])[0].score, 1);
});

test("weak hits go, whether under the cut-off or far behind", () => {
  assert.deepEqual(codes(strong(hits({ A: 0.8, B: 0.6, C: 0.4 }), 0.3)), ["A", "B"]);
  assert.deepEqual(strong(hits({ A: 0.29 }), 0.3), []);
});

test("finds a code however it is written, and only a whole one", () => {
  const catalogue = ["CS101", "CS101A", "CS10", "ENG-2/B", "2", "ART"].map((code) => course(code));
  const cases = {
    cs101: "CS101",
    "cs 101": "CS101",
    "CS-101": "CS101",
    "CS–101": "CS101",
    "What are CS101's topics?": "CS101",
    "is CS101 a good start": "CS101",
    "compare CS101A/CS10.": "CS101A CS10",
    "who runs eng 2 b": "ENG-2/B",
    "physics 101": "",
    CS1010: "",
    "dinner for 2": "",
    "price of item 2 today": "2",
    "what is 2": "2",
    "modern art history": "",
  };
  for (const [query, wanted] of Object.entries(cases)) {
    const found = namedCourses(query, catalogue).map(({ code }) => code);
    assert.equal(found.join(" "), wanted, query);
  }
});

test("tells a code that does not exist from a topic with a number", () => {
  const catalogue = [course("LAW110"), course("ART-210")];
  for (const query of ["LAW999", "what is law 999?", "art-999"]) {
    assert.ok(looksLikeCode(query, catalogue), query);
  }
  for (const query of ["art 1900", "law", "Windows 311", "like LAW999 but on patents"]) {
    assert.ok(!looksLikeCode(query, catalogue), query);
  }
});

test("takes the level out of a query", () => {
  const levels = ["Undergraduate", "postgraduate", "2", "C++ (new)"];
  const catalogue = levels.map((level) => course(level, "", level));
  const cases = {
    "Postgraduate law": "postgraduate",
    "post-grad law": "postgraduate",
    "master’s law": "postgraduate",
    "graduate law": "postgraduate",
    "law under-graduate": "undergraduate",
    "level 2 law": "2",
    "law c++ (new)": "c++ (new)",
    "undergraduate postgraduate law": undefined,
  };
  for (const [query, level] of Object.entries(cases)) {
    assert.deepEqual(
      { level: undefined, ...splitLevel(query, catalogue) },
      { topic: "law", level },
    );
  }
  assert.deepEqual(splitLevel("world war 2", catalogue), { topic: "world war 2" });
  assert.deepEqual(splitLevel("masters of art", [course("A1")]), { topic: "masters of art" });
});

test("any code is found by itself, and no level or query breaks the patterns", () => {
  const text = fc.string({ minLength: 1 }).filter((one) => one === one.trim());
  const property = fc.property(text, text, fc.string(), (code, level, query) => {
    const catalogue = [course(code, "", level)];
    assert.deepEqual(namedCourses(code, catalogue), catalogue);
    assert.ok(splitLevel(query, catalogue).topic.length <= query.length);
  });
  fc.assert(property, { seed: 3, numRuns: 100 });
});

test("clip gives one short line", () => {
  assert.equal(truncate("one two, three four", 12), "one two…");
  const property = fc.property(fc.string({ unit: "binary" }), (text) => {
    assert.ok([...truncate(`${text}\n${text}`, 8)].length <= 8);
    assert.doesNotMatch(truncate(`${text}\n${text}`, 8), /\n|\p{Surrogate}/u);
  });
  fc.assert(property, { seed: 3 });
});
