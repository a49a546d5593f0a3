import assert from "node:assert/strict";
import { test } from "node:test";
import { Ajv } from "ajv";
import fc from "fast-check";
import { scriptedModel } from "../../../lib/kit/chat/scripted-model.ts";
import { filtersFor } from "../../../projects/generalist/sheets/filters.ts";
import { formsFor } from "../../../projects/generalist/sheets/form.ts";
import { buildSheetGraph } from "../../../projects/generalist/sheets/graph.ts";
import { readSpreadsheet } from "../../../projects/generalist/sheets/read.ts";

const { tables } = readSpreadsheet(
  Buffer.from(`Day,Boat,Port,Crew,Fish,Time,Ice,Tax
2024-03-30,Måke,Oslo,"Ann, Bo",12,7:30,2 kg,5%
2024-04-02,O'Hara,Cork,Bo,30,11:15,1 sack,20%
2024-04-09,Tern,Oslo,Cy,30,9:00,3 kg,5%
2025-01-05,Old Tern,Vigo,Ann,7,2:45,2 sacks,10%`),
  "trips.csv",
);
const [table] = tables;
const named = (question) =>
  filtersFor(table, question).flatMap(({ isDefault, sql }) => (isDefault ? sql : []));

function isAllowed(question, reply) {
  const anyOf = formsFor(table, question, filtersFor(table, question)).map((properties) => ({
    type: "object",
    properties,
    required: Object.keys(properties),
  }));
  return new Ajv().validate({ anyOf }, reply);
}
const ask = (question, reply) =>
  buildSheetGraph(scriptedModel([JSON.stringify(reply)]), tables).invoke({ question });

test("a question's words are matched to cells, in the file's own spelling", () => {
  assert.deepEqual(named("did make or o'hara?"), ["boat = 'Måke'", "boat = 'O''Hara'"]);
  assert.deepEqual(named("And the Old Tern?"), ["boat = 'Old Tern'"]);
  assert.deepEqual(named("Trips with Bo?"), ["crew LIKE '%bo%'"]);
  assert.deepEqual(named("In April?"), ["day LIKE '2024-04%'"]);
  assert.deepEqual(named("On 9 April 2024, or 2025-01-05?"), [
    "day LIKE '2024-04-09%'",
    "day LIKE '2025-01-05%'",
  ]);
  assert.deepEqual(named("Which boat was first?"), []);
});

test("any question gives filters with different labels", () => {
  const word = fc.constantFrom(
    "Oslo",
    "tern",
    "30",
    "1,5",
    "7:30",
    "May",
    "2024",
    "-",
    "'",
    "%",
    "1/2/24",
    "é",
  );
  const property = fc.property(fc.array(word), (words) => {
    const labels = filtersFor(table, words.join(" ")).map(({ label }) => label);
    assert.equal(new Set(labels).size, labels.length);
    assert.doesNotMatch(labels.join(), /NaN|undefined/);
  });
  fc.assert(property, { seed: 22, numRuns: 100 });
});

test("a form can hold only real columns, and values that the question or the table has", () => {
  const form = { find: "sum", column: "fish", where: ["day < 2025"] };
  const question = "How many fish at Oslo before 2025?";
  assert.ok(isAllowed(question, form));
  for (const change of [
    { column: "cod" },
    { column: "tax" },
    { where: ["port = bergen"] },
    { where: ["port != oslo"] },
  ]) {
    assert.ok(!isAllowed(question, { ...form, ...change }), JSON.stringify(change));
  }
});

test("each kind of form is allowed, and gives its answer", async () => {
  const cases = [
    ["Tern?", "value", "port", "", [], "Oslo"],
    ["Over ten fish?", "count", "fish", "", ["fish > 10"], "3"],
    ["Tax over 8%?", "count", "rows", "", ["tax > 8"], "2"],
    ["Oslo and Cork?", "sum", "time", "", [], "27.75"],
    ["Ports?", "count different", "port", "", [], "3"],
    ["Not Oslo?", "average", "fish", "", ["port != oslo"], "18.5"],
    ["Cork than Oslo?", "difference", "fish", "", [], "12"],
    ["Best?", "highest", "boat", "fish", [], "O'Hara, Tern"],
    ["Quickest before 2025?", "lowest", "boat", "time", ["day < 2025"], "Måke"],
    ["Best?", "most", "port", "fish", [], "Oslo"],
    ["Rarest?", "least", "port", "rows", [], "Cork, Vigo"],
    ["Oslo?", "last", "boat", "", [], "Tern"],
    ["Tern?", "before", "boat", "", [], "O'Hara"],
    ["Tern?", "same", "boat", "port", [], "Måke"],
    ["Tern, over 40 fish?", "yes or no", "", "", ["fish > 40"], "no"],
  ] as const;
  await Promise.all(
    cases.map(async ([question, find, column, by, where, right]) => {
      const form = { find, ...(column && { column }), ...(by && { by }), where };
      assert.ok(isAllowed(question, form), find);
      assert.equal((await ask(question, form)).value, right, find);
    }),
  );
});

test("a column that cannot be added is refused, and a name that no cell has is stated", async () => {
  await assert.rejects(
    ask("Ice?", { find: "count", column: "ice" }),
    /cannot be added|among its numbers/,
  );
  const { assumed } = await ask("How many trips to Bergen or Oslo?", { find: "count" });
  assert.deepEqual(assumed, ['No cell has "Bergen", so the query ignores that word.']);
});

test("amounts that look like years are added and compared", async () => {
  const rents = readSpreadsheet(Buffer.from("Year,Rent\n2023,1800\n2024,1950\n2024,2050"), "t.csv");
  const form = { find: "sum", column: "rent", where: ["rent > 1900"] };
  const graph = buildSheetGraph(scriptedModel([JSON.stringify(form)]), rents.tables);
  assert.equal((await graph.invoke({ question: "The sum of rents over 1900?" })).value, "4000");
});

test("a question for a name is offered no sum, and a plain month no comparison", () => {
  assert.ok(!isAllowed("Which port landed the most fish in all?", { find: "sum", column: "fish" }));
  assert.ok(!isAllowed("Who was best?", { find: "highest", column: "fish", by: "fish" }));
  assert.deepEqual(
    filtersFor(table, "Fish in April?").map(({ label }) => label),
    ["day = april"],
  );
});
