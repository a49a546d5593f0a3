// Runs a LangGraph graph and notes what each node did. Runs in a browser too.
import type { EdgeData, RunData, RunStep, StateChange } from "./data.ts";
import { describe, describeChange, shorten } from "./describe.ts";

export const START = "__start__";
export const END = "__end__";

export interface GraphShape {
  nodes: Record<string, unknown>;
  edges: { source: string; target: string; data?: string; conditional?: boolean }[];
}

export interface Drawable {
  getGraphAsync(): Promise<GraphShape>;
}

/** Any compiled graph. Its own `invoke` says what it takes and what it returns. */
export interface Playable extends Drawable {
  invoke(input: never, config?: never): Promise<unknown>;
  stream(input: never, config?: never): Promise<unknown>;
}

export type Trace = Pick<RunData, "input" | "steps" | "end" | "model"> & { state: unknown };

type Event =
  | ["values", Record<string, unknown>]
  | ["updates", Record<string, unknown>]
  | ["debug", { type: string; step: number }];

/** `onStep` gets the trace so far: before the first node, and after each one. */
export async function traceRun(
  graph: Playable,
  input: unknown,
  config = {},
  onStep?: (soFar: Trace) => void,
): Promise<Trace> {
  const shape = await graph.getGraphAsync();
  const resumed = input === null || isCommand(input);
  const trace: Trace = {
    input: describeInput(input),
    steps: [],
    end: { status: "finished", edges: [] },
    state: undefined,
  };
  const edgesInto = (node: string, round: number): EdgeData[] => {
    const before = trace.steps.filter((step) => step.round === round - 1).map((step) => step.node);
    if (round === 1 && !resumed) before.push(START);
    return shape.edges
      .filter(({ source, target }) => target === node && before.includes(source))
      .map(({ source }) => ({ from: source, to: node }));
  };
  const options = {
    callbacks: [modelWatcher((name) => (trace.model ??= name))],
    ...config,
    streamMode: ["debug", "updates", "values"],
    subgraphs: false,
  };
  const rounds = new Set<number>();
  onStep?.(trace);
  try {
    const events = await graph.stream(input as never, options as never);
    for await (const [mode, event] of events as AsyncIterable<Event>) {
      if (mode === "debug" && event.type === "task") rounds.add(event.step);
      if (mode === "values") trace.state = { ...(INTERRUPT in event && trace.state!), ...event };
      if (mode !== "updates") continue;
      if (INTERRUPT in event) trace.end = paused(event[INTERRUPT]);
      for (const [node, update] of Object.entries(event)) {
        if (!Object.hasOwn(shape.nodes, node)) continue;
        const round = Math.max(rounds.size, 1);
        const edges = edgesInto(node, round);
        trace.steps.push({ node, edges, round, change: describeChange(update) } satisfies RunStep);
        onStep?.(trace);
      }
    }
  } catch (error) {
    if ((error as Error | undefined)?.name !== "GraphRecursionError") throw error;
    const note = `GraphRecursionError: stopped by the step limit after ${rounds.size} steps`;
    trace.end = { status: "step-limit", edges: [], note };
  }
  if (trace.end.status === "finished") trace.end.edges = edgesInto(END, rounds.size + 1);
  return trace;
}

const INTERRUPT = "__interrupt__";

const isCommand = (input: unknown): input is { resume?: unknown; update?: unknown } =>
  (input as { lg_name?: string } | undefined)?.lg_name === "Command";

const describeInput = (input: unknown): StateChange =>
  describeChange(isCommand(input) ? [{ resume: input.resume }, input.update ?? {}] : input);

function paused(interrupts: unknown): RunData["end"] {
  const asked = (interrupts as { value?: unknown }[])
    .map(({ value }) => describe(value))
    .join("; ");
  return { status: "interrupted", edges: [], note: shorten(`paused${asked && `: ${asked}`}`, 600) };
}

/** A LangChain callback that hears the name of each chat model as it is called. */
const modelWatcher = (heard: (name?: string) => void): object => ({
  awaitHandlers: true,
  handleChatModelStart(...args: unknown[]): void {
    heard((args[6] as { ls_model_name?: string } | undefined)?.ls_model_name);
  },
});
