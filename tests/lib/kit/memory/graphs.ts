import { AIMessage } from "@langchain/core/messages";
import { START, StateGraph, type BaseCheckpointSaver } from "@langchain/langgraph";
import { AgentState } from "../../../../lib/state.ts";

export const on = (thread_id: string) => ({ configurable: { thread_id } });
export const saying = (content: string) => ({ messages: [{ role: "user", content }] });

/** Answers each message with its number in the conversation. */
export const counter = (checkpointer: BaseCheckpointSaver) =>
  new StateGraph(AgentState)
    .addNode("count", ({ messages }) => ({ messages: [new AIMessage(`#${messages.length}`)] }))
    .addEdge(START, "count")
    .compile({ checkpointer });
