// A live model may never stop calling tools. A lesson should then show the loop, and go on.
import type { LangGraphRunnableConfig } from "@langchain/langgraph";

interface Graph {
  invoke(input: never, config?: never): Promise<unknown>;
  stream(input: never, config?: never): Promise<AsyncIterable<unknown>>;
}

/** Like `graph.invoke`, but at the step limit it says so and returns the state so far. */
export async function invokeWithinLimit<G extends Graph>(
  graph: G,
  input: Parameters<G["invoke"]>[0],
  { recursionLimit = 10, ...config }: LangGraphRunnableConfig = {},
): Promise<Awaited<ReturnType<G["invoke"]>>> {
  const options = { ...config, recursionLimit, streamMode: "values" };
  let state: unknown;
  try {
    for await (const latest of await graph.stream(input, options as never)) state = latest;
  } catch (error) {
    if (!(error instanceof Error && error.name === "GraphRecursionError")) throw error;
    console.log(`Stopped after ${recursionLimit} steps: the graph had not reached its end.`);
  }
  return state as Awaited<ReturnType<G["invoke"]>>;
}
