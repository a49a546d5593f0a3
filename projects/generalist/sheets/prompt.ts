// What the model reads before it fills in a form. The part that never changes comes first, then the
// table, so that Ollama's cache holds all but the question.
import type { Example } from "../ask.ts";
import { valuesOf, type Table } from "./table.ts";

export const INSTRUCTION = "Say how to find the answer in the table.";

const TRIPS = "Table trips: day (2019-06-03), driver (Ida Moss), van (Red), km, parcels\n";
const FILMS = "Table films: year, title (Low Tide), studio (Arc), prizes, length\n";

export const EXAMPLES: Example[] = [
  [`${TRIPS}Question: How many km did the red van go?`, { find: "sum", column: "km" }],
  [
    "Question: Which driver took the most parcels?",
    { find: "most", column: "driver", by: "parcels" },
  ],
  [
    "Question: How many trips were at least 40 km?",
    { find: "count", column: "rows", where: ["km >= 40"] },
  ],
  [
    "Question: Of the trips over 50 km, who drove the shortest?",
    { find: "lowest", column: "driver", by: "km", where: ["km > 50"] },
  ],
  ["Question: Which van was used least often?", { find: "least", column: "van", by: "rows" }],
  [
    "Question: How many km does a parcel take?",
    { sql: "SELECT SUM(km) / SUM(parcels) FROM trips" },
  ],
  [`${FILMS}Question: what came next after night bus?`, { find: "after", column: "title" }],
  [
    "Question: how many more prizes did echo win than fern?",
    { find: "difference", column: "prizes" },
  ],
  ["Question: what is the total number of films by arc?", { find: "count", column: "rows" }],
  [
    "Question: who made their film of 1998?",
    { find: "value", column: "studio", where: ["year = 1998"] },
  ],
  ["Question: how long is night bus?", { find: "value", column: "length" }],
  ["Question: which is longer, echo or fern?", { find: "highest", column: "title", by: "length" }],
  ["Question: what is at the top of the list?", { find: "first", column: "title" }],
  [
    "Question: name a film from the same year as fern.",
    { find: "same", column: "title", by: "year" },
  ],
  ["Question: which film is listed above echo?", { find: "before", column: "title" }],
  ["Question: when was the last film by arc?", { find: "last", column: "year" }],
  [
    "Question: other than fern, which film won 3 prizes?",
    { find: "value", column: "title", where: ["title != fern", "prizes = 3"] },
  ],
];

const MAX_SAMPLE = 14;

/** A column of text comes with its first value, which says more than a type would. */
export function describeColumns(table: Table, withSamples: boolean): string {
  const top = { ...table, rows: table.rows.slice(0, 50) };
  const columns = table.columns.map(({ name, type }, at) => {
    const [sample] = withSamples && type !== "number" ? valuesOf(top, at) : [];
    return sample ? `${name} (${sample.slice(0, MAX_SAMPLE).trim()})` : name;
  });
  return `Table ${table.name}: ${columns.join(", ")}`;
}
