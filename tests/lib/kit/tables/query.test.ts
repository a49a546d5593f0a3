import assert from "node:assert/strict";
import { join } from "node:path";
import { mock, test } from "node:test";
import fc from "fast-check";
import { root } from "../../../../lib/kit/system/settings.ts";
import { courseCodesIn, readCourses, report } from "../../../../lib/kit/tables/index.ts";
import { readQuery } from "../../../../lib/query.ts";

mock.method(console, "error", () => {});
const timetable = readCourses(join(root, "data", "timetable.csv"), "");
const sample = readCourses(join(root, "data", "courses.csv"), "");
const codes = (courses) => courses.map(({ code }) => code.replace(" ", "")).join(" ");

const FILTERS = {
  postgraduate: "NAV520 ECO530 ENE598 BIO540",
  "postgradaute courses": "NAV520 ECO530 ENE598 BIO540",
  "Masters level": "NAV520 ECO530 ENE598 BIO540",
  phd: "",
  "NAV courses": "NAV101 NAV210 NAV520",
  "NAV 500 level": "NAV520",
  "what does Dr Okafor teach?": "NAV101 NAV520 ENE310",
  "Ngozi Okafor": "NAV101 NAV520 ENE310",
  "Okafro on Monday": "NAV101 NAV520",
  "Haddad or Rojas, undergraduate": "ECO110 BIO120 LAN100",
  "courses taught by Green": "NAV210 ENE598",
  "Dr Nobody": "",
  // One section must meet every condition: NAV 101 has Monday with Okafor, and Lindqvist on Tuesday.
  "Lindqvist on Monday": "",
  "Monday and Friday": "BIO120",
  "Wednesday or Friday": "NAV101 NAV210 ECO530 ENE598 BIO120",
  "Monday evenings": "NAV520 LAN100",
  "after 6pm": "NAV520 ENE310",
  "before 9:30": "NAV101 BIO120",
  "at 9am": "NAV101",
  "not on Monday, spring": "NAV210 ECO530 ENE598 BIO540",
  "fall semester": "NAV101 ECO110 ENE310 BIO120 LAN100",
  "2 credits": "ENE598 LAN100",
  "a one-credit course": "NAV210",
  "1 or 2 credits": "NAV210 ENE598 LAN100",
  "fewer than 2 credits": "NAV210",
  "4 or more ECTS, undergraduate": "ENE310",
  "no prerequisites": "NAV101 NAV210 ECO110 BIO120 LAN100",
  "Economics courses": "ECO110 ECO530",
  "Biology department, 4 credits": "BIO540",
  "taught in Spanish": "BIO120 LAN100",
  "courses that require NAV 101": "NAV520 ENE310",
};
test("a value of any column filters", () => {
  const found = Object.keys(FILTERS).map((query) => {
    const { topic, hasCode, fitting } = readQuery(query, timetable);
    return [query, topic || hasCode ? `not a filter: ${topic}` : codes(fitting)];
  });
  assert.deepEqual(Object.fromEntries(found), FILTERS);
});

test("a word that is also a value, a heading or nearly another word stays the topic", () => {
  for (const topic of ["green power", "credit risk", "Spanish", "Harbour Economics", "baking"]) {
    const query = readQuery(topic, timetable);
    assert.deepEqual([query.topic, query.conditions], [topic, []]);
  }
});

test("a question about a column names it, and leaves the topic", () => {
  const { topic, headings, isList } = readQuery("how many credits is fisheries", timetable);
  assert.deepEqual([topic, headings, isList], ["fisheries", ["Credits"], false]);
});

test("a condition that the file cannot check lists nothing, and says why", () => {
  for (const query of ["4 credits", "courses on Monday"]) {
    const { fitting, notes } = readQuery(query, sample);
    assert.deepEqual(fitting, []);
    assert.match(notes[0], /The catalogue gives no (credits|times)/);
  }
});

test("a degree finds the file's own words for it", () => {
  for (const [lower, higher] of [
    ["Bachelor's level", "Masters level"],
    ["UG", "PGT"],
    ["First cycle", "Second cycle"],
    ["Undergraduate", "Graduate"],
    ["Level 6", "Level 7"],
    ["SCQF Level 10", "SCQF Level 11"],
    ["400", "500"],
  ]) {
    const courses = [lower, higher].map((level, i) => ({
      code: `A${i}`,
      title: "x",
      description: "",
      level,
    }));
    assert.equal(codes(readQuery("undergraduate", courses).fitting), "A0", lower);
    assert.equal(codes(readQuery("postgraduate", courses).fitting), "A1", higher);
  }
});

test("finds the codes in a message, real or not, and nothing else", (t) => {
  t.after(() => delete process.env.COURSES_FILE);
  process.env.COURSES_FILE = join(root, "data", "courses.csv");
  assert.deepEqual(courseCodesIn("Is cs 101 like LAW999?"), ["cs 101", "LAW999"]);
  assert.deepEqual(courseCodesIn("CS 101 and 150"), ["CS 101", "CS 150"]);
  for (const message of [
    "What is 250 times 120?",
    "save it as CS101.txt",
    "an MP3 of 2026",
    "15% of USD 250",
    "3x400",
    "Find photo IMG_123.jpg",
  ]) {
    assert.deepEqual(courseCodesIn(message), [], message);
  }
  process.env.COURSES_FILE = join(root, "missing.csv");
  assert.deepEqual(courseCodesIn("CS101"), []);
});

test("any query gives a short result that starts with the count", () => {
  const pieces =
    "NAV 101 4 credits not Dr by Monday or to after 5pm : level no require ( * constructor".split(
      " ",
    );
  const query = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.array(fc.constantFrom(...pieces)).map((all) => all.join(" ")),
  );
  const property = fc.property(query, (text) => {
    const asked = readQuery(text, timetable);
    const matches = asked.hasCode ? asked.named : asked.fitting;
    const [content, { total }] = report(asked, matches, "courses") as any;
    assert.equal(total, matches.length);
    assert.match(content.split("\n")[0], new RegExp(`\\b${total || "No"} course`));
    assert.ok(content.length <= 1500);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
