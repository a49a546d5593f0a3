import { randomUUID } from "node:crypto";
import { kernel } from "../system/cell.ts";
import type { BarsData, MessagesData, ProgressData, TableData, TextData } from "./data.ts";
import { settings } from "../system/settings.ts";
import { describe, describeMessage, formatNumber, shorten } from "./describe.ts";
import { bundleOf, Figure } from "./figure.ts";

export interface Captioned {
  caption?: string;
}

const MAX_ROWS = 100;
const MAX_CELL = 1000;

/** A row for each object and a column for each key. */
export function table(rows: readonly object[], { caption }: Captioned = {}): Figure<TableData> {
  const shown = rows.slice(0, MAX_ROWS) as Record<string, unknown>[];
  const columns = [...new Set(shown.flatMap(Object.keys))].map((name) => {
    const values = shown.map((row) => row[name]);
    const numeric = values.every((value) => isNumeric(value ?? 0));
    return { name, numeric, texts: columnTexts(values) };
  });
  return new Figure({
    kind: "table",
    columns: columns.map(({ name, numeric }) => ({ name, numeric })),
    rows: shown.map((_, row) => columns.map(({ texts }) => texts[row])),
    ...(rows.length > MAX_ROWS && { omitted: rows.length - MAX_ROWS }),
    caption,
  });
}

const isNumeric = (value: unknown): boolean =>
  typeof value === "number" || (typeof value === "string" && /^-?\d[\d,]*(\.\d*)?%?$/.test(value));

/** Numbers in one column get the same number of decimals, so that their points line up. */
function columnTexts(values: unknown[]): string[] {
  const texts = values.map((value) => shorten(describe(value), MAX_CELL));
  if (!values.every((value) => typeof value === "number") || /e/.test(texts.join())) return texts;
  const decimals = Math.max(...texts.map((text) => text.split(".")[1]?.length ?? 0));
  return texts.map((text) => Number(text).toFixed(decimals));
}

/** A conversation: LangChain's messages, or plain `{ role, content }` objects. */
export function showMessages(
  messages: readonly unknown[],
  { caption }: Captioned = {},
): Figure<MessagesData> {
  return new Figure({ kind: "messages", messages: messages.map(describeMessage), caption });
}

/** Text exactly as it is, such as a prompt. */
export function textBlock(text: string, { caption }: Captioned = {}): Figure<TextData> {
  return new Figure({ kind: "text", text: shorten(text), caption });
}

export function barChart(
  bars: readonly { label: string; value: number; range?: [number, number] }[],
  options: Captioned & { max?: number; format?: (value: number) => string } = {},
): Figure<BarsData> {
  const { caption, format = formatNumber } = options;
  const rounded = (value: number): number =>
    Number.isFinite(value) ? Number(formatNumber(value)) : 0;
  return new Figure({
    kind: "bars",
    bars: bars.map(({ label, value, range }) => ({
      label,
      value: rounded(value),
      text: format(value) + (range ? ` (${range.map((end) => format(end)).join(" to ")})` : ""),
      ...(range && { range: [rounded(range[0]), rounded(range[1])] }),
    })),
    max:
      options.max ?? Math.max(0, ...bars.map(({ value, range }) => rounded(range?.[1] ?? value))),
    caption,
  });
}

export interface ProgressBar extends Figure<ProgressData> {
  /** Shows the bar, or moves it. It can be handed on as a callback. */
  update(done: number, total: number): void;
}

/** A bar that appears at its first update and then moves in place. */
export function progressBar(label: string): ProgressBar {
  const figure = new Figure<ProgressData>({ kind: "progress", label, done: 0, total: 0 });
  const id = randomUUID();
  let drawnAt: number | undefined;
  function update(done: number, total: number): void {
    Object.assign(figure.data, { done, total });
    const cell = kernel();
    const tooSoon = drawnAt !== undefined && Date.now() - drawnAt < (cell ? 100 : 2000);
    // How much work is left depends on the machine, so a saved lesson holds no bar.
    if (settings.unattended || (tooSoon && done < total)) return;
    if (cell) cell.display(bundleOf(figure.data), { id, update: drawnAt !== undefined });
    else console.error(String(figure));
    drawnAt = Date.now();
  }
  return Object.assign(figure, { update });
}
