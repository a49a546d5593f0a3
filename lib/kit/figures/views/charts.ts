import type { BarsData, HeatMapData, ProgressData, TableData, ThumbnailsData } from "../data.ts";
import { div, escapeText, FAINT, image, span, tint } from "../html.ts";
import { alignColumns, type View } from "./view.ts";

const NO_ROWS = "Nothing to show.";
const share = (value: number, max: number): number =>
  max > 0 ? Math.min(1, Math.max(0, value / max)) || 0 : 0;

const grid = (rows: string[]): string =>
  div(
    "overflow-x:auto",
    `<table style="margin:0;border-collapse:collapse;table-layout:auto;font-size:1em">`,
    ...rows.map((cells) => `<tr style="background-color:transparent">${cells}</tr>`),
    "</table>",
  );

const cell = (tag: "td" | "th", style: string, html: string): string =>
  `<${tag} style="${style}">${html}</${tag}>`;

const leftOut = ({ omitted }: TableData): string => (omitted ? `… and ${omitted} more rows` : "");

export const table: View<TableData> = {
  html(data) {
    if (data.rows.length === 0) return span(FAINT, NO_ROWS);
    const row = (tag: "td" | "th", texts: string[]): string => {
      const rule = `border-bottom:1px solid ${tint("grey", tag === "th" ? 0.9 : 0.25)}`;
      const style = (column: number): string =>
        `padding:4px 10px;${rule};vertical-align:top;white-space:pre-wrap;` +
        `text-align:${data.columns[column].numeric ? "right" : "left"}`;
      return texts.map((text, column) => cell(tag, style(column), escapeText(text))).join("");
    };
    const names = data.columns.map(({ name }) => name);
    const rows = [row("th", names), ...data.rows.map((texts) => row("td", texts))];
    return grid(rows) + (data.omitted ? div(FAINT, leftOut(data)) : "");
  },
  text(data) {
    if (data.rows.length === 0) return NO_ROWS;
    const rows = [data.columns.map(({ name }) => name), ...data.rows];
    const body = alignColumns(rows, (column) => data.columns[column].numeric);
    return `${body}\n${leftOut(data)}`.trimEnd();
  },
};

const percent = (fraction: number): string => `${Math.round(fraction * 1000) / 10}%`;

const errorBar = ([low, high]: number[]): string =>
  div(`margin:2px ${percent(1 - high)} 0 ${percent(low)};height:4px;border:2px solid;border-top:0`);

const track = (fraction: number, range?: number[]): string =>
  div(
    `width:320px;max-width:40vw;border-radius:3px;background-color:${tint("grey", 0.15)}`,
    div(
      `width:${percent(fraction)};height:14px;border-radius:3px;` +
        `background-color:${tint("blue", 0.9)}`,
    ),
    range ? errorBar(range) : "",
  );

const textBar = (fraction: number): string => "█".repeat(Math.round(fraction * 24)).padEnd(24, "·");

const barRow = (label: string, fraction: number, value: string, range?: number[]): string =>
  cell("th", "padding:3px 10px 3px 0;text-align:right;font-weight:normal", escapeText(label)) +
  cell("td", "padding:3px 0;vertical-align:middle", track(fraction, range)) +
  cell("td", "padding:3px 10px;text-align:right", escapeText(value));

export const bars: View<BarsData> = {
  html: ({ bars, max }) =>
    grid(
      bars.map(({ label, value, text, range }) =>
        barRow(
          label,
          share(value, max),
          text,
          range?.map((end) => share(end, max)),
        ),
      ),
    ),
  text: ({ bars, max }) =>
    alignColumns(
      bars.map(({ label, value, text }) => [label, textBar(share(value, max)), text]),
      (column) => column === 2,
    ),
};

export const progress: View<ProgressData> = {
  html: ({ label, done, total }) =>
    grid([barRow(label, share(done, total), `${done} of ${total}`)]),
  text: ({ label, done, total }) => `${label}  ${textBar(share(done, total))}  ${done} of ${total}`,
};

export const heatMap: View<HeatMapData> = {
  html({ rows, columns, values, min, max, columnImages }) {
    const headings = columns.map((name, column) => {
      const src = columnImages?.[column];
      const picture = src ? `${image(src, name, "width:56px;border-radius:4px")}<br>` : "";
      const padding = src ? "2px" : "2px 8px"; // Without it, long headings read as one line.
      const style = `padding:${padding};text-align:center;vertical-align:bottom;font-weight:normal`;
      return cell("th", style, picture + span("font-size:0.85em", name));
    });
    const body = rows.map((name, row) => {
      const best = Math.max(...values[row]);
      const squares = values[row].map((value) => {
        const heat = Math.round(4 + 66 * share(value - min, max - min)) / 100;
        const style =
          `padding:9px 12px;text-align:center;background-color:${tint("blue", heat)}` +
          (value === best ? ";font-weight:bold" : "");
        return cell("td", style, value.toFixed(2));
      });
      const style = "padding:2px 10px 2px 0;text-align:right;font-weight:normal";
      return cell("th", style, escapeText(name)) + squares.join("");
    });
    return grid([`<td></td>${headings.join("")}`, ...body]);
  },
  text: ({ rows, columns, values }) =>
    alignColumns(
      [
        ["", ...columns],
        ...rows.map((name, row) => [name, ...values[row].map((v) => v.toFixed(2))]),
      ],
      (column) => column > 0,
    ),
};

export const thumbnails: View<ThumbnailsData> = {
  html({ images }) {
    if (images.length === 0) return span(FAINT, NO_ROWS);
    const tiles = images.map(({ src, alt, caption, width }) =>
      div(
        `width:${Math.max(width, 110)}px`,
        image(src, alt, "display:block;max-width:100%;border-radius:6px"),
        div("margin-top:4px;font-size:0.9em;overflow-wrap:break-word", escapeText(caption)),
      ),
    );
    return div("display:flex;flex-wrap:wrap;gap:12px", ...tiles);
  },
  text: ({ images }) => images.map(({ caption }) => `[picture] ${caption}`).join("\n") || NO_ROWS,
};
