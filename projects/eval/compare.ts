// Two reports, case by case: what was fixed, what broke, and whether chance could explain it.
import { basename } from "node:path";
import { z } from "zod";
import { WorkbookError } from "../../lib/kit/system/errors.ts";
import { parseJson, readText } from "./json-lines.ts";

const Scored = z.object({
  id: z.string(),
  kind: z.string(),
  question: z.string(),
  passed: z.boolean(),
  fault: z.string().optional(),
  seconds: z.number(),
});
type Scored = z.infer<typeof Scored>;

const Saved = z.object({ version: z.literal(1), cases: z.array(Scored) });

/** `before` and `after` count right answers, among the `total` cases that both reports have. */
interface Tally {
  total: number;
  before: number;
  after: number;
  secondsBefore: number;
  secondsAfter: number;
}

export interface Comparison extends Tally {
  kinds: (Tally & { kind: string })[];
  /** Each with the fault of the run in which it was wrong. */
  fixed: Scored[];
  broken: Scored[];
  /** How many cases are in one report only. They are in no other figure. */
  unpaired: number;
  /** The exact McNemar test: how often chance alone splits the changed cases this unevenly. */
  pValue: number;
}

export function readReport(path: string): Scored[] {
  const text = readText(path, "Make one with `npm run eval -- --save FILE`.");
  // With `npm run eval -- --json > FILE`, npm's own two lines come first.
  const parsed = Saved.safeParse(parseJson(text.replace(/^> .*/gm, "")));
  if (parsed.success) return parsed.data.cases;
  throw new WorkbookError(
    `${basename(path)} is not a report that this course can read.`,
    "Make one with `npm run eval -- --save FILE`.",
  );
}

/** Pairs by question, since a case with no id of its own is renumbered when a line is added. */
function pairUp(before: Scored[], after: Scored[]): [Scored, Scored][] {
  const repeated = new Set<string>();
  for (const cases of [before, after]) {
    const seen = new Set<string>();
    for (const { question } of cases) (seen.has(question) ? repeated : seen).add(question);
  }
  const key = ({ id, question }: Scored): string =>
    JSON.stringify(repeated.has(question) ? [question, id] : [question]);
  const earlier = new Map(before.map((one) => [key(one), one]));
  return after.flatMap((one) => {
    const twin = earlier.get(key(one));
    return twin ? [[twin, one] as [Scored, Scored]] : [];
  });
}

function tally(pairs: [Scored, Scored][]): Tally {
  const right = (side: number): number => pairs.filter((pair) => pair[side].passed).length;
  const seconds = (side: number): number =>
    Math.round(10 * pairs.reduce((sum, pair) => sum + pair[side].seconds, 0)) / 10;
  return {
    total: pairs.length,
    before: right(0),
    after: right(1),
    secondsBefore: seconds(0),
    secondsAfter: seconds(1),
  };
}

/** Two-sided. It works in logarithms, because 0.5 to the power of 1,100 is 0 in a double. */
export function mcNemar(fixed: number, broken: number): number {
  const changed = fixed + broken;
  let logChance = -changed * Math.LN2;
  let tail = 0;
  for (let count = 0; count <= Math.min(fixed, broken); count++) {
    tail += Math.exp(logChance);
    logChance += Math.log((changed - count) / (count + 1));
  }
  return Math.min(1, 2 * tail);
}

export function compare(before: Scored[], after: Scored[]): Comparison {
  const pairs = pairUp(before, after);
  if (pairs.length === 0) {
    throw new WorkbookError("The reports share no question.", "Run both on the same cases.");
  }
  const groups = new Map<string, [Scored, Scored][]>(pairs.map(([, { kind }]) => [kind, []]));
  for (const pair of pairs) groups.get(pair[1].kind)!.push(pair);
  const fixed = pairs.filter(([was, is]) => !was.passed && is.passed).map(([was]) => was);
  const broken = pairs.filter(([was, is]) => was.passed && !is.passed).map(([, is]) => is);
  return {
    ...tally(pairs),
    kinds: [...groups].map(([kind, group]) => ({ kind, ...tally(group) })),
    fixed,
    broken,
    unpaired: before.length + after.length - 2 * pairs.length,
    pValue: mcNemar(fixed.length, broken.length),
  };
}

export function comparisonRows(comparison: Comparison): Record<string, string | number>[] {
  return [...comparison.kinds, { ...comparison, kind: "all" }].map((row) => ({
    kind: row.kind,
    cases: row.total,
    "right before": row.before,
    "right after": row.after,
    "seconds before": (row.secondsBefore / row.total).toFixed(1),
    "seconds after": (row.secondsAfter / row.total).toFixed(1),
  }));
}

export function comparisonNotes({ fixed, broken, unpaired, pValue }: Comparison): string[] {
  const line = (change: string, { question, fault }: Scored): string =>
    `${change}  ${question.replace(/\s+/g, " ")}\n        ${fault ?? ""}`;
  const chance = pValue < 0.001 ? "p < 0.001" : `p = ${pValue.toFixed(3)}`;
  const verdict = pValue < 0.05 ? "is unlikely to be chance" : "could be chance";
  return [
    ...fixed.map((one) => line("fixed ", one)),
    ...broken.map((one) => line("BROKEN", one)),
    fixed.length + broken.length === 0
      ? "No case changed."
      : `${fixed.length} fixed and ${broken.length} broken. That ${verdict} (${chance}).`,
    ...(unpaired > 0 ? [`Left out, because only one report has them: ${unpaired}.`] : []),
  ];
}
