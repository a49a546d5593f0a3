import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import { WorkbookError } from "../system/errors.ts";
import type { DiagramData, EdgeData, GraphData, RunData } from "./data.ts";
import type { Captioned } from "./basic.ts";
import { Figure } from "./figure.ts";
import { describeSvg, layOut } from "./svg.ts";
import { END, START, traceRun, type Drawable, type GraphShape, type Playable } from "./trace.ts";

/** A compiled graph. Conditional edges are dashed. `path` lists the nodes of a run, to light them. */
export async function drawGraph(
  graph: Drawable,
  { path, caption }: Captioned & { path?: readonly string[] } = {},
): Promise<Figure<GraphData>> {
  const shape = await graph.getGraphAsync();
  const stranger = path?.find((node) => !Object.hasOwn(shape.nodes, node));
  if (stranger !== undefined) {
    const fix = `Its nodes are ${Object.keys(shape.nodes).join(", ")}.`;
    throw new WorkbookError(`The graph has no node "${stranger}".`, fix);
  }
  const stops = path?.length ? [START, ...path, END] : [];
  const edges = stops.slice(1).map((to, index) => ({ from: stops[index], to }));
  const drawing = await draw(shape, path ?? [], edges);
  return new Figure({ kind: "graph", ...drawing, path: path && [...path], caption });
}

export interface Run<State> extends Figure<RunData> {
  /** The graph's state when the run ended, as `invoke` would have returned it. */
  state: State;
  /** The nodes that ran, in order. */
  path: string[];
}

/** Runs a graph and shows it beside its steps. Reaching the step limit is shown, not thrown. */
export async function playRun<Graph extends Playable>(
  graph: Graph,
  input: Parameters<Graph["invoke"]>[0],
  { caption, ...config }: LangGraphRunnableConfig & Captioned = {},
): Promise<Run<Awaited<ReturnType<Graph["invoke"]>>>> {
  const { state, ...trace } = await traceRun(graph, input, config);
  const path = trace.steps.map(({ node }) => node);
  const edges = [...trace.steps, trace.end].flatMap((step) => step.edges);
  const drawing = await draw(await graph.getGraphAsync(), path, edges);
  const figure = new Figure<RunData>({ kind: "run", ...drawing, ...trace, caption });
  return Object.assign(figure, { state: state as Awaited<ReturnType<Graph["invoke"]>>, path });
}

/** A concept diagram in Graphviz's DOT language. Set no colours: `class=taken` gives emphasis. */
export async function drawDot(
  dot: string,
  { caption }: Captioned = {},
): Promise<Figure<DiagramData>> {
  const svg = await layOut(dot);
  return new Figure({ kind: "diagram", svg, alt: `A diagram: ${describeSvg(svg)}.`, caption });
}

async function draw(
  shape: GraphShape,
  path: readonly string[],
  taken: EdgeData[],
): Promise<{ svg: string; alt: string }> {
  const isTaken = ({ source, target }: GraphShape["edges"][number]): boolean =>
    taken.some(({ from, to }) => from === source && to === target);
  const lit = new Set([
    ...path,
    ...shape.edges.filter(isTaken).flatMap((e) => [e.source, e.target]),
  ]);
  const svg = await layOut({
    graphAttributes: { ranksep: 0.42, nodesep: 0.45 },
    nodes: Object.keys(shape.nodes).map((name) => {
      const terminal = name === START || name === END;
      const look = terminal
        ? { label: name.slice(2, -2).toUpperCase(), shape: "ellipse", ...TERMINAL }
        : { label: literal(name), width: 1 };
      return { name, attributes: { ...look, class: classes({ terminal, taken: lit.has(name) }) } };
    }),
    edges: shape.edges.map((edge) => ({
      tail: edge.source,
      head: edge.target,
      attributes: {
        class: classes({ conditional: edge.conditional, taken: isTaken(edge) }),
        style: edge.conditional ? "dashed" : "solid",
        label: edge.data && edge.data !== edge.target ? ` ${literal(edge.data)} ` : "",
      },
    })),
  });
  const route = path.length > 0 ? ` The path taken: ${path.join(", ")}.` : "";
  return { svg, alt: `A graph: ${describeSvg(svg)}.${route}` };
}

const TERMINAL = { fontsize: 9, height: 0.32, width: 0.72, margin: 0 };

/** Graphviz reads backslashes and entities in a label. */
const literal = (text: string): string => text.replaceAll("\\", "\\\\").replaceAll("&", "&amp;");

const classes = (flags: Record<string, boolean | undefined>): string =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
