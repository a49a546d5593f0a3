// Turns any figure's data into script-free HTML and into plain text. Runs in a browser too.
import type { FigureData } from "./data.ts";
import { framed } from "./html.ts";
import * as charts from "./views/charts.ts";
import * as conversation from "./views/conversation.ts";
import * as course from "./views/course.ts";
import * as graphs from "./views/graphs.ts";
import type { View } from "./views/view.ts";

const VIEWS: { [Data in FigureData as Data["kind"]]: View<Data> } = {
  table: charts.table,
  bars: charts.bars,
  heatmap: charts.heatMap,
  thumbnails: charts.thumbnails,
  progress: charts.progress,
  messages: conversation.messages,
  text: conversation.text,
  graph: graphs.drawing,
  diagram: graphs.drawing,
  run: graphs.run,
  lesson: course.lesson,
  quiz: course.quiz,
  check: course.check,
  hint: course.hint,
  solution: course.solution,
};

const viewOf = (data: FigureData): View<FigureData> => VIEWS[data.kind] as View<FigureData>;
const captionOf = (data: FigureData): string | undefined =>
  "caption" in data ? data.caption : undefined;

export const toHtml = (data: FigureData): string =>
  framed(viewOf(data).html(data), captionOf(data));

/** Control characters are dropped, so that a model's text cannot steer a terminal. */
export const toText = (data: FigureData): string =>
  [viewOf(data).text(data), captionOf(data)]
    .filter(Boolean)
    .join("\n")
    .replace(/[^\P{Cc}\n\t]/gu, "");
