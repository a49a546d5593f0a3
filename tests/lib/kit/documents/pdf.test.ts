import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { WorkbookError } from "../../../../lib/kit/system/errors.ts";
import { makePdf, type Placed } from "../../../../scripts/samples/make-pdf.ts";
import { fixture, readLines, readPages } from "./read.ts";

const MONEY = ["Item: Rent | Paid out: 900", "Item: Refund | Paid in: 40"];
const FORM = ["Name: Zoe Brandt", "Plan: Gold plan", "[ ] Yes [x] No", "Typed on top"];
const PRINTED = ["Notice must be given 60 days ahead.", "Total 1100 all", "Bill 2200", ...MONEY];

for (const [name, wanted] of Object.entries({
  "fee.pdf": ["The mooring fee is $450 [2] a year. The tank holds 10^4 litres."],
  "claim.pdf": ["Frame number: KT-55817", "It was locked: [x]"],
  "rent.pdf": ["Notice must be given 60 days ahead."],
  "gaps.pdf": MONEY,
  "cjk.pdf": ["図書館は月曜日に休館します。"],
  "bold.pdf": ["Deposit due: 250"],
  "annotated-form.pdf": [...FORM, ...PRINTED, "Comment: Ask the landlord"],
  "flattened-form.pdf": [...FORM, ...PRINTED],
  "chromium.pdf": [
    "The fee is $450 [2] a year. The tank holds 10^4 litres of H2O, on the 1st of May. Area 30 m^2; 101_2 is five.",
    "Dogs are allowed. Rent is $950 a month, due on the fifth.",
    "[x] Peanuts [ ] Milk [x] Yes [ ] No",
    "Deposit due: 250, all in 11 instalments",
    "Boat: Ferry | Fare Child: 4 | Note: Winter",
    "Company: Acme Ltd | Address: 12 Long Harbour Road, Port Averly, North Isle | Paid out: 900.00",
    "Day: Tuesday | Close: 12:00",
    ...MONEY,
    "שלום עולם, הספרייה סגורה ביום 25 במאי",
    "Office efficiency, naïve café.",
    "[2] 2024 prices.",
  ],
})) {
  test(`${name} reads as it looks`, async () => {
    const lines = await readLines(name);
    for (const line of wanted) assert.ok(lines.includes(line), `${line}\n${lines.join("\n")}`);
  });
}

for (const name of ["long-grid.pdf", "long-repeated-headings.pdf", "long-rotated.pdf"]) {
  test(`each row of ${name} has its headings, on all four pages`, async () => {
    const wanted = Array.from({ length: 80 }, (_, i) => {
      const status = ["Active", "Dissolved", "", "In default"][i % 4];
      return [
        `Company: Firm ${String.fromCharCode(65 + (i % 26))}${i} Ltd`,
        `Town: ${["Leeds", "York", "Bath"][i % 3]}`,
        status && `Status: ${status}`,
        (i < 30 || i > 70) && `Staff: ${i * 7}`,
      ]
        .filter(Boolean)
        .join(" | ");
    });
    assert.deepEqual(
      (await readLines(name)).filter((line) => line.includes("Firm")),
      wanted,
    );
  });
}

const placed = (rows: string[][], top = 200): Placed[][] =>
  rows.map((row, r) =>
    row.flatMap((text, c): Placed[] => (text ? [[72 + 110 * c, top + 14 * r, text]] : [])),
  );

test("any table keeps each value under its heading, in whichever order its rows are drawn", async () => {
  const headings = ["Item", "North", "South", "West"];
  const amounts = fc.array(fc.option(fc.nat(9999).map(String), { nil: "", freq: 3 }), {
    minLength: 3,
    maxLength: 3,
  });
  const body = fc.array(
    amounts.filter((row) => row.some(Boolean)),
    { minLength: 2, maxLength: 8 },
  );
  const property = fc.asyncProperty(body, fc.boolean(), async (values, isUpwards) => {
    const rows = values.map((row, r) => [`Thing ${r}`, ...row]);
    const drawn = placed([headings, ...rows]);
    const lines = await readLines("a.pdf", makePdf([(isUpwards ? drawn.reverse() : drawn).flat()]));
    const labelled = (row: string[]) =>
      row.flatMap((text, c) => (text ? `${headings[c]}: ${text}` : []));
    assert.deepEqual(
      lines.slice(1),
      rows.map((row) => labelled(row).join(" | ")),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test("a last row alone on a page has the headings, and the next table has its own", async () => {
  const first = placed(
    [
      ["Item", "In", "Out"],
      ["Rent", "", "900"],
      ["Gas", "1", "2"],
    ],
    700,
  ).flat();
  const other = placed([
    ["Day", "Open", "Close"],
    ["Monday", "9", "17"],
    ["Friday", "8", "12"],
  ]).flat();
  const alone = await readLines("a.pdf", makePdf([first, placed([["Refund", "40", ""]]).flat()]));
  assert.equal(alone.at(-1), "Item: Refund | In: 40");
  assert.equal(
    (await readLines("a.pdf", makePdf([first, other]))).at(-1),
    "Day: Friday | Open: 8 | Close: 12",
  );
});

test("a first row that may be data is not made into headings", async () => {
  const rows = [
    ["Ann", "", "York"],
    ["Bo", "Cook", "Bath"],
    ["Cy", "Mate", "Hull"],
  ];
  assert.deepEqual(await readLines("a.pdf", makePdf([placed(rows).flat()])), [
    "Ann | | York",
    "Bo | Cook | Bath",
    "Cy | Mate | Hull",
  ]);
});

test("a PDF with a changed byte is read or named", async () => {
  const whole = fixture("claim.pdf");
  const property = fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
    const bytes = Buffer.from(whole).fill(byte, at, at + 1);
    await readPages("a.pdf", bytes).catch((error) => assert.ok(error instanceof WorkbookError));
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});
