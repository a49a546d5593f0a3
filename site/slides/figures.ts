// What the browser cannot fix by splitting downwards: figures that are too wide, and drawings.
import {
  FIGURE_MIME,
  figureIn,
  type FigureData,
  type HeatMapData,
  type TableData,
} from "../../lib/kit/figures/data.ts";
import type { Output } from "../../lib/kit/lesson/notebook.ts";
import { isWide } from "../render/run-player.ts";

interface Size {
  width: number;
  height: number;
}

/** In pixels of a 1280 by 720 slide, with room for a title of two lines and a caption. */
const DRAWING_ROOM: Size = { width: 1150, height: 430 };
const RUN_GRAPH_ROOM: Size = { width: 350, height: 430 };
/** A wide graph stands above its steps, and not beside them. */
const WIDE_RUN_GRAPH_ROOM: Size = { width: 1150, height: 250 };
const SMALLEST_LABEL_PX = 18;
const LARGEST_SCALE = 2.8;
/** Graphviz leaves enough air around its smallest labels for them to grow to this. */
const LABEL_UNITS = 11;
const SMALLEST_SCALE = SMALLEST_LABEL_PX / LABEL_UNITS;
/** How much two neighbouring parts of a drawing share, so that no label is cut in both. */
const OVERLAP = 0.25;
const TABLE_COLUMNS = 6;
const HEAT_MAP_COLUMNS = 8;

/** The indexes below `count`, in as few groups of at most `most` as will do, of like sizes. */
export function groups(count: number, most: number): number[][] {
  const size = Math.ceil(count / Math.ceil(count / most));
  const all = Array.from({ length: count }, (_, i) => i);
  return all.filter((i) => i % size === 0).map((i) => all.slice(i, i + size));
}

const pick = <T>(items: T[], indexes: number[]): T[] => indexes.map((i) => items[i]);

/** Each part repeats the first column, which says what a row is. */
function splitTable(table: TableData): TableData[] {
  if (table.columns.length <= TABLE_COLUMNS) return [table];
  return groups(table.columns.length - 1, TABLE_COLUMNS - 1)
    .map((group) => [0, ...group.map((i) => i + 1)])
    .map((group) => ({
      ...table,
      columns: pick(table.columns, group),
      rows: table.rows.map((row) => pick(row, group)),
    }));
}

const splitHeatMap = (map: HeatMapData): HeatMapData[] =>
  groups(map.columns.length, HEAT_MAP_COLUMNS).map((group) => ({
    ...map,
    columns: pick(map.columns, group),
    columnImages: map.columnImages && pick(map.columnImages, group),
    values: map.values.map((row) => pick(row, group)),
  }));

/** Where windows of length `window` start, so that together they cover `whole`. */
function offsets(whole: number, window: number): number[] {
  const moves = Math.ceil((whole - window) / (window * (1 - OVERLAP)) - 1e-6);
  return Array.from({ length: moves + 1 }, (_, i) => (i && i / moves) * (whole - window));
}

/** The drawing as large as the room allows. If its labels would be too small, in several parts. */
export function fitDrawing(svg: string, room: Size): string[] {
  const box =
    /viewBox="([^"]*)"/
      .exec(svg)?.[1]
      .split(/[\s,]+/)
      .map(Number) ?? [];
  const [left, top, width, height] = box;
  if (!(width > 0 && height > 0)) return [svg];
  const fitting = Math.min(LARGEST_SCALE, room.width / width, room.height / height);
  const scale = Math.max(SMALLEST_SCALE, fitting);
  const across = Math.min(width, room.width / scale);
  const down = Math.min(height, room.height / scale);
  const legible = svg.replace(
    /font-size="([\d.]+)"/g,
    (_, size: string) => `font-size="${Math.max(LABEL_UNITS, Number(size))}"`,
  );
  const size = `width="${Math.ceil(across * scale)}" height="${Math.ceil(down * scale)}"`;
  const part = (x: number, y: number) =>
    legible.replace(/<svg\b[^>]*>/, (tag) =>
      tag
        .replace(/\s(width|height|viewBox)="[^"]*"/g, "")
        .replace("<svg", `<svg ${size} viewBox="${left + x} ${top + y} ${across} ${down}"`),
    );
  return offsets(height, down).flatMap((y) => offsets(width, across).map((x) => part(x, y)));
}

function fitFigure(figure: FigureData, onTooLarge: (parts: number) => void): FigureData[] {
  switch (figure.kind) {
    case "table":
      return splitTable(figure);
    case "heatmap":
      return splitHeatMap(figure);
    case "graph":
    case "diagram": {
      const parts = fitDrawing(figure.svg, DRAWING_ROOM);
      if (parts.length > 1) onTooLarge(parts.length);
      return parts.map((svg) => ({ ...figure, svg }));
    }
    case "run": {
      const room = isWide(figure.svg) ? WIDE_RUN_GRAPH_ROOM : RUN_GRAPH_ROOM;
      // One part will do: client/run.ts moves it to follow the active node.
      // Its model is named in the footer, which every part of the slide has.
      return [{ ...figure, model: undefined, svg: fitDrawing(figure.svg, room)[0] }];
    }
    default:
      return [figure];
  }
}

/** A cell's outputs, with each figure in parts that are no wider than a slide. */
export const fitOutputs = (outputs: Output[], onTooLarge: (parts: number) => void): Output[] =>
  outputs.flatMap((output) => {
    const figure = figureIn(output.data);
    if (!figure) return [output];
    return fitFigure(figure, onTooLarge).map((part) => ({
      ...output,
      data: { ...output.data, [FIGURE_MIME]: part },
    }));
  });
