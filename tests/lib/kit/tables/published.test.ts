// The layouts that universities publish, with invented rows.
import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { parseCourses } from "../../../../lib/kit/tables/course-file.ts";

const warn = mock.method(console, "error", () => {});
beforeEach(() => warn.mock.resetCalls());
const said = () => warn.mock.calls.map((call) => call.arguments[0]).join("\n");
const parse = (...lines: string[]) => parseCourses(Buffer.from(lines.join("\n")), "mine.csv");

const LAYOUTS = [
  ["course_title,course_code,course_description", "Ferns,BOT 210,Spores"],
  ["Year,Subject,Number,Name,Description", "2027,BOT,210,Ferns,Spores"],
  ["Name,Number,Full_Name,Summary", "BOT,210,Ferns,Spores"],
  ["Campus,Department,Code,Name,Overview", "North,BOT,210,Ferns,Spores"],
  ["Course ID,Subject,Catalog,Long Title,Descr Long", "49701,BOT,210,Ferns,Spores"],
  ["program_code,catalog_id,course_title,description", "BO,BOT 210,Ferns,Spores"],
  ["ID,COURSES,NAME,CONTENT", "1,BOT 210,Ferns,Spores"],
  ["Module Code;Module Name (English);Aims", "BOT 210;Ferns;Spores"],
];
for (const lines of LAYOUTS) {
  test(`finds the columns in ${lines[0]}`, () => {
    const [{ code, title, description }] = parse(...lines);
    assert.deepEqual([code, title, description], ["BOT 210", "Ferns", "Spores"]);
  });
}

test("rows that share a code are one course with sections, and the reader says so", () => {
  const courses = parse(
    "Subject,Number,Name,Description,Credits,Section,Days",
    "BOT,210,Mosses &amp;amp; Ferns,<p>Spores &lt; 1 mm.</p><p>Prerequisite: BOT 100</p>,3,A,MW",
    "ZOO,210,Insects,The <div> of bees,4,A,F",
    "BOT,210,Mosses &amp; Ferns,,3,B,TR",
  );
  assert.deepEqual(courses[0], {
    code: "BOT 210",
    title: "Mosses & Ferns",
    description: "Spores < 1 mm. Prerequisite: BOT 100",
    level: "",
    details: { Credits: "3", Prerequisites: "BOT 100" },
    sections: [
      { Section: "A", Days: "MW" },
      { Section: "B", Days: "TR" },
    ],
  });
  assert.equal(courses[1].description, "The <div> of bees");
  assert.match(
    said(),
    /code is "Subject" \+ "Number"; the title is "Name"; rows that share a code .*3 rows, 2 courses/,
  );
});

test("rows that conflict are named: a small file is refused, and a large one is read", () => {
  const rows = ["code,title,credits", "A1,Art,3", "A1,Art,4"];
  assert.throws(() => parse(...rows), /Line 3 .* repeats the code A1 of line 2.*"credits"/);
  const more = Array.from({ length: 100 }, (_, i) => `B${i},Boats,3`);
  assert.equal(parse(...rows, ...more).length, 101);
  assert.match(said(), /Line 3 .* repeats the code A1 of line 2/);
});

test("sections with titles of their own can be found by them, and are named", () => {
  const [course] = parse("code,title,section", "A1,Topics: Bees,A", "A1,Topics: Ants,B");
  assert.deepEqual(course.topics, ["Topics: Ants"]);
  assert.match(said(), /different titles under one code .*A1 on lines 2 and 3/);
});
