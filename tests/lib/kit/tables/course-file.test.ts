import assert from "node:assert/strict";
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import iconv from "iconv-lite";
import { parseCourses, readCourses } from "../../../../lib/kit/tables/course-file.ts";
import { WorkbookError } from "../../../../lib/kit/system/errors.ts";

const COURSES = [
  {
    code: "FR101",
    title: "Café French",
    description: 'Say "oui", pay in €',
    level: "undergraduate",
  },
  { code: "CS510", title: "Robots", description: "Arms; legs", level: "postgraduate" },
];
const HEADER = "code,title,description,level";
const ROWS = [
  'FR101,Café French,"Say ""oui"", pay in €",undergraduate',
  "CS510,Robots,Arms; legs,postgraduate",
];
const CLEAN = `${HEADER}\n${ROWS.join("\n")}\n`;

const parse = (file: string | Buffer, columns?: string) =>
  parseCourses(Buffer.from(file), "mine.csv", columns);
const quote = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
const write = (rows: string[][], separator = ",", end = "\n") =>
  rows.map((row) => row.map(quote).join(separator)).join(end);
const TABLE = [HEADER.split(","), ...COURSES.map(Object.values)];

const SAME: Record<string, string | Buffer> = {
  clean: CLEAN,
  "a BOM": `\ufeff${CLEAN}`,
  "UTF-16 LE": iconv.encode(CLEAN, "utf-16le", { addBOM: true }),
  "UTF-16 BE": iconv.encode(CLEAN, "utf-16be", { addBOM: true }),
  "UTF-16 without a BOM": iconv.encode(CLEAN, "utf-16le"),
  "UTF-32": iconv.encode(CLEAN, "utf-32le", { addBOM: true }),
  "Windows-1252": iconv.encode(CLEAN, "windows-1252"),
  "decomposed accents": CLEAN.normalize("NFD"),
  CRLF: CLEAN.replaceAll("\n", "\r\n"),
  CR: CLEAN.replaceAll("\n", "\r"),
  "Excel's sep= line": `sep=#\n${write(TABLE, "#")}`,
  "header case and spaces": CLEAN.replace(HEADER, " Course Code ,TITLE,Description,Level"),
  "another order, a column with no name": write(TABLE.map((row) => [...row.toReversed(), ""])),
  "title rows": `Catalogue "2026\nBy code, and more,,,\n,,,\n\n${CLEAN}`,
  "empty rows": `${HEADER}\n\n${ROWS.join("\n,,,\n  \n")}\n\n`,
  "a repeated header": `${HEADER}\n${ROWS.join(`\n${HEADER}\n`)}`,
  "a quoted line break": CLEAN.replace(" pay in", "\r\npay in"),
  "trailing separators": `${HEADER}\n${ROWS.join(",\n")},`,
  "colour codes": CLEAN.replace("Robots", "\x1b[32mRobots\x1b[0m"),
};
for (const [name, file] of Object.entries(SAME)) {
  test(`reads ${name}`, () => assert.deepEqual(parse(file), COURSES));
}

const REFUSED: [string, string | Buffer, RegExp][] = [
  ["an empty file", "\n\n", /is empty/],
  ["a header alone", HEADER, /no rows/],
  [
    "a missing column",
    "Our list\ncode;thing;description\nA1;x;y",
    /no column "title".*"code", "thing", "description".*COURSES_COLUMNS/,
  ],
  [
    "a doubled column",
    "code,title,Title,description\nA1,x,y,z",
    /more than one column for "title"/,
  ],
  ["a repeated code", `Title\n${CLEAN}fr 101,x,y,z`, /Line 5 .* repeats the code fr 101 of line 3/],
  ["a row without a code", `${CLEAN},x,y,z`, /Line 4 .* has no code/],
  ["an unquoted comma", `${CLEAN}A1,x,one, two,z`, /Line 4 .* 5 values, but the header has 4/],
  ["a quote left open", `${CLEAN}A1,x,"open,z\n`, /quote on line 4/],
  [
    "an open quote that meets a later one",
    `${HEADER}\nA1,x,"open,z\nA2,x,"y",z`,
    /quote on line 2/,
  ],
  ["a workbook", Buffer.from("504b030414000600", "hex"), /Excel.*CSV UTF-8/],
  ["Mac Roman", iconv.encode(`${HEADER}\nA1,Café,x,y`, "macroman"), /encoding other than/],
  [
    "two encodings",
    Buffer.concat([Buffer.from(CLEAN), Buffer.from("A1,é,x,y", "latin1")]),
    /mixes UTF-8.*line 4/,
  ],
];
for (const [name, file, message] of REFUSED) {
  test(`refuses ${name}`, () =>
    assert.throws(() => parse(file), { name: "WorkbookError", message }));
}

