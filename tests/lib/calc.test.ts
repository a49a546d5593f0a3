import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { calc } from "../../lib/calc.ts";
import { evaluate } from "../../lib/kit/arithmetic/evaluate.ts";
import { WorkbookError } from "../../lib/kit/system/errors.ts";

const seeded = { seed: 20, numRuns: 200 };

const answers = {
  "precedence and powers": {
    "2 + 3 * 4": "14",
    "2^3^2": "512",
    "2 ** 10": "1024",
    "-2^2": "-4",
    "2^-2": "0.25",
    "3(4 + 1)": "15",
    "5² + 2³": "33",
    "10⁻²": "0.01",
    "27^(1/3)": "3",
    "0^0": "1",
  },
  "signs and words": {
    "6 × 7 − 2 ÷ 4": "41.5",
    "3x4": "12",
    "3 X -4": "-12",
    "0x10": "0",
    "12 divided by 4 plus 3 squared": "12",
    "1/4 of 200": "50",
    "2 + 2 = ?": "4",
    "the square root of 1,024 + sqrt (9)": "35",
    "$1,200.50 + $99.50": "1300",
    "-£5 x £3": "-15",
    "12 € * 3": "36",
  },
  percentages: {
    "15% of 80": "12",
    "15 % of 80": "12",
    "15 percent of $2,000": "300",
    "15% of -80": "-12",
    "80 * 15%": "12",
    "15% x 80": "12",
    "80 + 15%": "92",
    "80 - 15%": "68",
    "80 + 15% - 2": "90",
    "100 + 10% + 10%": "121",
    "80 + 15% of 80": "92",
    "20% off 50": "40",
    "10% + 20% + 30%": "0.6",
    "100%-15%": "0.85",
    "50% - 3": "-2.5",
    "(10 + 5)% of 200": "30",
    "sqrt(100)% of 200": "20",
    "6 / 10% of 30": "2",
    "1000 * (1 + 5%)^2": "1102.5",
  },
  remainders: {
    "17 % 5": "2",
    "17%5": "2",
    "17 mod 5": "2",
    "17 % (2 + 3)": "2",
    "-1 mod 7": "6",
    "10 % -3": "-2",
    "0.3 mod 0.1": "0",
    "2^100 mod 7": "2",
  },
  separators: {
    "4,817 * 293": "1411381",
    "12,34,567 + 1": "1234568",
    "1 234 567 + 1'000 + 1_000": "1236567",
    "1\u202f000 * 2": "2000",
    "sqrt(1,024)": "32",
    "max(1,2,3)": "3",
    "max(1, 234)": "234",
    "max(1,200, 950)": "1200",
    "max((1,200),950)": "1200",
    "round(1,234.567, 2)": "1234.57",
    "round(1234.567,2)": "1234.57",
    "pow(1,100)": "1",
  },
  exactness: {
    "0.1 + 0.2": "0.3",
    "1/3 * 3": "1",
    "floor(1/3 * 3)": "1",
    "sqrt(2)^2 - 2": "0",
    "2/3": "0.666666666667",
    "10^15 / 3": "333333333333333.3333",
    "1234567.89 * 9876543.21": "12193263111263.5269",
    "9007199254740993 + 2": "9007199254740995",
    "2^1000": String(2n ** 1000n),
    "25!": "15511210043330985984000000",
    "1e-20 * 3": "3e-20",
    "0 * -1": "0",
  },
  functions: {
    "√16 + Math.sqrt(9) + cbrt(-8)": "5",
    "round(1.005, 2)": "1.01",
    "round(-2.5)": "-3",
    "round(1250, -2)": "1300",
    "average(2, 4, 9) + sum(1, 2) + min(4, 3) + abs(-1) + ceil(0.1)": "13",
    "gcd(12, 18) + lcm(4, 6)": "18",
    "ln(e) + log10(1000) + log2(8) + log(81, 3)": "11",
    "2π": "6.28318530718",
    "exp(1)": "2.71828182846",
    "sin(pi)": "0",
    "sin(30°) + cos(60 degrees) + tan(pi / 4)": "2",
  },
};

for (const [topic, cases] of Object.entries(answers)) {
  test(`calc: ${topic}`, async () => {
    for (const [expression, value] of Object.entries(cases)) {
      assert.equal(await calc.invoke({ expression }), `${expression} = ${value}`);
    }
  });
}

const refusals: [string, RegExp, string[]][] = [
  ["a decimal comma", /comma in .* is unclear/, ["1,5 * 2", "0,125", "1.234,56", "max(1,5, 2)"]],
  ["a comma with two readings", /one number or several/, ["max(1,234)", "sum(5,100,200)"]],
  ["a % with two readings", /percentage or a remainder/, ["15% 80", "15%(80)", "10%-3"]],
  ["a logarithm with two readings", /needs a base/, ["log(100)"]],
  ["two currencies", /currencies/, ["$5 + €3"]],
  ["algebra, units and words", /does not know/, ["2x + 3", "2x-3", "5 km", "2 million", "1½"]],
  [
    "other notations",
    /does not know/,
    ["1.234.567", "5!!", "3:30", "1 = 2", "[1]", "1;2", "5$100"],
  ],
  ["code", /does not know/, ["process.exit()", "constructor", 'import("fs")', "f(x) = x"]],
  ["fragments", /complete expression/, ["", "1 +", "(1", "2 3", "1 1/2", "sqrt", "1+%", "1\n234"]],
  ["wrong arguments", /takes 1 number, not 0/, ["sqrt()"]],
  ["division by zero", /by zero/, ["1/0", "0/0", "5 mod 0", "0^-1", "tan(90°)", "1/(1/3*3 - 1)"]],
  ["roots of negative numbers", /no real value/, ["sqrt(-1)", "(-8)^0.5"]],
  ["values outside a domain", /no answer/, ["ln(0)", "2.5!", "(-1)!", "gcd(1.5, 3)"]],
  ["huge numbers", /400 digits/, ["9^9^9", "9^9^9^9", "100000!", "1e999999999", "exp(1e300)"]],
  ["tiny numbers", /400 digits/, ["0.1^1e300", "1e-500", "1e-99999999999999999", "round(1, 1e9)"]],
  ["long input", /1000 characters/, ["1+".repeat(500) + "1"]],
  ["deep input", /levels of brackets/, ["(".repeat(400) + "1" + ")".repeat(400)]],
  ["costly input", /logarithms and the like/, ["ln(3)+".repeat(17) + "1"]],
];

