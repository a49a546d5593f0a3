import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { MAX_UNPACKED_BYTES } from "../../../../lib/kit/documents/docx/parts.ts";
import { readLines } from "./read.ts";

const docx = (body: string, parts: Record<string, string> = {}) =>
  zipSync(
    Object.fromEntries(
      Object.entries({ document: `<w:body>${body}</w:body>`, ...parts }).map(([name, xml]) => [
        `word/${name}.xml`,
        strToU8(`<w:${name}>${xml}</w:${name}>`),
      ]),
    ),
    { level: 0 },
  );
const run = (text: string, format = "") => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`;
const read = (body: string, parts?: Record<string, string>) =>
  readLines("a.docx", docx(body, parts));

for (const [name, wanted] of Object.entries({
  "allergies.docx": ["Allergies:", "[x] Peanuts", "[ ] Milk"],
  "cv.docx": ["Robin Example, phone 555-0142", "Experience: ferry pilot for six years."],
  "rent.docx": ["Dogs are allowed. Rent is $950 a month."],
  "libreoffice.docx": [
    "Robin Example, 555-0142",
    "Rent is $950 [1] a month. Dogs are allowed in 10^4 flats.",
    "[1] 12 payments a year.",
    "Comment by Kim: Too high",
    "Beside a box.",
    "Gate code 4417",
    "4. Pets",
    "4.a) Cats",
    "4.b) Fish",
    "5. Noise",
  ],
})) {
  test(`${name} reads as it looks`, async () => assert.deepEqual(await readLines(name), wanted));
}

test("forms of both kinds give their values, and not their prompts", async () => {
  const field = (settings: string) =>
    `<w:r><w:fldChar w:fldCharType="begin"><w:ffData>${settings}</w:ffData></w:fldChar>
    <w:instrText>FORM</w:instrText><w:fldChar w:fldCharType="end"/></w:r>`;
  const lines = await read(
    [
      field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'),
      field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'),
      field(
        '<w:ddList><w:result w:val="1"/><w:listEntry w:val="S"/><w:listEntry w:val="L"/></w:ddList>',
      ),
      '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>',
      `${run("Name:")}<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>${run("Click here")}</w:sdtContent></w:sdt>`,
    ]
      .map((inner) => `<w:p>${inner}</w:p>`)
      .join(""),
  );
  assert.deepEqual(lines, ["[x]", "[ ]", "L", "[x]", "Name:"]);
});

test("a table's rows have their headings, and a deleted row is gone", async () => {
  const row = (texts: string[], format = "") =>
    `<w:tr><w:trPr>${format}</w:trPr>${texts.map((text) => `<w:tc><w:p>${run(text)}</w:p></w:tc>`).join("")}</w:tr>`;
  const rows = [
    row(["Who", "Role"], "<w:tblHeader/>"),
    row(["Ann", "Mate"], "<w:del/>"),
    row(["", "Cook"]),
  ];
  assert.deepEqual(await read(`<w:tbl>${rows.join("")}</w:tbl>`), ["Who | Role", "Role: Cook"]);
});

test("a list starts again where Word says so, and headings are numbered by their style", async () => {
  const numbering = `<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>
    <w:numFmt w:val="upperRoman"/><w:lvlText w:val="Part %1"/></w:lvl></w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>
    <w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>`;
  const list = (id: number) => `<w:numPr><w:numId w:val="${id}"/></w:numPr>`;
  const styles = `<w:style w:styleId="H"><w:pPr>${list(1)}</w:pPr></w:style>`;
  const formats = [
    '<w:pStyle w:val="H"/>',
    list(1),
    list(2),
    list(2),
    `<w:pStyle w:val="H"/>${list(0)}`,
  ];
  const body = formats.map((format) => `<w:p><w:pPr>${format}</w:pPr>${run("a")}</w:p>`).join("");
  assert.deepEqual(await read(body, { numbering, styles }), [
    "Part I a",
    "Part II a",
    "Part I a",
    "Part II a",
    "a",
  ]);
});

test("any mix of formats and tracked changes keeps just the words that stand", async () => {
  const styles = `<w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>
    <w:style w:styleId="Older"><w:basedOn w:val="Old"/></w:style>`;
  const kept = [
    "",
    "<w:b/>",
    '<w:strike w:val="0"/>',
    '<w:rStyle w:val="Old"/><w:strike w:val="false"/>',
  ];
  const dropped = ["<w:strike/>", "<w:dstrike/>", "<w:vanish/>", '<w:rStyle w:val="Older"/>'];
  const wrappers = ["ins", "moveTo", "hyperlink", "smartTag", "del", "moveFrom"];
  const words = fc.array(
    fc.tuple(fc.constantFrom(...kept, ...dropped), fc.constantFrom(...wrappers)),
  );
  const property = fc.asyncProperty(words, async (all) => {
    const runs = all.map(([format, tag], i) => `<w:${tag}>${run(`w${i} `, format)}</w:${tag}>`);
    const wanted = all.flatMap(([format, tag], i) =>
      kept.includes(format) && wrappers.indexOf(tag) < 4 ? `w${i}` : [],
    );
    assert.equal((await read(`<w:p>${runs.join("")}</w:p>`, { styles })).join(), wanted.join(" "));
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("a file that unpacks to more than the limit is refused before it is unpacked", async () => {
  const bytes = Buffer.from(docx(""));
  bytes.writeUInt32LE(MAX_UNPACKED_BYTES + 1, bytes.indexOf("PK\x01\x02") + 24);
  await assert.rejects(
    readLines("a.docx", bytes),
    /a.docx unpacks to more than the limit of 30 MB/,
  );
});
