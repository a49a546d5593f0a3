/** What a benchmark found, under the names that it is printed with. */
export type Figures = Record<string, number | string | number[] | string[]>;

export async function seconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The value that `share` of the numbers are below. */
export function percentile(numbers: number[], share: number): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))];
}

export const median = (numbers: number[]): number => percentile(numbers, 0.5);

export const sum = (numbers: number[]): number => numbers.reduce((total, one) => total + one, 0);

export const verdict = (target: string, isMet: boolean): string =>
  `${target}: ${isMet ? "met" : "missed"}`;
