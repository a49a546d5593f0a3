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

const fixture = (name) =>
  readSpreadsheet(readFileSync(new URL(`fixtures/${name}`, import.meta.url)), name);
const query = async ({ tables }, sql) => describeRows(await runQuery(tables, sql));

/** A workbook of one sheet. A cell is a number, a text, or the rest of its XML. */
function xlsx(rows, { merged = [] as string[], book = "", formats = [] as string[] } = {}) {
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
      `<styleSheet><numFmts>${formats.map((code, at) => `<numFmt numFmtId="${164 + at}" formatCode='${code}'/>`).join("")}</numFmts>` +
      `<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>${formats.map((_, at) => `<xf numFmtId="${164 + at}"/>`).join("")}</cellXfs></styleSheet>`,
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

describe("text that stands for numbers", () => {
  const read = (cells) => csv(`name\tv\n${cells.map((cell, at) => `r${at}x\t${cell}`).join("\n")}`);
  const numbers = (...cells) => read(cells).tables[0].columns[1].quantities?.values;

  test("is read only if the whole column can be read in one way", () => {
    assert.deepEqual(numbers("1:30:00", "-0:15:00", "n/a"), [1.5, -0.25, null]);
    assert.deepEqual(numbers("1:30 pm", "12:15 am"), [13.5, 0.25]);
    assert.deepEqual(numbers("£1.2m", "£850,000", "£3 bn"), [1.2e6, 850e3, 3e9]);
    assert.deepEqual(numbers("1,5k", "900", "12"), [1500, 900, 12]);
    assert.deepEqual(numbers("1 day", "14 days"), [1, 14]);
    assert.deepEqual(numbers("2nd", "11th (q)", "DNF"), [2, 11, null]);
    assert.deepEqual(numbers("157 (48)", "90[2]", "8*"), [157, 90, 8]);
    for (const cells of [
      ["59:10", "1:02:03"],
      ["2 GB", "300 MB"],
      ["2 dozen", "5", "7"],
      ["1h 30m", "45m"],
      ["5 (kg)", "7 (lb)"],
      ["$2K", "€3K"],
      ["10-20", "5-9"],
    ]) {
      assert.equal(numbers(...cells), undefined, cells.join());
    }
  });

  test("any time on a clock comes back as its hours", () => {
    const property = fc.property(fc.array(fc.nat(9999), { minLength: 1, maxLength: 4 }), (all) => {
      const cells = all.map(
        (one) => `${Math.floor(one / 60)}:${String(one % 60).padStart(2, "0")}`,
      );
      assert.deepEqual(
        numbers(...cells)!.map((hours) => Math.round(hours! * 60)),
        all,
      );
    });
    fc.assert(property, { seed: 22, numRuns: 50 });
  });

  test("is added and sorted by its value, and shown as it was written", async () => {
    assert.deepEqual(await runQuery(read(["7:30", "8:45"]).tables, "SELECT SUM(v) AS n FROM t"), {
      columns: ["n"],
      rows: [[16.25]],
      assumed: ['t: "7:30" in v counts as 7.5, in the unit of its first part.'],
    });
    const towns = read(["1.2M", "850K", "95K"]);
    assert.equal(await query(towns, "SELECT v FROM t ORDER BY t.v DESC LIMIT 1"), "1.2M");
    assert.equal(await query(towns, 'SELECT COUNT(v) FROM t WHERE "v" > 100000'), "2");
    assert.equal(await query(towns, "SELECT v AS size FROM t ORDER BY size LIMIT 1"), "95K");
    assert.equal(await query(towns, "SELECT v FROM t ORDER BY 1 LIMIT 1"), "95K");
  });

  test("is refused where it has no value", async () => {
    const sizes = read(["2 GB", "300 MB"]);
    for (const sql of [
      "SUM(v) FROM t",
      "MAX(v) FROM t",
      "v * 2 FROM t",
      "AVG(CAST(v AS REAL)) FROM t",
      "name FROM t ORDER BY v",
      "name FROM t WHERE v BETWEEN 1 AND 5",
      "SUM(x) FROM (SELECT v AS x FROM t)",
    ]) {
      await assert.rejects(query(sizes, `SELECT ${sql}`), /"2 GB".*cannot be added or sorted/, sql);
    }
    await assert.rejects(query(read(["4", "five", "6"]), "SELECT SUM(v) FROM t"), /"five"/);
    await assert.rejects(query(read(["a", "b"]), "SELECT SUM(v) FROM t"), QueryError);
    assert.equal(await query(read(["2024-11", "2025-02"]), "SELECT MAX(v) FROM t"), "2025-02");
  });
});

describe("number formats", () => {
  const formatted = (formats, values) =>
    xlsx(
      [
        ["a", "v"],
        ...values.map((value, at) => [
          "x",
          { xml: `s="${2 + (at % formats.length)}"><v>${value}</v>` },
        ]),
      ],
      { formats },
    );

  test("two units are not added", async () => {
    await assert.rejects(
      query(fixture("costs.xlsx"), "SELECT SUM(cost) FROM data"),
      /mixes \$ and ¥/,
    );
    assert.match(
      formatted(['0.0 "kg"', '0 "lb"'], [1, 2]).tables[0].columns[1].doubt!,
      /kg and lb/,
    );
  });

  test("one unit is stated, however it is written", () => {
    assert.match(fixture("rates.xlsx").assumed.join(), /15% is 0.15/);
    const euros = formatted(
      ["#,##0.00 [$EUR]", "[$€-407] 0;[Red](0)", '"€"0,"K"'],
      [1.234, 5, 9000],
    );
    assert.deepEqual(
      [euros.assumed, euros.tables[0].rows.map((row) => row[1])],
      [["s: v is in €."], [1.234, 5, 9000]],
    );
    assert.deepEqual(formatted(['0"%"'], [15, 5]).assumed, ["s: v is in per cent."]);
  });

  test("a duration is added in hours", async () => {
    assert.equal(await query(fixture("hours.xlsx"), "SELECT SUM(hours) FROM data"), "15.5");
    const [{ rows }] = formatted(["h:mm", "[mm]:ss.0"], [1.25, 90.5 / 86400, -0.5]).tables;
    assert.deepEqual(
      rows.map((row) => row[1]),
      ["30:00:00", "00:01:30.5", "-12:00:00"],
    );
  });
});

describe("stacked tables", () => {
  const years = (a, b) => [
    [a, "North", 10],
    [a, "South", 20],
    [b, "North", 7],
    [b, "South", 9],
  ];

  test("with the same headings become one, with their titles in a column", () => {
    assert.deepEqual(fixture("stack.xlsx").tables[0].rows, years("Year 2024", "Year 2023"));
    const [head, one, two] = ["Shop,Sales\n", "North,10\nSouth,20\n", "North,7\nSouth,9\n"];
    for (const [text, rows] of [
      [`2024\n${head}${one}2023\n${head}${two}`, years(2024, 2023)],
      [
        `Report\n\nMay\n${head}${one}Total,30\n\nJune\n\n${head}${two}Total,16`,
        years("May", "June"),
      ],
      [`Year:,2024\n${head}${one}\nYear:,2023\n${head}${two}`, years("Year: 2024", "Year: 2023")],
      [`${head}May,\n${one}\nJune,\n${two}`, years("May", "June")],
      [`Report\n${head}${one}\nReport\n${head}${two}`, years(0, 0).map((row) => row.slice(1))],
    ] as const) {
      assert.deepEqual(
        csv(text).tables.map((table) => table.rows),
        [rows],
        text,
      );
    }
  });

  test("with other headings are named by their titles", () => {
    for (const text of [
      "Staff\nName,Age\nAl,30\nBo,41\nVans\nMake,Seats\nKia,3",
      "Staff\nName,Job\nAl,cook\nBo,clerk\n\nVans\nMake,Colour\nKia,red",
    ]) {
      assert.deepEqual(
        csv(text).tables.map(({ name, rows }) => `${name} ${rows.length}`),
        ["staff 2", "vans 1"],
      );
    }
  });
});

describe("totals", () => {
  const kept = (text) =>
    csv(text.replaceAll(" / ", "\n"))
      .tables[0].rows.map(([label]) => label)
      .join(" ");

  test("a label that does not add up is data", async () => {
    const films = csv(
      "Title,Director,Gross\nAlpha,Kim,10\nTotal Recall,,20\nBeta,Lee,7\nMean Girls,,9\nGamma,Ray,1",
    );
    assert.equal(await query(films, "SELECT SUM(gross) FROM t"), "47");
    assert.match(
      csv("Firm,Sales\nShell,3\nEni,4\nTotal,20").assumed.join(),
      /"Total"\) may be a total, but is kept/,
    );
  });

  test("a row that adds up is a total, whatever its label", () => {
    for (const text of [
      "k,v / a,12.5 / b,40.2 / c,7 / d,3 / 合計,62.7",
      "k,v / a,10 / b,20 / North,30 / c,5 / d,15 / South,20 / All,50",
      "k,v / a,10 / b,20 / North,30 / c,5 / d,15 / South,20 / Total,50",
      "k,v,w / a,11,4 / b,12,9 / East,23,13 / c,1,1 / d,30,2",
      "k,j,v / a,x,10 / b,y,20 / North,,30 / c,x,5 / d,y,4",
      "k,v / World,1234 / a,1000 / b,200 / c,30 / d,4",
      "k,v / North,30 / a,10 / b,20 / South,20 / c,5 / d,15",
      "k,v / a,7:30 / b,8:45 / c,1:00 / d,0:20 / Week,17:35",
      "k,v / a,33 / b,33 / c,17 / d,16 / Total,100",
    ]) {
      assert.equal(kept(text), "a b c d", text);
    }
  });

  test("small numbers add up by chance, so that row is kept and named", () => {
    const { tables, assumed } = csv("k,v\na,10\nb,20\nc,30");
    assert.deepEqual(
      [tables[0].rows.length, assumed],
      [3, ['t: Row 4 ("c") may be a total, but is kept as data.']],
    );
    assert.equal(kept("k,v / a,3 / b,1 / c,4 / d,2 / e,5 / f,7"), "a b c d e f");
    assert.equal(kept("k,v / a,1 / b,2 / c,3 / d,4 / e,5 / f,6"), "a b c d e f");
    assert.equal(kept("k,v,w / a,100,1 / b,200,2 / c,300,3 / d,400,4"), "a b c d");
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
