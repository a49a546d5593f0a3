// Figures are drawn from their data, never from the HTML that the notebook saved beside it.
import type {
  BarsData,
  CheckData,
  FigureData,
  HeatMapData,
  LessonData,
  TableData,
  ThumbnailsData,
} from "../../lib/kit/figures/data.ts";
import { copyButton, renderCode, renderText } from "./code.ts";
import type { PageContext } from "./context.ts";
import { html, withCode, type Child, type Html } from "./html.ts";
import { resolveDataUrl } from "./links.ts";
import { renderMessage } from "./messages.ts";
import { renderQuiz } from "./quiz.ts";
import { renderRun } from "./run-player.ts";
import { legibleSize, renderSvg } from "./svg.ts";

const figure = (kind: string, body: Child, caption?: string) =>
  html`<figure class="figure ${kind}">
    ${body}${caption && html`<figcaption>${caption}</figcaption>`}
  </figure>`;

const scrolling = (body: Html) => html`<div class="scroll" tabindex="0">${body}</div>`;

/** A share of a range, from 0 to 1, as a CSS value. */
const share = (value: number, min: number, max: number): number =>
  Math.round(Math.min(1, Math.max(0, (value - min) / (max - min) || 0)) * 1000) / 1000;

function table({ columns, rows, omitted }: TableData): Html {
  const isWordy = columns.map((_, i) => rows.some((cells) => cells[i]?.length > 36));
  const align = (i: number) =>
    columns[i]?.numeric ? html`class="numeric"` : isWordy[i] && html`class="wordy"`;
  const row = (cells: string[]) => cells.map((text, i) => html`<td ${align(i)}>${text}</td>`);
  return html`${scrolling(
    html`<table>
      <thead>
        <tr>
          ${columns.map(({ name }, i) => html`<th scope="col" ${align(i)}>${name}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (cells) =>
            html`<tr>
              ${row(cells)}
            </tr>`,
        )}
      </tbody>
    </table>`,
  )}${!!omitted && html`<p class="figure-note">${omitted} more not shown</p>`}`;
}

const bars = ({ bars, max }: BarsData) =>
  html`<dl>
    ${bars.map(
      ({ label, value, text, range }) =>
        html`<dt>${label}</dt>
          <dd>${range ? withErrorBar(value, range, max) : bar(value, max)}${text}</dd>`,
    )}
  </dl>`;

const bar = (value: number, max: number) => html`<i style="--share:${share(value, 0, max)}"></i>`;

const withErrorBar = (value: number, [low, high]: [number, number], max: number) =>
  html`<span class="ranged" style="--low:${share(low, 0, max)};--high:${share(high, 0, max)}"
    >${bar(value, max)}</span
  >`;

function heatMap(data: HeatMapData, context: PageContext): Html {
  const heads = data.columns.map((name, i) => {
    const src = resolveDataUrl(data.columnImages?.[i] ?? "", context);
    const picture = src && html`<img src="${src}" alt="" width="56" height="56" loading="lazy" />`;
    return html`<th scope="col">${picture}${name}</th>`;
  });
  const cells = (values: number[]) =>
    values.map((value) => {
      const best = value === Math.max(...values) && html`class="best"`;
      const heat = share(value, data.min, data.max);
      return html`<td style="--share:${heat}" ${best}>${Number(value).toFixed(2)}</td>`;
    });
  return scrolling(
    html`<table>
      <tr>
        <td></td>
        ${heads}
      </tr>
      ${data.rows.map(
        (name, i) =>
          html`<tr>
            <th scope="row">${name}</th>
            ${cells(data.values[i])}
          </tr>`,
      )}
    </table>`,
  );
}

const thumbnails = ({ images }: ThumbnailsData, context: PageContext) =>
  html`<ul>
    ${images.map(({ src, width, height, alt, caption }) => {
      const file = resolveDataUrl(src, context);
      const size = html`width="${width}" height="${height}"`;
      // A screen reader would otherwise say the same words twice.
      const words = alt === caption ? "" : alt;
      const picture = file && html`<img src="${file}" alt="${words}" ${size} loading="lazy" />`;
      return html`<li>${picture}<span>${caption}</span></li>`;
    })}
  </ul>`;

/** On a phone a wide drawing scrolls, rather than shrink until its labels cannot be read. */
function drawing(svg: string, alt: string): Html {
  const { width } = legibleSize(svg);
  return scrolling(html`<div style="min-width:${width}px">${renderSvg(svg, alt)}</div>`);
}

const VERDICTS = {
  "not-attempted": "Not attempted",
  wrong: "Not yet",
  threw: "It threw",
  right: "Right",
};

const check = ({ status, message }: CheckData) =>
  html`<p class="verdict ${status}"><b>${VERDICTS[status]}</b> ${withCode(message)}</p>`;

/** In the notebook this card lists the objectives too. A page or a deck has done so already. */
const lessonCard = ({ number, minutes, replies }: LessonData) =>
  html`<p class="verdict">
    <b>Lesson ${number}</b> About ${minutes} minutes.
    ${replies && html`The replies here are from <code>${replies.model}</code>.`}
  </p>`;

export function renderFigure(data: FigureData, context: PageContext): Html {
  switch (data.kind) {
    case "table":
      return figure("table block", [table(data), copyButton("the table")], data.caption);
    case "messages":
      return figure("messages", data.messages.map(renderMessage), data.caption);
    case "text":
      return renderText(data.text, data.caption);
    case "bars":
      return figure("bars", bars(data), data.caption);
    case "heatmap":
      return figure("heatmap", heatMap(data, context), data.caption);
    case "thumbnails":
      return figure("thumbnails", thumbnails(data, context), data.caption);
    case "graph":
    case "diagram":
      return figure("drawing", drawing(data.svg, data.alt), data.caption);
    case "run":
      return renderRun(data);
    case "progress":
      return renderText(`${data.label}: ${data.done} of ${data.total}`);
    case "lesson":
      return lessonCard(data);
    case "quiz":
      return renderQuiz(data.questions);
    case "check":
      return check(data);
    case "hint":
      return html`${data.hints.map((hint) => html`<p class="verdict"><b>Hint</b> ${withCode(hint)}</p>`)}`;
    case "solution":
      return html`${data.code && renderCode(data.code, "ts", { label: "Solution" })}
        <p>${withCode(data.explanation)}</p>`;
  }
}
