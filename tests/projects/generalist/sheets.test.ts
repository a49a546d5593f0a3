import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { scriptedModel } from "../../../lib/kit/chat/scripted-model.ts";
import { buildSheetGraph, patternFor } from "../../../projects/generalist/sheets/graph.ts";
import {
  describeRows,
  describeTables,
  QueryError,
  runQuery,
} from "../../../projects/generalist/sheets/query.ts";
import { readSpreadsheet } from "../../../projects/generalist/sheets/read.ts";

const csv = (text, conventions?) => readSpreadsheet(Buffer.from(text), "t.csv", conventions);
const column = (cells, conventions?) => {
  const [table] = csv(
    `name\tvalue\n${cells.map((cell) => `a\t${cell}`).join("\n")}`,
    conventions,
  ).tables;
  return table.columns[1].doubt ?? table.rows.map((row) => row[1]);
};
const names = (table) => table.columns.map(({ name }) => name);
const sample = (name) =>
  readSpreadsheet(
    readFileSync(new URL(`../../../projects/generalist/tasks/files/${name}`, import.meta.url)),
    name,
  );

/** A workbook of one sheet. A cell is a number, a text, or the rest of its XML. */
function xlsx(rows, { merged = [] as string[], book = "" } = {}) {
  const cell = (value) =>
    value === null
      ? "<c/>"
      : typeof value === "number"
        ? `<c><v>${value}</v></c>`
        : value.xml
          ? `<c ${value.xml}</c>`
          : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const relations = (...parts) =>
    `<Relationships>${parts.map(([type, to]) => `<Relationship Id="${type}" Type="a/${type}" Target="${to}"/>`).join("")}</Relationships>`;
  const files = {
    "_rels/.rels": relations(["officeDocument", "xl/workbook.xml"]),
    "xl/_rels/workbook.xml.rels": relations(["worksheet", "/xl/s.xml"], ["styles", "styles.xml"]),
    "xl/workbook.xml": `<workbook>${book}<sheet name="S" r:id="worksheet"/></workbook>`,
    "xl/styles.xml":
      '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    "xl/s.xml": `<worksheet>${rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("")}${merged.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</worksheet>`,
  };
  const zip = zipSync(
    Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])),
  );
  return readSpreadsheet(Buffer.from(zip), "t.xlsx");
}

describe("values", () => {
  test("numbers are read as their column writes them", () => {
    assert.deepEqual(column(["$1,234.50", "($20.00)", "-$3", "n/a"]), [1234.5, -20, -3, null]);
    assert.deepEqual(column(["1.234 €", "0,5 €", "1 000,25 EUR"]), [1234, 0.5, 1000.25]);
    assert.deepEqual(column(["7%", "12.5 %"]), [0.07, 0.125]);
    assert.deepEqual(column(["007", "012"]), ["007", "012"]);
  });

  test("any amount survives being formatted for any of several countries", () => {
    const cents = fc.array(fc.integer({ min: -1e11, max: 1e11 }), { minLength: 1, maxLength: 5 });
    const locale = fc.constantFrom("en-US", "en-IN", "de-DE", "fr-FR", "de-CH", "sv-SE", "nl-NL");
    const property = fc.property(cents, locale, (all, where) => {
      const format = new Intl.NumberFormat(where, { style: "currency", currency: "EUR" });
      const amounts = all.map((one) => one / 100);
      assert.deepEqual(column(amounts.map((one) => format.format(one))), amounts);
    });
    fc.assert(property, { seed: 22, numRuns: 150 });
  });

  test("an unclear 1,234 is stated, and can be overruled", () => {
    assert.match(
      csv('a,b\nx,"1,234"\ny,5').assumed.join(),
      /"1,234" in b is 1234. If not, add --decimal comma/,
    );
    assert.deepEqual(column(["1,234", "5"], { decimal: "comma" }), [1.234, 5]);
  });

  test("dates take their order from the column, and are never guessed", () => {
    assert.deepEqual(column(["01/02/2024", "13/02/2024"]), ["2024-02-01", "2024-02-13"]);
    assert.deepEqual(column(["1/2/24", "2/13/24 1:05 PM"]), ["2024-01-02", "2024-02-13 13:05:00"]);
    assert.deepEqual(
      column(["March 3rd, 2024", "03-Mar-24", "3.3.2024"]),
      Array(3).fill("2024-03-03"),
    );
    assert.match(column(["01/02/2024", "03/02/2024"]), /"01\/02\/2024".*--dates dmy/);
    assert.deepEqual(column(["01/02/2024"], { dates: "mdy" }), ["2024-01-02"]);
  });

  test("a day number is a date, and a stray full stop is no new value", () => {
    const { tables } = csv("Date,Status\n45306,paid.\n45307,paid");
    assert.deepEqual(tables[0].rows, [
      ["2024-01-15", "paid"],
      ["2024-01-16", "paid"],
    ]);
  });

  test("a column that cannot be added up says why", () => {
    assert.match(column(["4", "about 5", "6"]), /"about 5" among its numbers/);
    assert.match(column(["$4", "€5"]), /mixes \$ and €/);
  });
});

