// The loop as a LangGraph graph. The framework stores each step.
import { HumanMessage } from "@langchain/core/messages";
import { END, START, StateGraph, type LangGraphRunnableConfig } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { AgentState } from "../../../lib/state.ts";
import { MAX_ROUNDS, type Engine } from "./engine.ts";

export const graphEngine: Engine = async (parts, thread, question, listener) => {
  const { step, tools, checkpointer } = parts;

  async function callModel(state: typeof AgentState.State, config: LangGraphRunnableConfig) {
    const reply = await step(state.messages, { onAnswer: config.writer, signal: listener.signal });
    return { messages: [reply] };
  }

  const graph = new StateGraph(AgentState)
    .addNode("agent", callModel)
    .addNode("tools", new ToolNode(tools))
    .addEdge(START, "agent")
    .addConditionalEdges("agent", toolsCondition, ["tools", END])
    .addEdge("tools", "agent")
    .compile({ checkpointer });

  // The graph gets no signal: it would stop listening while a tool was still changing the memory.
  const stream = await graph.stream(
    { messages: [new HumanMessage(question)] },
    {
      configurable: { thread_id: thread },
      streamMode: ["values", "custom"],
      recursionLimit: 2 * MAX_ROUNDS,
      durability: "sync", // a step is on disk before the next one starts
    },
  );
  for await (const [mode, value] of stream) {
    if (mode === "custom") listener.onAnswer?.(value as string);
    else listener.onMessages(value.messages);
  }
};