test("keeps quotes inside a bare value", () => {
  const [{ title, description }] = parse(`${HEADER}\nA1,The 12" record,"Heroes" and more,x`);
  assert.deepEqual([title, description], ['The 12" record', '"Heroes" and more']);
});

test("skips a footer, and says so", (t) => {
  const warn = t.mock.method(console, "error", () => {});
  assert.deepEqual(parse(`${CLEAN}Total: 2,,,`), COURSES);
  assert.match(warn.mock.calls[0].arguments[0], /line 4 \("Total: 2"\)/);
});

test("reads a row that stops early, and says so", (t) => {
  const warn = t.mock.method(console, "error", () => {});
  assert.equal(parse(`${CLEAN}A1,Art,Paint`)[2].level, "");
  assert.match(warn.mock.calls[0].arguments[0], /Line 4 of mine.csv has fewer values/);
});

test("a column map reads a file that is not about courses", () => {
  const file = "Stock\nName;SKU;Notes, long;Aisle\nOats;17;Rolled;Cereal";
  const map = "code=sku, title=Name,description=Notes, long";
  const row = { code: "17", title: "Oats", description: "Rolled" };
  assert.deepEqual(parse(file, `${map},level=Aisle`), [{ ...row, level: "Cereal" }]);
  assert.deepEqual(parse(file, map), [{ ...row, level: "", details: { Aisle: "Cereal" } }]);
  assert.equal(parse(file, "code=Name,title=Name,description=Aisle")[0].code, "Oats");
  assert.equal(parse(CLEAN, "level=")[0].level, "");
  assert.throws(() => parse(file, `${map},level=Shelf`), /no column "Shelf"/);
  assert.throws(() => parse(file, "id=SKU"), /COURSES_COLUMNS has "id=SKU"/);
  assert.throws(() => parse(file), /headers are "Name", "SKU", "Notes, long", "Aisle"/);
});

test("explains a missing file, a folder and an oversized file", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "course-file-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "big.csv");
  assert.throws(() => readCourses(file), /no file at .*COURSES_FILE/);
  assert.throws(() => readCourses(folder), /is not a file/);
  writeFileSync(file, "");
  truncateSync(file, 101e6);
  assert.throws(() => readCourses(file), /limit of 100 MB/);
});

test("any table comes back as it was written", () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab é€,;|"\t\n\\:'), maxLength: 12 });
  const property = fc.property(
    fc.array(fc.tuple(text, text), { minLength: 1, maxLength: 5 }),
    fc.constantFrom(",", ";", "\t", "|"),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("utf-8", "utf-16le", "utf-16be", "windows-1252"),
    (pairs, separator, end, encoding) => {
      const rows = pairs.map(([title, description], i) => [`C${i}`, `T${title}`, description, ""]);
      const file = iconv.encode(write([TABLE[0], ...rows], separator, end), encoding);
      const tidied = rows.map((row) => row.map((cell) => cell.replace(/\s+/g, " ").trim()));
      assert.deepEqual(parse(file).map(Object.values), tidied);
    },
  );
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test("any bytes give rows or a message, never a crash", (t) => {
  t.mock.method(console, "error", () => {});
  const property = fc.property(fc.boolean(), fc.uint8Array({ maxLength: 60 }), (headed, bytes) => {
    try {
      const rows = parse(Buffer.concat([Buffer.from(headed ? CLEAN : ""), bytes]));
      assert.ok(rows.every(({ code, title }) => code && title));
    } catch (error) {
      assert.ok(error instanceof WorkbookError, String(error));
    }
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