describe("layout", () => {
  const rows = [
    ["Oslo", "tea", 1.5],
    ["Rome", "rice", 20],
  ];

  test("what surrounds a table does not change it", () => {
    for (const text of [
      "City,Item,Price\nOslo,tea,1.5\nRome,rice,20",
      "\ufeffsep=;\r\nCITY;Item ;Price\r\nOslo;tea;1,5\r\n\r\nRome;rice;20\r\n",
      "Prices, spring\nRegion:,North\n\nCity,Item,Price\nOslo,tea,1.5\nRome,rice,20\nTotal,,21.5\n\nSource: us",
      "Some\nnotes,here\nCity,Item,Price\n-,-,(EUR)\nOslo,tea,1.5\nRome,rice,20\nand,,more\n,down,here",
      "City|Item|Price\nOslo|tea|1.5\nCity|Item|Price\nRome|rice|20\n||21.5",
      ",City,Item,Price,\n,Oslo,tea,1.5,\n,Oslo total,,1.5,\n,Rome,rice,20,",
    ]) {
      const { tables } = csv(text);
      assert.deepEqual(
        tables.map((table) => [names(table), table.rows]),
        [[["city", "item", "price"], rows]],
        text,
      );
    }
  });

  test("a firm called Total is no total", () => {
    assert.equal(
      csv("Firm,Land,Sales\nShell,UK,3\nTotal,France,9\nEni,Italy,4").tables[0].rows.length,
      3,
    );
    assert.equal(csv("Film,Gross\nAlien,3\nTotal Recall,9").tables[0].rows.length, 2);
  });

  test("a rating called Average is no average, and a real one is left out", () => {
    assert.equal(csv("Rating,Count\nGood,5\nPoor,1\nAverage,6").tables[0].rows.length, 3);
    assert.equal(csv("Name,Mark\nAl,5\nBo,1\nSum,6\nAverage,3").tables[0].rows.length, 2);
  });

  test("years may head columns, a header may be missing, and tables may be stacked", () => {
    assert.deepEqual(names(csv("Order,2023,2024\nx,5,6").tables[0]), ["order_", "_2023", "_2024"]);
    assert.deepEqual(csv("Oslo,tea,1.5\nRome,rice,20").tables[0].rows, rows);
    assert.deepEqual(csv("a,b\nx,1\ny,2\n\nc,d\nz,3").tables.map(names), [
      ["a", "b"],
      ["c", "d"],
    ]);
    assert.deepEqual(csv("a,b,c\nDVD,,\nx,y,1\nTape,,\nz,w,2").tables[0].rows[1], [
      "Tape",
      "z",
      "w",
      2,
    ]);
  });

  test("group names above a narrow table are no header, but one may lack a heading", () => {
    const rows = "year,route,riders\n2021,Tarn,61\n2022,Ronsay,14";
    assert.deepEqual(csv(`Details,,Values\n${rows}`).tables, csv(rows).tables);
    const [marks] = csv(",test,exam\nAda,absent,absent\nBo,3,4\nCy,5,6").tables;
    assert.deepEqual(names(marks), ["column_1", "test", "exam"]);
  });

  test("a broken file is refused at its line", () => {
    assert.throws(() => csv("a,b\nx,1\ny,2\nSmith, J,3"), /Row 4 .* has 3 values/);
    assert.throws(() => csv('a,b\nx,1\n"y,2\nz,3'), /quote on line 3/);
    assert.throws(() => csv("a,b\n"), /no rows of data/);
  });

  test("any text gives tables or a message", () => {
    const piece = fc.constantFrom(
      ",",
      ";",
      "\n",
      "\n",
      '"',
      "a",
      "Total",
      "1",
      "2.5",
      "1/2/24",
      " ",
      "#",
    );
    const property = fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      try {
        for (const { columns, rows } of csv(pieces.join("")).tables) {
          assert.ok(rows.every((row) => row.length === columns.length));
        }
      } catch (error) {
        if (!(error instanceof WorkbookError)) throw error;
      }
    });
    fc.assert(property, { seed: 22, numRuns: 300 });
  });
});