for (const [what, message, expressions] of refusals) {
  test(`calc refuses ${what}`, async () => {
    for (const expression of expressions) {
      await assert.rejects(calc.invoke({ expression }), message, expression);
    }
  });
}

test("dates are counted in days or refused, and arithmetic that resembles them still works", async () => {
  const answers = {
    "2026-03-15 - 2026-01-31": "43 days",
    "2024-03-01 minus 2024-02-28 = ?": "2 days",
    "2026-01-01-2026-01-02": "-1 day",
    "2026-12-25 + 10 days": "2027-01-04",
    "2026-03-01 - 1 day": "2026-02-28",
    "2026 - 12 - 25": "1989",
    "2026-1990": "36",
    "20-5-10": "5",
    "100/5/10": "2",
    "3/4 - 1/2": "0.25",
    "1.05-0.05": "1",
    "2,001 - 1,001": "1000",
  };
  for (const [text, value] of Object.entries(answers)) assert.equal(await evaluate(text), value);
  const dates = [
    "2026-3-15 + 30",
    "2026-03-15 + 2026-01-31",
    "25/12/26 + 7",
    "25-12-26 - 11-10-26",
    "2026 - 03 - 15",
    "20260315 - 20260131",
    "(2026-12-25 - 2026-11-11) / 7",
  ];
  for (const text of dates) await assert.rejects(evaluate(text), /looks like a date/, text);
  await assert.rejects(evaluate("2026-02-30 - 2026-01-01"), /no date 2026-02-30/);
});

test("the digits of a date are never subtracted or divided", async () => {
  const date = fc.date({
    min: new Date("1900-01-02"),
    max: new Date("2099-12-30"),
    noInvalidDate: true,
  });
  const locale = fc.constantFrom("en-US", "en-GB", "de-DE", "nl-NL", "ja-JP", "en-IN");
  const property = fc.asyncProperty(date, date, locale, async (a, b, where) => {
    const text = `${a.toLocaleDateString(where)} - ${b.toLocaleDateString(where)}`;
    await assert.rejects(evaluate(text), /looks like a date/);
  });
  await fc.assert(property, seeded);
});

test("long chains and nested remainders stay within the stack and finish", async () => {
  assert.equal(await evaluate("1+".repeat(499) + "1"), "500");
  assert.equal(await evaluate("3^2+".repeat(100) + "1"), "901");
  assert.equal(await evaluate("-".repeat(998) + "1"), "1");
  assert.equal(await evaluate("7 % (2 + ".repeat(29) + "9" + ")".repeat(29)), "7");
});

test("whole-number arithmetic agrees with BigInt, with or without separators", async () => {
  const integer = fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n });
  const property = fc.asyncProperty(
    integer,
    integer,
    integer,
    fc.boolean(),
    async (a, b, c, on) => {
      const [x, y, z] = [a, b, c].map((n) => n.toLocaleString("en-US", { useGrouping: on }));
      assert.equal(await evaluate(`${x} × ${y} - ${z}`), String(a * b - c));
    },
  );
  await fc.assert(property, seeded);
});

test("sums of money and percentages have no binary noise", async () => {
  const property = fc.asyncProperty(fc.nat(1e8), fc.nat(300), async (cents, rate) => {
    const result = await evaluate(`$${(cents / 100).toFixed(2)} + ${rate}%`);
    assert.equal(result, String((cents * (100 + rate)) / 10_000));
  });
  await fc.assert(property, seeded);
});

test("any input gives a number or a message with advice", async () => {
  const pieces = [..."0179.,+-*/^%!()x$ e²√", " of ", " off ", "max(", "round(", "sqrt(", "mod"];
  const input = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(...pieces), maxLength: 8 }),
  );
  const property = fc.asyncProperty(input, (expression) =>
    evaluate(expression).then(
      (result) => /^-?\d+(\.\d+)?(e-\d+)?$/.test(result),
      (error) => error instanceof WorkbookError,
    ),
  );
  await fc.assert(property, { ...seeded, numRuns: 3000 });
});

test("the calculator imports nothing of Node's, so that a browser can run it", () => {
  const lib = new URL("../../lib/", import.meta.url);
  const parts = readdirSync(new URL("kit/arithmetic", lib)).map((name) => `kit/arithmetic/${name}`);
  for (const file of ["calc.ts", "kit/system/errors.ts", ...parts]) {
    const source = readFileSync(new URL(file, lib), "utf8");
    assert.doesNotMatch(source, /from "(node:|\.\.\/(?!system\/errors))/, file);
  }
});
