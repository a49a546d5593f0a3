import { WorkbookError } from "../system/errors.ts";
import type { DiagramData } from "./data.ts";
import type { Captioned } from "./basic.ts";
import { Figure } from "./figure.ts";

/** Moments in seconds, on any one clock. */
export interface Span {
  label: string;
  sent: number;
  started: number;
  ended: number;
}

const LEFT = 120;
const PLOT = 400;
const RIGHT = 24;
const ROW = 24;
const MAX_LABEL = 18;

/** A row for each job: a line while it waited, then a bar while it was worked on. */
export function timeline(spans: readonly Span[], { caption }: Captioned = {}): Figure<DiagramData> {
  const moments = spans.flatMap(({ sent, started, ended }) => [sent, started, ended]);
  if (spans.length === 0 || !moments.every(Number.isFinite)) {
    const fix = "Give it at least one row, with sent, started and ended as numbers.";
    throw new WorkbookError("The timeline cannot be drawn.", fix);
  }
  const zero = Math.min(...moments);
  const length = Math.max(...moments) - zero || 1;
  const x = (moment: number): string => (LEFT + (PLOT * (moment - zero)) / length).toFixed(1);
  const since = (moment: number): string => (moment - zero).toFixed(1);

  const rows = spans.map(({ label, sent, started, ended }, index) => {
    const y = ROW * (index + 0.5);
    const from = x(started);
    const to = x(ended);
    const name = label.length > MAX_LABEL ? `${label.slice(0, MAX_LABEL - 1)}…` : label;
    return (
      text(LEFT - 8, y + 4, "end", name) +
      line(`M${x(sent)},${y - 4}v8m0,-4H${from}`) +
      `<g class="edge taken"><polygon fill="currentColor" ` +
      `points="${from},${y - 7} ${to},${y - 7} ${to},${y + 7} ${from},${y + 7}"/></g>`
    );
  });

  const axis = ROW * spans.length + 6;
  const marks = ticksTo(length).map(
    (tick) =>
      line(`M${x(zero + tick)},${axis}v4`) + text(x(zero + tick), axis + 17, "middle", `${tick} s`),
  );
  const width = LEFT + PLOT + RIGHT;
  const height = axis + 24;
  const svg =
    `<svg width="${width}pt" height="${height}pt" viewBox="0 0 ${width} ${height}" ` +
    `xmlns="http://www.w3.org/2000/svg" class="wb-graph" ` +
    `font-family="Helvetica,Arial,sans-serif" fill="currentColor">` +
    `${rows.join("")}${line(`M${LEFT},${axis}h${PLOT}`)}${marks.join("")}</svg>`;
  const told = spans.map(
    ({ label, sent, started, ended }) =>
      `${label} was sent at ${since(sent)} and ran from ${since(started)} to ${since(ended)}`,
  );
  const alt = `A timeline, in seconds: ${told.join("; ")}.`;
  return new Figure({ kind: "diagram", svg, alt, caption });
}

/** Up to seven round numbers, from zero. */
function ticksTo(length: number): number[] {
  const power = 10 ** Math.floor(Math.log10(length / 6));
  const step = [1, 2, 5, 10].map((it) => it * power).find((it) => length / it <= 6) ?? length;
  const count = Math.floor(length / step) + 1;
  return Array.from({ length: count }, (_, index) => Number((index * step).toPrecision(6)));
}

const line = (path: string): string => `<path fill="none" stroke="currentColor" d="${path}"/>`;

function text(x: number | string, y: number, anchor: string, content: string): string {
  const escaped = content.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `<text x="${x}" y="${y}" text-anchor="${anchor}" font-size="12">${escaped}</text>`;
}