describe("workbooks", () => {
  test("a title, merged cells, dates, formulas and a total", () => {
    const { tables, assumed } = sample("cafe.xlsx");
    assert.deepEqual(names(tables[0]), ["branch", "date", "item", "units", "takings"]);
    assert.deepEqual(
      tables[0].rows.map(([branch]) => branch),
      ["Quay", "Station", "Market"].flatMap((one) => Array(8).fill(one)),
    );
    assert.equal(tables[0].rows[0][1], "2025-03-20");
    assert.match(assumed.join("\n"), /title[^]*Row 28 \("Total"\)[^]*merged/);
  });

  test("several sheets, and subtotals", () => {
    assert.deepEqual(
      sample("library.xlsx").tables.map(({ name, rows }) => [name, rows.length]),
      [
        ["books", 14],
        ["fines", 30],
      ],
    );
    assert.equal(sample("harvest.xlsx").tables[0].rows.length, 12);
  });

  test("headings on two rows", () => {
    const { tables } = xlsx(
      [
        ["Shop", "Sales", null],
        [null, "Q1", "Q2"],
        ["A", 1, 2],
      ],
      { merged: ["A1:A2", "B1:C1"] },
    );
    assert.deepEqual(
      [names(tables[0]), tables[0].rows],
      [["shop", "sales_q1", "sales_q2"], [["A", 1, 2]]],
    );
  });

  test("dates in both of Excel's calendars", () => {
    const rows = [
      ["a", "day"],
      ["x", { xml: 's="1"><v>45292.5</v>' }],
    ];
    assert.equal(xlsx(rows).tables[0].rows[0][1], "2024-01-01 12:00:00");
    assert.equal(
      xlsx(rows, { book: '<workbookPr date1904="1"/>' }).tables[0].rows[0][1],
      "2028-01-02 12:00:00",
    );
  });

  test("a formula with no saved result is not 0, and a far cell is refused", () => {
    const { tables } = xlsx([
      ["a", "b"],
      ["x", { xml: "><f>1+1</f><v></v>" }],
      ["y", 3],
    ]);
    assert.match(tables[0].columns[1].doubt!, /saved without their results/);
    assert.throws(() => xlsx([[{ xml: 'r="XFD1"><v>1</v>' }]]), /limit of 1000 columns/);
    assert.throws(
      () => readSpreadsheet(Buffer.from("PK\x03\x04broken"), "t.xlsx"),
      /cannot be read as a workbook/,
    );
  });
});

describe("queries", () => {
  const { tables } = csv("City,Units,Room\nOslo,7,1\nRome,2,2b\nOslo,0.1,3\nO'Hare,0.2,4");
  const ask = async (sql) => describeRows(await runQuery(tables, sql));

  test("ignore case, divide exactly, and leave no dust", async () => {
    assert.equal(await ask("SELECT MAX(units) / 2 FROM t WHERE city = 'oslo';"), "3.5");
    assert.equal(await ask("SELECT 0.1 + units FROM t WHERE city = 'O''Hare'"), "0.3");
  });

  test("a slip is an error that says what would work, and never a 0", async () => {
    await assert.rejects(
      ask('SELECT SUM("unit") FROM t'),
      /no such column: unit. The columns are city, units, room/,
    );
    await assert.rejects(
      ask("SELECT COUNT(*) FROM t WHERE city = 'Roma'"),
      /include 'Oslo', 'Rome'/,
    );
    await assert.rejects(
      ask("SELECT SUM(room) FROM t"),
      (error) => error instanceof WorkbookError && /"2b"/.test(error.message),
    );
  });

  test("only read, and only so much", async () => {
    for (const sql of [
      "DROP TABLE t",
      "SELECT 1 FROM t; DROP TABLE t",
      "WITH x AS (SELECT 1) DELETE FROM t",
      "SELECT readfile('x') FROM t",
    ]) {
      await assert.rejects(ask(sql), QueryError, sql);
    }
    await assert.rejects(
      ask("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n, t"),
      /output limit/,
    );
  });

  test("the description holds the value that the question names", () => {
    const many = csv(
      `Name,N\n${Array.from({ length: 50 }, (_, n) => `person${n}x,${n}`).join("\n")}`,
    );
    assert.equal(
      describeTables(many.tables, "And Person42x?"),
      "Table t: name TEXT ('person42x', ...), n REAL",
    );
  });

  test("the description gives a month that the question names, and no other date", () => {
    const days = csv("Day,N\n2024-12-01,1\n2025-04-09,2").tables;
    assert.equal(describeTables(days, "In April?"), "Table t: day DATE (LIKE '2025-04%'), n REAL");
    assert.equal(describeTables(days, "To one decimal?"), "Table t: day DATE, n REAL");
  });

  test("the pattern allows real names only", () => {
    const pattern = new RegExp(patternFor(tables));
    assert.match(
      "SELECT city FROM t WHERE units >= 1.5 AND city IN ('a b') ORDER BY SUM(units)",
      pattern,
    );
    assert.doesNotMatch("SELECT town FROM t", pattern);
  });

  test("the subgraph shows the model its error, and gives up after three", async () => {
    const model = scriptedModel([
      '{"sql":"SELECT town FROM t"}',
      '{"sql":"SELECT city FROM t WHERE units = 2"}',
    ]);
    assert.equal(
      (await buildSheetGraph(model, tables).invoke({ question: "Where?" })).value,
      "Rome",
    );
    assert.match(model.received[1].at(-1)!.text, /Error: no such column: town/);
    const state = await buildSheetGraph(
      scriptedModel((_, turn) => `{"sql":"try ${turn}"}`),
      tables,
    ).invoke({ question: "Where?" });
    assert.deepEqual([state.result, state.errors.length], [undefined, 3]);
  });
});
