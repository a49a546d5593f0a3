// A run's figures, overall and by kind.
import { interval } from "../../lib/statistics.ts";
import type { Result } from "./run.ts";

export interface Summary {
  passed: number;
  total: number;
  /** The 95% Wilson interval of the share that passed, from 0 to 1. */
  interval: [number, number];
  /** These three are sums over the cases. */
  seconds: number;
  tokensIn: number;
  tokensOut: number;
}

export interface Report extends Summary {
  version: 1;
  agent: string;
  model: string;
  /** Where the cases came from. */
  source: string;
  kinds: (Summary & { kind: string })[];
  cases: Result[];
}

const sum = (numbers: number[]): number => numbers.reduce((total, one) => total + one, 0);

export function summarise(results: Result[]): Summary {
  const passed = results.filter((result) => result.passed).length;
  const spans = results.flatMap(({ trace }) => trace);
  return {
    passed,
    total: results.length,
    interval: interval(passed, results.length),
    seconds: Math.round(sum(results.map(({ seconds }) => seconds)) * 10) / 10,
    tokensIn: sum(spans.map(({ tokensIn }) => tokensIn)),
    tokensOut: sum(spans.map(({ tokensOut }) => tokensOut)),
  };
}

export function toReport(
  about: Pick<Report, "agent" | "model" | "source">,
  cases: Result[],
): Report {
  const groups = new Map<string, Result[]>(cases.map(({ kind }) => [kind, []]));
  for (const result of cases) groups.get(result.kind)!.push(result);
  const kinds = [...groups].map(([kind, results]) => ({ kind, ...summarise(results) }));
  return { version: 1, ...summarise(cases), ...about, kinds, cases };
}

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

/** One row of the table, with time and tokens for an average case. */
export function toRow(kind: string, summary: Summary): Record<string, string> {
  const { passed, total, interval, seconds, tokensIn, tokensOut } = summary;
  return {
    kind,
    right: `${passed} of ${total}`,
    score: percent(passed / total),
    "95% interval": interval.map(percent).join(" to "),
    seconds: (seconds / total).toFixed(1),
    "tokens in": (tokensIn / total).toFixed(0),
    "tokens out": (tokensOut / total).toFixed(0),
  };
}

export const toRows = (report: Report): Record<string, string>[] => [
  ...report.kinds.map((summary) => toRow(summary.kind, summary)),
  toRow("all", report),
];
